"""Brings a database up to date with the numbered files in `migrations/`."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from data.store.backup import back_up
from data.store.errors import NewerDatabaseError, storage_errors

MIGRATIONS = Path(__file__).with_name("migrations")


def migrate(path: Path, migrations: Path = MIGRATIONS) -> None:
    """Apply all that are missing, or none. A database that already holds data is copied first. Blocks."""
    scripts = {int(file.name.partition("_")[0]): file for file in sorted(migrations.glob("*.sql"))}
    latest = max(scripts)
    with storage_errors(), closing(sqlite3.connect(path, isolation_level=None, timeout=0.25)) as connection:
        version = _version(connection, latest)
        connection.execute("PRAGMA journal_mode = WAL")
        if version == latest:
            return
        connection.execute("BEGIN IMMEDIATE")
        version = _version(connection, latest)  # another process may have got here first
        if 0 < version < latest:
            back_up(path, path.with_name(f"{path.stem}-before-migration-{version + 1}{path.suffix}"))
        for number, file in scripts.items():
            if number > version:
                for statement in _statements(file.read_text(encoding="utf-8")):
                    connection.execute(statement)
        connection.execute(f"PRAGMA user_version = {latest}")
        connection.execute("COMMIT")


def _version(connection: sqlite3.Connection, latest: int) -> int:
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > latest:
        raise NewerDatabaseError(
            f"The database was written by a newer version of AniParty (schema {version}, not {latest}); "
            "upgrade again, or restore the backup that was made before the upgrade."
        )
    return version


def _statements(script: str) -> Iterator[str]:
    # `executescript` would commit first, and so give up the lock that guards the version check.
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
    yield statement
