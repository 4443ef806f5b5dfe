from datetime import timedelta
from types import SimpleNamespace

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.app import open_app
from bot.jobs.runner import Job, JobRunner
from data.errors import AniPartyError
from tests.support.app import make_settings
from tests.support.database import locked
from tests.support.jobs import run_job


class Chore:
    def __init__(self, error=None):
        self.error, self.runs, self.job = error, 0, Job("chore", self.run)

    async def run(self, app):
        self.runs += 1
        if self.error:
            raise self.error
        return app.clock() + timedelta(days=1)


@pytest.fixture
async def webhook():
    hook = SimpleNamespace(status=204, messages=[])

    async def receive(request):
        hook.messages.append(await request.json())
        return web.Response(status=hook.status)

    site = web.Application()
    site.router.add_post("/hook", receive)
    async with TestServer(site) as server:
        hook.url = str(server.make_url("/hook"))
        yield hook


async def test_a_restart_repeats_nothing_and_a_week_offline_runs_it_once(empty_app, clock):
    chore = Chore()
    for days, runs in [(0, 1), (0.9, 1), (7, 2), (0, 2)]:
        clock.advance(days=days)
        await run_job(empty_app, chore.job)
        assert chore.runs == runs


async def test_retries_slow_down_to_hourly_and_a_bugs_text_stays_in_the_log(empty_app, clock):
    chore, waits = Chore(ValueError("private")), []
    for _ in range(12):
        record = await run_job(empty_app, chore.job)
        waits.append((record.due_at - clock()).total_seconds())
        clock.now = record.due_at
    assert (waits[:4], waits[-1]) == ([10, 10, 20, 40], 3600)
    assert "private" not in record.error


@pytest.mark.usefixtures("short_lock_wait")
async def test_a_job_whose_record_cannot_be_saved_still_waits(empty_app):
    chore = Chore(AniPartyError("No."))
    runner = JobRunner(empty_app, chore.job)
    with locked(empty_app.db.path):
        await runner.run_if_due()
        await runner.run_if_due()
    assert chore.runs == 1


async def test_the_webhook_hears_once_of_each_three_day_failure(tmp_path, clock, webhook):
    chore = Chore(AniPartyError("``` @everyone"))

    async def messages_after(days):
        for _ in range(days):
            await run_job(app, chore.job)
            clock.advance(days=1)
        return len(webhook.messages)

    async with open_app(make_settings(tmp_path, alert_webhook_url=webhook.url), clock) as app:
        assert [await messages_after(days) for days in (3, 1, 5)] == [0, 1, 1]
        chore.error, error = None, chore.error
        await messages_after(1)
        chore.error, webhook.status = error, 500
        assert [await messages_after(days) for days in (3, 1)] == [1, 2]
        webhook.status = 204
        assert await messages_after(3) == 3

    message = webhook.messages[0]
    assert "chore job has been failing since 2027-01-10" in message["content"]
    assert (message["content"].count("```"), message["allowed_mentions"]) == (2, {"parse": []})
