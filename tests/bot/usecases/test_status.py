import json

import pytest

from bot.jobs.schedule import REFRESH
from bot.usecases.status import read_status
from data.sample.load import sample_titles
from tests.standins.mal import Fault
from tests.support.jobs import run_job


async def test_a_new_host_has_a_model_and_nothing_else(empty_app):
    status = await read_status(empty_app)
    assert (status.titles, status.catalog_updated_at, status.local_layer) == (0, None, False)
    assert status.model_lists > 0
    assert [job.name for job in status.jobs] == ["refresh", "details", "retrain", "prune"]


@pytest.mark.usefixtures("quick_retries")
async def test_a_failing_refresh_shows_and_does_not_make_the_catalogue_younger(app, mal, clock):
    clock.advance(days=2)
    mal.fail(Fault.MAINTENANCE)
    await run_job(app, REFRESH)
    shown = json.loads(json.dumps((await read_status(app)).as_dict()))
    assert (shown["titles"], shown["catalog_updated_at"]) == (
        len(sample_titles()),
        "2027-01-10T12:00:00+00:00",
    )
    assert shown["jobs"][0]["failing_since"] == "2027-01-12T12:00:00+00:00"

    mal.recover()
    clock.advance(days=1)
    await run_job(app, REFRESH)
    status = await read_status(app)
    assert (status.catalog_updated_at, status.failing_jobs) == (clock(), [])
