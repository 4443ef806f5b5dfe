"""What can go wrong with the data folder, in words an admin can act on."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from data.errors import AniPartyError


class StorageError(AniPartyError):
    """The data folder could not be read or written. What it held before is intact."""


class DatabaseLockedError(StorageError):
    """Another program held the write lock for longer than we wait."""


class NewerDatabaseError(StorageError):
    """The database has migrations that this version does not know."""


_DAMAGED = "The database is damaged or is not AniParty's; restore it from a backup."
_UNWRITABLE = "The database cannot be written; check the data folder's owner, permissions and free space."
_MESSAGES = {
    sqlite3.SQLITE_FULL: "The disk is full, so nothing was saved; free some space and try again.",
    sqlite3.SQLITE_IOERR: "The disk is full or failing, so nothing was saved; check it and try again.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: _UNWRITABLE,
    sqlite3.SQLITE_PERM: _UNWRITABLE,
}


@contextmanager
def storage_errors() -> Iterator[None]:
    """Name the failures that come from outside. Mistakes in our own SQL pass through."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF  # the high bits only add detail
        if code == sqlite3.SQLITE_BUSY:
            message = "The database is locked by another program; try again in a moment."
            raise DatabaseLockedError(message) from error
        if code in _MESSAGES:
            raise StorageError(_MESSAGES[code]) from error
        raise
