"""Who may send the next request to one host, and when."""

import asyncio
import math
from collections import deque
from collections.abc import Callable, Hashable
from enum import Enum, auto

from cachetools import TTLCache

from data.clock import Clock
from scraper.errors import BudgetSpentError, ThrottledError

BURST = 15
BACKGROUND_SHARE = 1 / 4
# Throttling lasts from seconds to minutes, so each refusal in a row earns a longer pause.
PAUSES = (3.0, 12.0, 30.0, 60.0, 120.0)
SHORT_PAUSE = 5.0  # a request that is already under way sits this out
BEARABLE_PAUSE = 30.0  # a new request sits this out, and still has time for its answer
LONGEST_PAUSE = 3600.0

_Turn = asyncio.Future[None]


class Priority(Enum):
    """Whether a person is waiting for the answer."""

    WAITING = auto()
    BACKGROUND = auto()


class Errand:
    """A run of requests, sent one after another, and the people whom it serves."""

    def __init__(self, priority: Priority, asker: Hashable = None, *, budget: float = math.inf) -> None:
        self.priority = priority
        self.budget = budget
        self.sent = 0  # retries included
        self.askers = {asker}
        self.on_join: Callable[[Hashable], None] | None = None

    def join(self, asker: Hashable) -> None:
        """Let the errand use this person's turns too, so that they never queue behind its first asker."""
        if asker not in self.askers:
            self.askers.add(asker)
            if self.on_join:
                self.on_join(asker)


class Limiter:
    """A token bucket that serves first whoever has lately had the least.

    Background work gets only the token that would overflow a full bucket, so the whole burst is always
    there for people.
    """

    def __init__(self, rate: float, clock: Clock) -> None:
        self._rate = rate
        self._clock = clock
        self._tokens = BURST + 1.0
        self._counted_at = -math.inf
        self._waiting: dict[Hashable, deque[_Turn]] = {}
        self._served = TTLCache[Hashable, int](maxsize=10_000, ttl=60)
        self._background: deque[_Turn] = deque()
        self._background_due = -math.inf
        self._refusals = 0
        self._pause_ends = self._pause_ends_by_clock = -math.inf
        self._timer: asyncio.TimerHandle | None = None

    @property
    def pause(self) -> float:
        """Seconds left. Either clock can end it, so a date that is set back cannot make it longer."""
        by_clock = self._pause_ends_by_clock - self._clock().timestamp()
        return max(0.0, min(self._pause_ends - _now(), by_clock))

    async def acquire(self, errand: Errand) -> None:
        if errand.sent >= errand.budget:
            raise BudgetSpentError("The request budget is spent.")
        if (pause := self.pause) > BEARABLE_PAUSE:
            raise ThrottledError(seconds=pause)
        turn: _Turn = asyncio.get_running_loop().create_future()

        def queue_for(asker: Hashable) -> None:
            self._waiting.setdefault(asker, deque()).append(turn)

        if errand.priority is Priority.BACKGROUND:
            self._background.append(turn)
        else:
            for asker in errand.askers:
                queue_for(asker)
            errand.on_join = queue_for
        self._hand_out()
        try:
            await turn
        finally:
            errand.on_join = None
        errand.sent += 1

    def refused(self, retry_after: float) -> None:
        """Pause the host. Refusals of requests that were sent together count once."""
        pause = self.pause
        if not pause:
            pause = PAUSES[min(self._refusals, len(PAUSES) - 1)]
            self._refusals += 1
        pause = max(pause, min(retry_after, LONGEST_PAUSE))
        self._pause_ends = _now() + pause
        self._pause_ends_by_clock = self._clock().timestamp() + pause
        if pause > SHORT_PAUSE:
            for queue in (*self._waiting.values(), self._background):
                while _has_turns(queue):
                    queue.popleft().set_exception(ThrottledError(seconds=pause))

    def answered(self) -> None:
        if not self.pause:
            self._refusals = 0

    def _hand_out(self) -> None:
        if self._timer:
            self._timer.cancel()
        while True:
            now = _now()
            self._tokens = min(BURST + 1, self._tokens + (now - self._counted_at) * self._rate)
            self._counted_at = now
            self._waiting = {asker: queue for asker, queue in self._waiting.items() if _has_turns(queue)}
            if self._waiting:
                delay = (1 - self._tokens) / self._rate
            elif _has_turns(self._background):
                delay = max((BURST + 1 - self._tokens) / self._rate, self._background_due - now)
            else:
                return
            if (delay := max(delay, self.pause)) > 0:
                self._timer = asyncio.get_running_loop().call_later(delay, self._hand_out)
                return
            self._grant(now)

    def _grant(self, now: float) -> None:
        if self._waiting:
            asker = min(self._waiting, key=lambda asker: self._served.get(asker, 0))
            self._served[asker] = self._served.get(asker, 0) + 1
            self._tokens = min(self._tokens, BURST) - 1
            self._waiting[asker].popleft().set_result(None)
        else:
            self._tokens = BURST
            self._background_due = now + 1 / (self._rate * BACKGROUND_SHARE)
            self._background.popleft().set_result(None)


def _has_turns(queue: deque[_Turn]) -> bool:
    """Drop turns at the front that were cancelled, or granted through another asker's queue."""
    while queue and queue[0].done():
        queue.popleft()
    return bool(queue)


def _now() -> float:
    return asyncio.get_running_loop().time()
