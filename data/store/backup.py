"""A consistent copy of a database that may be in use."""

import sqlite3
from contextlib import closing
from pathlib import Path

from data.atomic import replacing
from data.errors import InputError
from data.store.errors import storage_errors


def back_up(database: Path, target: Path) -> None:
    """Write one self-contained file, readable by its owner alone. It appears whole or not at all. Blocks."""
    if not database.is_file():
        raise InputError(f"There is no database at {database} to back up; check ANIPARTY_DATA_DIR.")
    if target.resolve() in {Path(f"{database.resolve()}{suffix}") for suffix in ("", "-wal", "-shm")}:
        raise InputError(f"{target} is the database itself; name another file for the backup.")
    with replacing(target) as draft, storage_errors(), closing(sqlite3.connect(database)) as source:
        draft.touch(0o600)
        source.execute("VACUUM INTO ?", (str(draft.absolute()),))
