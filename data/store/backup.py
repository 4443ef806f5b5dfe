"""A consistent copy of a database that may be in use."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from data.errors import InputError
from data.store.errors import StorageError, storage_errors


def back_up(database: Path, target: Path) -> None:
    """Write one self-contained file, readable by its owner alone. It appears whole or not at all. Blocks."""
    if not database.is_file():
        raise InputError(f"There is no database at {database} to back up; check ANIPARTY_DATA_DIR.")
    if target.resolve() in {Path(f"{database.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")}:
        raise InputError(f"{target} is the database itself; name another file for the backup.")
    if target.is_dir():
        raise InputError(f"{target} is a folder; name a file for the backup.")
    if not target.parent.is_dir():
        raise InputError(f"The folder {target.parent} does not exist; create it or name another.")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".backup-") as folder:
            draft = Path(folder) / "copy"
            draft.touch(0o600)
            with storage_errors(), closing(sqlite3.connect(database)) as source:
                source.execute("VACUUM INTO ?", (str(draft),))
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
    except OSError as error:
        raise StorageError(f"The backup could not be written to {target}: {error.strerror}.") from error
