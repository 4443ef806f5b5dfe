"""Keeps a bot that is restarted after every failure from logging in without end.

Discord resets a token that logs in 1,000 times in a day, and blocks an address that keeps sending a bad one.
"""

import hashlib
import logging
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from data.atomic import replacing
from data.clock import Clock
from data.errors import AniPartyError, InputError

log = logging.getLogger(__name__)

FREE_STARTS = 5
LONGEST_WAIT_SECONDS = 1800
REFUSAL_SECONDS = 3600

_FIRST_WAIT_SECONDS = 5


class TokenRefusedError(InputError):
    """Discord answered 401, or closed the gateway for the same reason."""

    def __str__(self) -> str:
        return "Discord refused DISCORD_TOKEN; reset the token on the portal's Bot page and set the new one."


@dataclass(frozen=True, slots=True)
class _Record:
    credentials: str  # a digest, so that a new token starts afresh
    unsettled_starts: int = 0
    started_at: float = 0
    refused_at: float | None = None


class LoginGuard:
    """A start counts against the bot until it is stopped on purpose or has run well for a while."""

    def __init__(self, path: Path, credentials: str, clock: Clock) -> None:
        self._path = path
        self._clock = clock
        self._record = _Record(hashlib.sha256(credentials.encode()).hexdigest())
        try:
            stored = msgspec.json.decode(path.read_bytes(), type=_Record)
        except (OSError, ValueError):
            return
        if stored.credentials == self._record.credentials:
            self._record = stored

    def seconds_to_wait(self) -> float:
        """Raises at once, without asking Discord again, for a token that it has just refused."""
        record, now = self._record, self._clock().timestamp()
        if record.refused_at is not None and 0 <= now - record.refused_at < REFUSAL_SECONDS:
            raise TokenRefusedError
        if record.unsettled_starts < FREE_STARTS:
            return 0
        wait = min(_FIRST_WAIT_SECONDS << record.unsettled_starts - FREE_STARTS, LONGEST_WAIT_SECONDS)
        return min(wait, max(0, record.started_at + wait - now))

    def note_start(self) -> None:
        starts = self._record.unsettled_starts + 1
        self._save(replace(self._record, unsettled_starts=starts, started_at=self._clock().timestamp()))

    def note_settled(self) -> None:
        self._save(_Record(self._record.credentials))

    def note_refusal(self) -> None:
        self._save(replace(self._record, refused_at=self._clock().timestamp()))

    def _save(self, record: _Record) -> None:
        if record == self._record:
            return
        self._record = record
        try:
            with replacing(self._path) as draft:
                draft.write_bytes(msgspec.json.encode(record))
        except AniPartyError as error:
            log.warning("%s", error)
