"""The bot on the loopback Discord, in this process or as `aniparty run`."""

import asyncio
import shutil
import signal
from contextlib import asynccontextmanager, suppress

import pytest

from bot.app import open_app
from bot.discord_ui.features import build_bot
from bot.discord_ui.sync import sync_commands
from tests.standins.discord import TOKEN, FakeDiscord
from tests.support.app import ANIPARTY, make_settings, safe_environment, store_sample


@pytest.fixture
async def discord(clock):
    async with FakeDiscord(clock=clock, patience=60) as standin:
        yield standin


@pytest.fixture(scope="session")
def indexed_sample(tmp_path_factory):
    """A data folder that is made once, so that each test need not build an index."""
    folder = tmp_path_factory.mktemp("indexed") / "data"

    async def fill():
        async with open_app(make_settings(folder)) as app:
            await store_sample(app)
            await app.library.update()

    asyncio.run(fill())
    return folder


@pytest.fixture
def data_dir(indexed_sample, tmp_path):
    return shutil.copytree(indexed_sample, tmp_path / "data")


def bot_settings(data_dir, mal, discord, **overrides):
    addresses = {"discord_api_url": discord.api_url, "discord_gateway_url": discord.gateway_url}
    return make_settings(data_dir, mal, discord_token=TOKEN, **addresses | overrides)


@pytest.fixture
def start_bot(data_dir, mal, discord, clock):
    """`async with start_bot() as bot`, once for each life of the bot. No job runs."""

    @asynccontextmanager
    async def start(**settings):
        logins = discord.gateway.logins
        async with (
            open_app(bot_settings(data_dir, mal, discord, **settings), clock) as app,
            build_bot(app) as bot,
        ):
            await app.library.update()
            app.library.serving = True
            await bot.login(TOKEN)
            await sync_commands(bot)
            tasks = [asyncio.create_task(work()) for work in (bot.connect, *bot.background)]
            try:
                await discord.ready(logins + 1)
                yield bot
            finally:
                await bot.finish_answers(0.5)
                for task in tasks:
                    task.cancel()
                await asyncio.gather(*tasks, return_exceptions=True)

    return start


@pytest.fixture
async def bot(start_bot):
    async with start_bot() as running:
        yield running


class BotProcess:
    def __init__(self, process, log_path):
        self.process = process
        self._log_path = log_path

    @property
    def log(self):
        return self._log_path.read_text()

    async def stop(self):
        """The exit code after SIGTERM, which must come within five seconds."""
        self.process.send_signal(signal.SIGTERM)
        return await asyncio.wait_for(self.process.wait(), 5)


@asynccontextmanager
async def bot_process(data_dir, mal, discord, *, ready=True, program=(ANIPARTY,), **settings):
    """`aniparty run`. Settings go by their names in capitals."""
    logins = discord.gateway.logins
    log_path = data_dir.with_name(f"bot-{len(list(data_dir.parent.glob('bot-*.log')))}.log")
    with log_path.open("wb") as log:
        process = await asyncio.create_subprocess_exec(
            *(*program, "run"),
            stdout=log,
            stderr=log,
            cwd=data_dir.parent,
            env=safe_environment(data_dir, mal, **discord.environment | settings),
        )
    try:
        if ready:
            await discord.ready(logins + 1)
        yield BotProcess(process, log_path)
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
