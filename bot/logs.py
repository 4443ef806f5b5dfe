"""Logging to standard error, with the secrets taken out."""

import logging
import re
import sys
from collections.abc import Iterable

# An interaction's token lets its holder post as the bot, and libraries quote the addresses that carry it.
_TOKEN_IN_PATH = re.compile(r"(/(?:webhooks|interactions)/\d+/)[\w.-]+")
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_HIDDEN = "[hidden]"


def redact(text: str, secrets: Iterable[str]) -> str:
    for secret in secrets:
        text = text.replace(secret, _HIDDEN)
    return _TOKEN_IN_PATH.sub(rf"\1{_HIDDEN}", text)


class _RedactingFormatter(logging.Formatter):
    """Works on the finished text, so tracebacks and other libraries' messages are covered too."""

    def __init__(self, secrets: Iterable[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = tuple(secrets)

    def format(self, record: logging.LogRecord) -> str:
        return _CONTROL_CHARACTERS.sub("?", redact(super().format(record), self._secrets))


def configure_logging(secrets: Iterable[str], level: int = logging.INFO) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_RedactingFormatter(secrets))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    logging.captureWarnings(True)
    # It would log every tick, and warn of each one that finds a long job still running.
    logging.getLogger("apscheduler").setLevel(logging.ERROR)
