"""Fills an empty catalogue and keeps a filled one current."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

from bot.app import App
from bot.jobs.details import DetailsRun
from bot.jobs.listings import ListingRun, store_listing
from bot.jobs.progress import Progress
from bot.jobs.rotation import Rotation
from data.errors import AniPartyError
from data.seasons import Season
from data.store.jobs import JobStore
from scraper.errors import ServiceDownError, ServiceError
from scraper.http import Priority

log = logging.getLogger(__name__)

# How long to fetch before the titles so far are made pickable.
FIRST_SLICE_SECONDS = 12.0
LONGEST_SLICE_SECONDS = 120.0
# How long `recommend` fetches on an empty catalogue, on one that is loading, and at the very most.
EMPTY_SECONDS = 25.0
LOADING_SECONDS = 5.0
PATIENCE_SECONDS = 40.0
DETAILS_PER_REFRESH = 500


@dataclass(frozen=True, slots=True)
class Refreshed:
    """Counts of listings fetched, titles added or changed, and titles whose details arrived."""

    listings: int
    changed: int
    details: int = 0


async def scheduled_refresh(app: App) -> datetime:
    async with _filling(app):
        run = ListingRun(app, (await _rotation(app)).due(), Priority.BACKGROUND)
        seconds = FIRST_SLICE_SECONDS
        while run.remaining:
            await run.work(seconds)
            await _publish(app)
            seconds = min(seconds * 2, LONGEST_SLICE_SECONDS)
    log.info("Listings refreshed: %d. Titles new or changed: %d.", run.fetched, run.changed)
    if run.passed_over:
        raise run.passed_over
    return (await _rotation(app)).next_due_at()


async def refresh_now(app: App, progress: Progress) -> Refreshed:
    """The daily seasons whether due or not, all else that is due, and then the most wanted details."""
    async with _filling(app):
        rotation = await _rotation(app)
        wanted = list(dict.fromkeys([*rotation.due(), *rotation.daily]))
        listings = ListingRun(app, wanted, Priority.BACKGROUND, progress)
        await listings.work()
        details = DetailsRun(app, progress)
        await details.work(DETAILS_PER_REFRESH)
    if listings.passed_over:
        raise listings.passed_over
    return Refreshed(listings.fetched, listings.changed, details.fetched)


async def refresh_season(app: App, season: Season) -> Refreshed:
    changed = await store_listing(app, season, await app.mal.season(season, Priority.WAITING))
    await _publish(app)
    return Refreshed(1, changed)


async def fill_for_picks(app: App, progress: Progress) -> None:
    """Take the first fill a step further for someone who is waiting. Other catalogues are left alone."""
    empty = await app.catalog.is_empty()
    if not (empty or await app.catalog.is_loading()):
        return
    try:
        async with _filling(app):
            run = ListingRun(app, (await _rotation(app)).untried(), Priority.WAITING, progress)
            try:
                await asyncio.wait_for(
                    run.work(EMPTY_SECONDS if empty else LOADING_SECONDS), PATIENCE_SECONDS
                )
            except TimeoutError:
                raise ServiceDownError("MyAnimeList is too slow; try again in a few minutes.") from None
    except ServiceError as error:
        if await app.catalog.is_empty():
            raise
        log.warning("Picking from the titles loaded so far: %s", error)


@asynccontextmanager
async def _filling(app: App) -> AsyncIterator[None]:
    """Keeps the loading flag true to the facts, and makes what arrived pickable even after a failure."""
    if await app.catalog.is_empty():
        await JobStore(app.db).forget_listings()  # whatever was tried brought nothing, so start at the top
    await _note_loading(app)
    try:
        yield
    except AniPartyError:
        await _publish(app)
        raise
    await _publish(app)
    if await app.catalog.is_empty():
        raise ServiceError("MyAnimeList listed no titles; check the address settings, or try again later.")


async def _publish(app: App) -> None:
    if not await app.catalog.is_empty():
        await app.library.update()
        if await app.catalog.is_loading():
            await _note_loading(app)


async def _note_loading(app: App) -> None:
    state = await app.catalog.state()
    loading = state.imported_at is None and (await _rotation(app)).lacks_older_seasons()
    if loading != state.loading:
        await app.catalog.set_loading(loading)


async def _rotation(app: App) -> Rotation:
    state = await app.catalog.state()
    records = await JobStore(app.db).listings()
    return Rotation(app.clock(), records, state.imported_at, with_ranking=state.loading and app.mal.uses_api)
