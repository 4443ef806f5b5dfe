import asyncio

import pytest

from bot import library
from bot.app import open_app
from bot.jobs import refresh, scheduler
from bot.jobs.scheduler import run_scheduler
from bot.library import CatalogNotReadyError
from bot.usecases.status import read_status
from data.merging import Source
from data.titles import Title
from tests.standins.mal import Fault
from tests.support.waiting import eventually

NEW = Title(99001, "New Show", type="TV", season="winter", year=2027, start_date="2027-01-03")


@pytest.fixture(autouse=True)
def quick_ticks(monkeypatch, quick_retries):
    monkeypatch.setattr(scheduler, "TICK_SECONDS", 0.05)


async def test_a_command_gets_picks_while_older_titles_still_load(empty_app, mal, monkeypatch):
    monkeypatch.setattr(refresh, "FIRST_SLICE_SECONDS", 0.01)
    mal.add_titles([NEW])
    mal.fail(Fault.HANG, after=4)
    async with run_scheduler(empty_app):
        assert NEW.anime_id in (await empty_app.library.ranker()).catalog.ids
        assert await empty_app.catalog.is_loading()


async def test_with_no_titles_and_mal_down_people_and_status_are_told(empty_app, mal, monkeypatch):
    async def failing():
        return [job.name for job in (await read_status(empty_app)).failing_jobs]

    monkeypatch.setattr(library, "FIRST_TITLES_WAIT_SECONDS", 0.1)
    mal.fail(Fault.DOWN)
    async with run_scheduler(empty_app):
        with pytest.raises(CatalogNotReadyError):
            await empty_app.library.ranker()
        assert await eventually(failing) == ["refresh"]


async def test_titles_that_another_process_stored_appear_unasked(app, clock):
    async def is_known():
        return NEW.anime_id in (await app.library.ranker()).catalog.ids

    async with run_scheduler(app):
        await eventually(lambda: app.library.ready)
        async with open_app(app.settings, clock) as other:
            await other.catalog.merge([NEW], Source.TABLE)
        await eventually(is_known)


async def test_stopping_ends_running_jobs_and_the_probe_notices(app, mal, monkeypatch):
    monkeypatch.setattr(scheduler, "STUCK_SECONDS", 1.0)
    mal.fail(Fault.HANG)
    before = asyncio.all_tasks()
    async with run_scheduler(app) as running:
        await eventually(lambda: mal.requests)
        await asyncio.sleep(1.1)
        await eventually(running.is_alive)
    await eventually(lambda: asyncio.all_tasks() == before, seconds=3)
    await eventually(lambda: not running.is_alive())
