"""A file that the bot touches while it is well. `python -m bot.heartbeat` is the health check."""

import sys
import time
from contextlib import suppress
from pathlib import Path

from bot.settings import load_settings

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


if __name__ == "__main__":
    sys.exit(0 if is_beating(load_settings().data_dir) else "The bot is not connected to Discord.")
