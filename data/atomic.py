"""Writing a file so that it is either whole or as it was."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from data.errors import AniPartyError, InputError


def check_destination(path: Path) -> None:
    """Call it before long work too, so that a mistyped name costs nothing."""
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}, because the folder {path.parent} does not exist.")
    if path.exists() and not path.is_file():
        raise InputError(f"Cannot write {path}, because it is a folder or a device; give a file's name.")
    if not os.access(path.parent, os.W_OK):
        raise InputError(f"Cannot write {path}, because the folder {path.parent} is not writable.")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft beside `path`, which takes its place when the block ends well."""
    check_destination(path)
    draft = path.with_name(f".{uuid4().hex}.draft")
    try:
        yield draft
        with draft.open("r+b") as written:
            os.fsync(written.fileno())
        draft.replace(path)
    except OSError as error:
        raise AniPartyError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
