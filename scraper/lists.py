"""Members' lists: fetched once however many commands want them, and kept in memory alone."""

import asyncio
from collections.abc import Hashable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from cachetools import TTLCache

from data.clock import Clock, system_clock
from data.limits import LIST_CACHE_BYTES
from data.lists import AnimeList
from scraper.accounts import Account
from scraper.errors import ListUnavailableError, ServiceError
from scraper.fetching import fetch_list
from scraper.http import HttpClient
from scraper.limiter import Errand, Priority

FRESH_FOR = timedelta(minutes=10)
KEPT_FOR = timedelta(days=1)
_BYTES_BESIDE_ARRAYS = 1200  # array headers, the key and the cache's own links


@dataclass(frozen=True, slots=True)
class FetchedList:
    """A list and its age."""

    anime_list: AnimeList
    fetched_at: datetime
    stale: bool = False  # an old copy that stands in because the service failed


@dataclass(frozen=True, slots=True)
class _Flight:
    errand: Errand
    task: asyncio.Task[FetchedList]


class ListService:
    """Close it before its HTTP client."""

    def __init__(self, http: HttpClient, clock: Clock = system_clock) -> None:
        self._http = http
        self._clock = clock
        self._copies = TTLCache[Account, FetchedList](
            LIST_CACHE_BYTES, KEPT_FOR.total_seconds(), timer=lambda: clock().timestamp(), getsizeof=_size
        )
        self._flights: dict[Account, _Flight] = {}
        self._forgotten: set[Account] = set()

    async def get(self, account: Account, asker: Hashable = None) -> FetchedList:
        """Askers take turns at the rate limit. If the caller gives up, the fetch goes on for the next one."""
        self._copies.expire()
        copy = self._copies.get(account)
        if copy and timedelta(0) <= self._clock() - copy.fetched_at < FRESH_FOR:
            return copy
        flight = self._flights.get(account) or self._start(account, asker)
        flight.errand.join(asker)
        return await asyncio.shield(flight.task)

    def forget(self, account: Account) -> None:
        """Drop the copy, and keep none from a fetch that is under way."""
        self._copies.pop(account, None)
        if account in self._flights:
            self._forgotten.add(account)

    async def close(self) -> None:
        tasks = [flight.task for flight in self._flights.values()]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    def _start(self, account: Account, asker: Hashable) -> _Flight:
        errand = Errand(Priority.WAITING, asker)
        task = asyncio.create_task(self._fetch(account, errand))
        # Everyone may have given up by the time it fails, and asyncio would log that as a bug.
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        self._flights[account] = flight = _Flight(errand, task)
        return flight

    async def _fetch(self, account: Account, errand: Errand) -> FetchedList:
        try:
            fetched = FetchedList(await fetch_list(self._http, account, errand), self._clock())
        except ListUnavailableError:
            self._copies.pop(account, None)
            raise
        except ServiceError as error:
            if copy := self._copies.get(account):
                return replace(copy, stale=True)
            error.args = (f"Could not get {account.name}'s list: {error}",)
            raise
        else:
            if account not in self._forgotten:
                self._copies[account] = fetched
            return fetched
        finally:
            del self._flights[account]
            self._forgotten.discard(account)


def _size(copy: FetchedList) -> int:
    held = copy.anime_list
    return held.ids.nbytes + held.scores.nbytes + held.statuses.nbytes + _BYTES_BESIDE_ARRAYS
