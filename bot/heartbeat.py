"""A file that the bot touches while it is well, for the health check to read."""

import time
from contextlib import suppress
from pathlib import Path

FRESH_SECONDS = 60

_FILE = "heartbeat"


def beat(data_dir: Path) -> None:
    with suppress(OSError):  # the health check then fails, which is the truth about a folder that is unusable
        (data_dir / _FILE).touch()


def stop_beating(data_dir: Path) -> None:
    with suppress(OSError):
        (data_dir / _FILE).unlink()


def is_beating(data_dir: Path) -> bool:
    try:
        return time.time() - (data_dir / _FILE).stat().st_mtime < FRESH_SECONDS
    except OSError:
        return False
