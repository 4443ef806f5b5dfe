"""The product as its own process, between a loopback MAL and a loopback Discord."""

import asyncio
import gc
import itertools
import shutil
import time
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from subprocess import PIPE

import psutil

from bot.jobs.schedule import enabled_jobs
from data.clock import system_clock
from data.store.database import Database
from data.store.jobs import JobRecord, JobStore
from tests.standins.discord import FakeDiscord
from tests.standins.mal import CLIENT_ID, MalStandin
from tests.support.app import ANIPARTY, make_settings, safe_environment
from tests.support.bot import bot_process

API, WEBSITE = {"MAL_CLIENT_ID": CLIENT_ID}, {}
PATIENCE_SECONDS = 90
MEMORY_LIMIT = 300e6

_serial = itertools.count()


class WrongAnswerError(Exception):
    """A refusal is quick, so its time must never pass for a figure."""


def expect(condition, got):
    if not condition:
        raise WrongAnswerError(got)


def waited(exchange):
    return exchange.answered_at - exchange.sent_at


def has_picks(exchange):
    return exchange.answered_at is not None and bool(exchange.message.anime_ids)


@asynccontextmanager
async def job_store(data_dir):
    async with Database.open(make_settings(data_dir).database_path) as db:
        yield JobStore(db)


@asynccontextmanager
async def watching_memory(bot):
    """A growing list of the resident sizes of the bot's own process, without its workers."""
    process, sizes = psutil.Process(bot.process.pid), []

    async def watch():
        while True:
            sizes.append(process.memory_info().rss)
            await asyncio.sleep(0.02)

    watching = asyncio.create_task(watch())
    try:
        yield sizes
    finally:
        watching.cancel()


@dataclass
class Host:
    """One data folder, and the two services that the product talks to."""

    data_dir: Path
    mal: MalStandin
    discord: FakeDiscord

    def serve(self, lists):
        """Puts the lists on MAL under names that no cache has seen, and returns the names."""
        names = [f"fan{next(_serial)}" for _ in lists]
        for name, anime_list in zip(names, lists, strict=True):
            self.mal.add_list(name, anime_list)
        return names

    def newcomer(self):
        """Each person may use only a few commands a minute."""
        return self.discord.person("Fan")

    async def recommend(self, names):
        exchange = await self.newcomer().command("recommend", users=" ".join(names))
        expect(has_picks(exchange), exchange)
        return exchange

    @asynccontextmanager
    async def bot(self, **settings):
        async with bot_process(self.data_dir, self.mal, self.discord, **settings) as running:
            yield running
            expect(await running.stop() == 0 and "Traceback" not in running.log, running.log)

    async def run(self, *arguments, stdin=b"", **settings):
        """One `aniparty` command. Returns the seconds from its start to its exit, and what it printed."""
        environment = safe_environment(self.data_dir, self.mal, **self.discord.environment | settings)
        began = time.perf_counter()
        process = await asyncio.create_subprocess_exec(
            *(ANIPARTY, *map(str, arguments)),
            **dict.fromkeys(("stdin", "stdout", "stderr"), PIPE),
            cwd=self.data_dir.parent,
            env=environment,
        )
        output, errors = await process.communicate(stdin)
        took = time.perf_counter() - began
        expect(process.returncode == 0, f"aniparty {arguments}: {(output + errors).decode()}")
        return took, output

    async def import_catalog(self, tables):
        return await self.run("import", "catalog", tables.catalog_path, "--relations", tables.relations_path)


class Rig:
    """Imports the catalogue once, and gives each measurement a copy of that data folder."""

    def __init__(self, tables, scratch):
        self.tables = tables
        self._scratch = scratch
        self._filled = None

    async def fill(self):
        """No job is due in it, as in a bot between two of its daily runs."""
        async with self.host() as host:
            await host.import_catalog(self.tables)
        async with job_store(host.data_dir) as store:
            for job in enabled_jobs(make_settings(host.data_dir)):
                await store.save_job(JobRecord(job.name, due_at=system_clock() + timedelta(days=1)))
        self._filled = host.data_dir

    @asynccontextmanager
    async def host(self, *, filled=True):
        data_dir = self._scratch / f"host{next(_serial)}" / "data"
        data_dir.parent.mkdir()
        if filled and self._filled:
            shutil.copytree(self._filled, data_dir)
        with MalStandin(self.tables.titles, self.tables.relations) as mal:
            async with FakeDiscord(check_schema=False, patience=PATIENCE_SECONDS) as discord:
                # This process holds the clock, and a collection over the tables would stop it for long.
                gc.collect()
                gc.freeze()
                yield Host(data_dir, mal, discord)
