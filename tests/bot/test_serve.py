"""How `aniparty run` starts and stops."""

import asyncio
import signal
import sys
import threading

import pytest
from discord.gateway import KeepAliveHandler

from bot import watchdog
from bot.app import open_app
from bot.discord_ui import sync
from bot.heartbeat import is_beating
from bot.jobs import scheduler
from bot.logins import FREE_STARTS, TokenRefusedError
from bot.serve import run_bot
from data.errors import AniPartyError
from tests.standins.discord import TOKEN
from tests.standins.mal import CLIENT_ID, Fault
from tests.support.app import NOWHERE
from tests.support.bot import bot_process, bot_settings
from tests.support.database import integrity, locked
from tests.support.waiting import eventually


async def test_sigterm_finishes_quick_answers_and_explains_the_rest(data_dir, mal, discord):
    async with bot_process(data_dir, mal, discord, MAL_CLIENT_ID=CLIENT_ID) as running:
        ann = discord.person("Ann")
        await ann.command("recommend", users="Cy")
        assert is_beating(data_dir)
        mal.delay = 0.3
        mal.fail(Fault.HANG, match="Bea")
        quick, slow = [await ann.command("recommend", users=name, wait=False) for name in ("Aki", "Bea")]
        await discord.until(lambda: quick.acknowledged_at and slow.acknowledged_at)
        assert await running.stop() == 0
    assert quick.message.anime_ids
    assert "restarting" in slow.text
    assert not is_beating(data_dir)
    assert "Stopped." in running.log
    assert not [secret for secret in (TOKEN, CLIENT_ID, quick.token, "Traceback") if secret in running.log]


async def test_sigterm_does_not_wait_for_a_locked_database_or_a_silent_discord(data_dir, mal, discord):
    async with bot_process(data_dir, mal, discord) as running:
        with locked(data_dir / "aniparty.db"):
            reply = await discord.person("Ann").command("link", name="Aki", wait=False)
            await discord.until(lambda: reply.acknowledged_at)
            discord.delay("PATCH", 30)
            discord.gateway.silent = True
            assert await running.stop() == 0
    assert integrity(data_dir / "aniparty.db") == "ok"


async def test_a_second_bot_is_refused_until_the_first_is_dead(data_dir, mal, discord):
    async with bot_process(data_dir, mal, discord) as first:
        async with bot_process(data_dir, mal, discord, ready=False) as second:
            assert await second.process.wait() == 1
        [line] = second.log.splitlines()
        assert "Another bot is already running" in line
        assert discord.gateway.logins == 1
        first.process.kill()
    async with bot_process(data_dir, mal, discord) as third:
        third.process.send_signal(signal.SIGINT)
        assert await third.process.wait() == 0


async def test_a_bad_token_is_sent_once_however_often_the_bot_is_restarted(data_dir, mal, discord):
    discord.token = "another"
    for _ in range(2):
        async with bot_process(data_dir, mal, discord, ready=False) as running:
            assert await running.process.wait() == 2
        assert "Discord refused DISCORD_TOKEN" in running.log.splitlines()[-1]
        assert "Traceback" not in running.log
    assert len(discord.requests) == 1


async def test_without_a_token_nothing_connects(data_dir, mal, discord):
    async with bot_process(data_dir, mal, discord, ready=False, DISCORD_TOKEN="") as running:
        assert await running.process.wait() == 2
    assert "Set DISCORD_TOKEN" in running.log
    assert not discord.requests + mal.requests


BLOCKED_BOT = """
import time
from bot import watchdog
from bot.cli.main import main
from bot.discord_ui.client import Bot

async def block(bot, token):
    time.sleep(600)

watchdog.STUCK_SECONDS = 2
Bot.login = block
main()
"""


async def test_a_blocked_event_loop_ends_the_process_and_says_where(data_dir, mal, discord):
    program = (sys.executable, "-P", "-c", BLOCKED_BOT)
    async with bot_process(data_dir, mal, discord, ready=False, program=program) as running:
        assert await asyncio.wait_for(running.process.wait(), 60) == 1
    assert "in block" in running.log


@pytest.fixture
async def run(data_dir, mal, discord, clock, monkeypatch):
    """Starts `run_bot` in this process, with a watchdog that looks often."""
    monkeypatch.setattr(watchdog, "TICK_SECONDS", 0.02)
    # These two would outlast the test: one ends a blocked process, and one hides objects from the collector.
    monkeypatch.setattr("faulthandler.dump_traceback_later", lambda *_, **__: None)
    monkeypatch.setattr("gc.freeze", lambda: None)
    tasks = []

    async def open_and_run(settings):
        async with open_app(bot_settings(data_dir, mal, discord, **settings), clock) as app:
            await run_bot(app)

    def start(**settings):
        tasks.append(asyncio.create_task(open_and_run(settings)))
        return tasks[-1]

    yield start
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
    for thread in threading.enumerate():
        if isinstance(thread, KeepAliveHandler):  # discord.py leaves one behind if stopped while logging in
            thread.stop()


async def test_a_gateway_that_stays_silent_ends_the_bot(run, discord, data_dir, monkeypatch):
    running = run()
    await discord.ready()
    await discord.gateway.drop(4000)
    await discord.until(lambda: discord.gateway.resumes)
    await discord.person("Ann").command("help")  # events keep their order, so the bot has seen the resumption
    monkeypatch.setattr(watchdog, "STUCK_SECONDS", 0.2)
    await asyncio.sleep(0.4)
    assert not running.done()
    discord.gateway.silent = True
    await discord.gateway.drop(4000)
    with pytest.raises(watchdog.StuckError, match="gateway does not answer"):
        await running
    assert not is_beating(data_dir)


async def test_a_stuck_scheduler_ends_the_bot(run, discord, monkeypatch):
    running = run()
    await discord.ready()
    monkeypatch.setattr(scheduler, "STUCK_SECONDS", 0)
    with pytest.raises(watchdog.StuckError, match="scheduler is stuck"):
        await running


async def test_sessions_that_keep_ending_do_not_become_a_login_loop(run, discord, monkeypatch):
    monkeypatch.setattr(watchdog, "MOST_LOGINS_AN_HOUR", 1)
    running = run()
    await discord.ready()
    discord.gateway.logins += 1  # its session is now unknown, so it must log in again
    await discord.gateway.drop(4000)
    with pytest.raises(watchdog.StuckError, match="keeps ending"):
        await running


async def test_a_token_that_is_reset_while_the_bot_runs(run, discord):
    running = run()
    await discord.ready()
    await discord.gateway.drop(4004)
    with pytest.raises(TokenRefusedError):
        await running


@pytest.mark.parametrize(
    "address", [{"discord_api_url": f"http://{NOWHERE}/api/v10"}, {"discord_gateway_url": f"ws://{NOWHERE}"}]
)
async def test_an_unreachable_discord_is_said_plainly(run, address):
    with pytest.raises(AniPartyError, match="Discord cannot be reached"):
        await run(**address)


async def test_after_failed_starts_the_next_one_waits(run, discord, caplog):
    discord.fail("GET /users/@me", 403, times=FREE_STARTS)
    for _ in range(FREE_STARTS):
        with pytest.raises(AniPartyError):
            await run()
    run()
    await eventually(lambda: "waits 5 s" in caplog.text)
    assert len(discord.requests) == FREE_STARTS


async def test_commands_are_sent_until_discord_takes_them_and_again_when_they_change(
    run, discord, data_dir, monkeypatch
):
    monkeypatch.setattr(sync, "RETRY_SECONDS", 0.05)
    discord.fail("PUT", 400, times=2)
    first = run()
    await discord.ready()
    await eventually((data_dir / "commands.sha256").exists)
    first.cancel()
    await asyncio.wait([first])
    monkeypatch.setattr("bot.discord_ui.about.help_.description", "Something new")
    run()
    await discord.ready(logins=2)
    await discord.until(lambda: discord.commands["help"]["description"] == "Something new")
