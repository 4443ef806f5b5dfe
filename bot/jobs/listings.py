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
from data.store.jobs import JobStore
from data.titles import Title
from scraper.errors import NotFoundError, ServiceDownError, UnreadableReplyError
from scraper.http import Priority

log = logging.getLogger(__name__)

_AT_ONCE = 4  # enough to fetch one page while others are being parsed
_SPARSE_BEFORE = 1970  # many earlier seasons hold nothing, and how MAL shows that is not known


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
        errors = {listing: error for listing, error in zip(batch, outcomes, strict=True) if error}
        all_failed = len(errors) == len(batch)
        for listing, error in errors.items():
            its_own_fault = isinstance(error, ServiceDownError) and not all_failed
            if not (its_own_fault or isinstance(error, UnreadableReplyError)):
                raise error
            assert isinstance(error, AniPartyError)
            log.info("%s was left as it was: %s", listing.label, error)
            await JobStore(self._app.db).note_listing_failed(str(listing), self._app.clock())
            self.passed_over = error
        if self.passed_over and all_failed:
            raise self.passed_over

    async def _update(self, listing: Listing) -> None:
        changed = await store_listing(self._app, listing, await self._fetch(listing))
        self.changed += changed
        self.fetched += 1

    async def _fetch(self, listing: Listing) -> Sequence[Title]:
        try:
            if isinstance(listing, RankingPage):
                return (await self._app.mal.ranking(listing.number, self._priority)).titles
            return await self._app.mal.season(listing, self._priority)
        except NotFoundError:
            return []
        except UnreadableReplyError:
            if isinstance(listing, RankingPage) or listing.year >= _SPARSE_BEFORE:
                raise
            return []
