"""Fetches seasons and ranking pages into the catalogue, each stored as soon as it arrives."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Sequence

from bot.app import App
from bot.jobs.progress import Progress, quietly
from bot.jobs.rotation import Listing, RankingPage
from data.errors import AniPartyError
from data.merging import Source
from data.seasons import Season
from data.store.jobs import JobStore
from data.titles import Title
from scraper.errors import NotFoundError, PageMissingError, ServiceDownError, UnreadableReplyError
from scraper.http import Priority

log = logging.getLogger(__name__)

_AT_ONCE = 4  # enough to fetch one page while others are being parsed
_SPARSE_BEFORE = 1970


def live_source(app: App) -> Source:
    return Source.API if app.mal.uses_api else Source.WEBSITE


async def store_listing(app: App, listing: Listing, titles: Sequence[Title]) -> int:
    """Returns the number of titles changed. A kill between the two writes costs one repeated request."""
    changed = await app.catalog.merge(titles, live_source(app))
    await JobStore(app.db).note_listing_fetched(str(listing), app.clock())
    return changed


class ListingRun:
    """Works through listings in order. One bad page is passed over; a failing service ends the run."""

    def __init__(
        self, app: App, listings: Sequence[Listing], priority: Priority, progress: Progress = quietly
    ) -> None:
        self.remaining = deque(listings)
        self.fetched = 0
        self.changed = 0
        self.passed_over: AniPartyError | None = None
        self._app = app
        self._total = len(listings)
        self._priority = priority
        self._progress = progress

    async def work(self, seconds: float = math.inf) -> None:
        """Start no new request after this long."""
        deadline = time.monotonic() + seconds
        while self.remaining and time.monotonic() < deadline:
            self._progress(self.remaining[0].label, self._total - len(self.remaining), self._total)
            await self._batch([self.remaining.popleft() for _ in range(min(_AT_ONCE, len(self.remaining)))])

    async def _batch(self, batch: list[Listing]) -> None:
        outcomes = await asyncio.gather(*map(self._update, batch), return_exceptions=True)
        # A missing page shows that the service is up, and says nothing about the next page.
        is_answering = any(each is None or isinstance(each, PageMissingError) for each in outcomes)
        for listing, error in zip(batch, outcomes, strict=True):
            if error is None:
                continue
            if not isinstance(error, UnreadableReplyError | ServiceDownError):
                raise error
            if isinstance(listing, RankingPage):
                # The ranking is only a short cut to titles that the seasons bring too.
                self.remaining = deque(each for each in self.remaining if isinstance(each, Season))
            elif isinstance(error, UnreadableReplyError) and await self._may_be_empty(listing):
                await store_listing(self._app, listing, [])
                is_answering = True
            elif isinstance(error, UnreadableReplyError) or is_answering:
                self.passed_over = type(error)(f"{listing.label} was left as it was: {error}")
                log.info("%s", self.passed_over)
                await JobStore(self._app.db).note_listing_failed(str(listing), self._app.clock())
            else:
                raise error
        if self.passed_over and not is_answering:
            raise self.passed_over

    async def _may_be_empty(self, season: Season) -> bool:
        """Many early seasons hold nothing, and how MAL shows that is not known.

        While the current season reads well, the layout is not what is wrong with such a page.
        """
        if season.year >= _SPARSE_BEFORE:
            return False
        current = (await JobStore(self._app.db).listings()).get(str(Season.of(self._app.clock().date())))
        return current is not None and current.failed_at is None

    async def _update(self, listing: Listing) -> None:
        try:
            if isinstance(listing, RankingPage):
                titles = (await self._app.mal.ranking(listing.number, self._priority)).titles
            else:
                titles = await self._app.mal.season(listing, self._priority)
        except NotFoundError:
            titles = []
        changed = await store_listing(self._app, listing, titles)
        self.changed += changed
        self.fetched += 1
