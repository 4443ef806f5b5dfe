"""Relations, age ratings and other names, which cost one request a title."""

import logging
import math
import time
from datetime import datetime, timedelta

from bot.app import App
from bot.jobs.listings import live_source
from bot.jobs.progress import Progress, quietly
from data.store.jobs import JobStore
from scraper.errors import NotFoundError, PageMissingError, ServiceDownError, UnreadableReplyError

log = logging.getLogger(__name__)

TITLE_PAGES_PER_DAY = 500
_FAILURES_IN_A_ROW = 3
_SLICE_TITLES = 2000
_SLICE_SECONDS = 300.0  # the index is built again after each slice


class DetailsRun:
    """Each title is stored as it arrives. One bad page is postponed; several in a row end the run."""

    def __init__(self, app: App, progress: Progress = quietly) -> None:
        self.fetched = 0
        self._app = app
        self._progress = progress
        self._failures = 0

    async def work(self, limit: int, seconds: float = math.inf) -> bool:
        """Returns whether more could be fetched at once."""
        app = self._app
        deadline = time.monotonic() + seconds
        wanted = await app.catalog.wanting_details(app.clock().date(), limit)
        for done, anime_id in enumerate(wanted):
            if time.monotonic() >= deadline:
                return True
            if not (
                app.mal.uses_api or await JobStore(app.db).claim_title_page(app.clock(), TITLE_PAGES_PER_DAY)
            ):
                return False
            self._progress("Relations and age ratings", done, len(wanted))
            await self._update(anime_id)
        return len(wanted) == limit

    async def _update(self, anime_id: int) -> None:
        app = self._app
        try:
            title, relations = await app.mal.details(anime_id)
        except (NotFoundError, PageMissingError):
            await app.catalog.postpone_details(anime_id, app.clock().date())
        except (UnreadableReplyError, ServiceDownError) as error:
            log.info("The details of title %d were postponed: %s", anime_id, error)
            await app.catalog.postpone_details(anime_id, app.clock().date())
            self._failures += 1
            if self._failures == _FAILURES_IN_A_ROW:
                raise
        else:
            await app.catalog.merge_details(title, relations, live_source(app), app.clock().date())
            self.fetched += 1
            self._failures = 0
            if title.is_adult:
                await app.library.update()  # until now it could be picked, so this cannot wait


async def scheduled_details(app: App) -> datetime:
    if await app.catalog.is_empty() or await app.catalog.is_loading():
        return app.clock() + timedelta(seconds=10)  # a listing brings hundreds of titles for the same request
    run = DetailsRun(app)
    more = await run.work(_SLICE_TITLES, _SLICE_SECONDS)
    if run.fetched:
        log.info("Titles whose details were fetched: %d.", run.fetched)
        await app.library.update()
    return app.clock() + timedelta(hours=0 if more else 1)
