"""Collects lists to train on: first from whoever is online, then for titles that few lists hold."""

import logging
import secrets
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from bot.app import App
from data.lists import TrainingList
from data.store.crawl import ENOUGH_LISTS, CrawlStore
from data.store.training_lists import TrainingListStore
from scraper.accounts import Account
from scraper.errors import (
    BadClientIdError,
    BudgetSpentError,
    ListUnavailableError,
    NotFoundError,
    ServiceError,
    ThrottledError,
)
from scraper.parsers.people_pages import STATS_PAGE_SIZE, StatsPage
from scraper.people import MalPeople

log = logging.getLogger(__name__)

TERMS = (
    "MyAnimeList's terms forbid collecting profile names and storing people's lists without its written "
    "consent, so crawl only if you have it. Lists are stored without names."
)
DEFAULT_BUDGET = 5000

_MOST_FAILURES_IN_A_ROW = 3
_MOST_PAGES_WITHOUT_NEWCOMERS = 5
_DEEPEST_OFFSET = 10 * STATS_PAGE_SIZE


@dataclass(frozen=True, slots=True)
class CrawlTally:
    """What one crawl has done so far."""

    requests: int
    stored: int
    skipped: int  # lists that are private or empty, or did not arrive


async def crawl(
    app: App, budget: int = DEFAULT_BUDGET, progress: Callable[[CrawlTally], None] | None = None
) -> CrawlTally:
    """Send at most `budget` requests. Each list is stored as it arrives, so a stop at any point is safe."""
    return await _Crawl(app, budget, progress).run()


async def scheduled_crawl(app: App) -> None:
    """Restarts and retries share the day's budget."""
    budget = DEFAULT_BUDGET - await CrawlStore(app.db).requests_on(app.clock().date())
    if budget > 0:
        log.warning("ANIPARTY_CRAWL is on. %s", TERMS)
        tally = await crawl(app, budget)
        log.info("The crawl stored %d lists with %d requests.", tally.stored, tally.requests)


class _Crawl:
    def __init__(self, app: App, budget: int, progress: Callable[[CrawlTally], None] | None) -> None:
        self._clock = app.clock
        self._store = CrawlStore(app.db)
        self._lists = TrainingListStore(app.db)
        self._people = MalPeople(app.http, app.workers.run, budget)
        self._budget = budget
        self._progress = progress
        self._holders: Counter[int] = Counter()
        self._tried = self._stored = self._requests_noted = 0
        self._failures: list[ServiceError] = []  # since the last answer
        self._put_off: set[Account] = set()  # until the next crawl

    @property
    def _tally(self) -> CrawlTally:
        return CrawlTally(self._people.requests_sent, self._stored, self._tried - self._stored)

    async def run(self) -> CrawlTally:
        self._holders = await self._store.holders()
        with suppress(BudgetSpentError):
            # The online page seldom runs dry, so half the budget is held back for the thin titles.
            more_online = await self._take_online(until=self._budget / 2)
            for anime_id, offset in await self._store.titles_to_top_up(self._clock().date()):
                await self._top_up(anime_id, offset)
            if more_online:
                await self._take_online(until=self._budget)
        if self._failures and not self._stored:
            raise self._failures[-1]
        return self._tally

    async def _take_online(self, until: float) -> bool:
        """Returns False if the page has stopped showing anyone new."""
        dry_pages = 0
        while self._people.requests_sent < until and dry_pages < _MOST_PAGES_WITHOUT_NEWCOMERS:
            tried_before, online = self._tried, []
            async with self._step():
                online = await self._people.recently_online()
            if not online:
                break  # the page failed, and the stats pages may still work
            for account in online:
                await self._take(account)
            dry_pages = dry_pages + 1 if self._tried == tried_before else 0
        return dry_pages < _MOST_PAGES_WITHOUT_NEWCOMERS

    async def _top_up(self, anime_id: int, offset: int) -> None:
        while self._holders[anime_id] < ENOUGH_LISTS:
            page = StatsPage([], has_more=False)  # a title whose page fails must not hold up the rest
            async with self._step():
                with suppress(NotFoundError):
                    page = await self._people.viewers(anime_id, offset)
            for account in page.viewers:
                await self._take(account)
                if self._holders[anime_id] >= ENOUGH_LISTS:
                    return
            offset += STATS_PAGE_SIZE
            if not page.has_more or offset >= _DEEPEST_OFFSET:
                await self._store.note_title_finished(anime_id, self._clock().date())
                return
            await self._store.note_page_read(anime_id, offset)

    async def _take(self, account: Account) -> None:
        if self._people.requests_sent >= self._budget:
            raise BudgetSpentError
        # Claimed before the request: a crash then costs one stranger's list, and never asks for it twice.
        if account in self._put_off or not await self._store.claim(account.key):
            return
        self._tried += 1
        async with self._step():
            try:
                anime_list = await self._people.anime_list(account)
            except ListUnavailableError:
                return
            except (ServiceError, BadClientIdError):
                self._put_off.add(account)
                await self._store.release(account.key)
                raise
            # The claim shows that this is someone new, even if another stored list is just the same.
            await self._lists.add([TrainingList(anime_list, self._clock().date(), secrets.token_bytes(8))])
            self._stored += 1
            self._holders.update(anime_list.ids.tolist())

    @asynccontextmanager
    async def _step(self) -> AsyncIterator[None]:
        """Pass over an odd failure, but stop at the first sign of throttling or of an outage."""
        try:
            yield
        except ServiceError as error:
            self._failures.append(error)
            if isinstance(error, ThrottledError) or len(self._failures) >= _MOST_FAILURES_IN_A_ROW:
                raise
        else:
            self._failures.clear()
        finally:
            sent = self._people.requests_sent
            await self._store.add_requests(self._clock().date(), sent - self._requests_noted)
            self._requests_noted = sent
            if self._progress:
                self._progress(self._tally)
