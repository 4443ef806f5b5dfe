"""The commands that fill the data folder from MyAnimeList."""

from bot.app import App
from bot.cli.session import in_app
from bot.cli.terminal import note, progress_bar, say
from bot.jobs.crawl import DEFAULT_BUDGET, TERMS, crawl
from bot.jobs.refresh import refresh_now, refresh_season
from bot.wording import counted
from data.seasons import Season


@in_app
async def refresh(app: App, season: Season | None) -> None:
    if season:
        done = await refresh_season(app, season)
        fetched = season.label
    else:
        with progress_bar() as progress:
            done = await refresh_now(app, progress)
        fetched = f"{counted(done.listings, 'listing')} and the details of {counted(done.details, 'title')}"
    total = await app.catalog.count()
    say(f"Fetched {fetched}: {counted(done.changed, 'title')} new or changed, {total:,} in all.")


@in_app
async def collect_lists(app: App, budget: int | None) -> None:
    note(TERMS)
    allowed = budget or DEFAULT_BUDGET
    with progress_bar() as progress:
        tally = await crawl(app, allowed, lambda so_far: progress("Requests", so_far.requests, allowed))
    stored, requests = counted(tally.stored, "list"), counted(tally.requests, "request")
    say(f"Stored {stored} and skipped {tally.skipped:,}, in {requests}.")
