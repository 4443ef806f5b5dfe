"""How often one person may do something."""

import math

from cachetools import TTLCache

from data.clock import Clock
from data.errors import InputError

_WINDOW_SECONDS = 60
_MOST_PEOPLE = 10_000


class PerMinute:
    """A sliding window. People are forgotten a minute after their last use."""

    def __init__(self, uses: int, what: str, clock: Clock) -> None:
        self._uses = uses
        self._what = what
        self._times: TTLCache[int, list[float], float] = TTLCache(
            _MOST_PEOPLE, _WINDOW_SECONDS, timer=lambda: clock().timestamp()
        )

    def spend(self, user_id: int) -> None:
        """A refused use does not count."""
        now = self._times.timer()
        recent = [then for then in self._times.get(user_id, []) if 0 <= now - then < _WINDOW_SECONDS]
        if len(recent) >= self._uses:
            wait = math.ceil(recent[0] + _WINDOW_SECONDS - now)
            raise InputError(f"You can use {self._uses} {self._what} a minute, so try again in {wait} s.")
        self._times[user_id] = [*recent, now]
