"""The bot under many commands: its rate, its memory, and bursts while its jobs run."""

import asyncio
import itertools
import random
import time
from contextlib import suppress
from datetime import timedelta

import psutil

from benchmarks import probed_bot
from benchmarks.figures import at_least, at_most, megabytes, ms, note, secs
from benchmarks.rig import (
    API,
    MEMORY_LIMIT,
    PATIENCE_SECONDS,
    WEBSITE,
    expect,
    has_picks,
    job_store,
    waited,
    watching_memory,
)
from bot.jobs.rotation import ROTATION_DAYS
from bot.jobs.schedule import REFRESH, RETRAIN
from data.clock import system_clock
from data.seasons import FIRST_YEAR, Season
from data.store.jobs import JobRecord
from tests.support.app import make_settings

REGULARS = 100
IN_FLIGHT = 20
THROUGHPUT_COMMANDS = 1000
MEMORY_COMMANDS = 10_000
BURSTS, BURST_COMMANDS = 3, 200


async def throughput(rig):
    async with rig.host() as host, host.bot(**API) as bot:
        names, chance = await _cached_regulars(rig, host), random.Random(0)
        process = psutil.Process(bot.process.pid)
        began, cpu = time.perf_counter(), sum(process.cpu_times()[:2])
        await _keep_busy(host, THROUGHPUT_COMMANDS, lambda _: host.recommend(chance.sample(names, 5)))
        took, cpu = time.perf_counter() - began, sum(process.cpu_times()[:2]) - cpu
    at_least("/recommend a second, for five members whose lists are cached", THROUGHPUT_COMMANDS / took, 50)
    note("The bot's processor time for each", ms(cpu / THROUGHPUT_COMMANDS))


async def memory(rig):
    """Everyone brings a list that the bot has not seen, so that its cache of lists fills too."""
    async with rig.host() as host, host.bot(**API) as bot, watching_memory(bot) as sizes:
        regulars, chance = await _cached_regulars(rig, host), random.Random(0)
        names = host.serve(chance.choices(rig.tables.lists, k=MEMORY_COMMANDS))
        titles = [title.title for title in rig.tables.titles if not title.is_adult and title.members]
        note("Resident memory after the first answers", megabytes(sizes[-1]))

        async def command(number):
            users = " ".join([names[number], *chance.sample(regulars, 4)])
            name, options = {
                0: ("compare", {"users": users}),
                1: ("similar", {"users": users, "title": chance.choice(titles)[:100]}),
                2: ("season", {"users": users, "season": "spring 2024"}),
                3: ("anime", {"title": chance.choice(titles)[:100]}),
                4: ("party", {}),
            }.get(number % 20, ("recommend", {"users": users}))
            exchange = await host.newcomer().command(name, **options)
            expect(exchange.message.embeds, exchange)

        await _keep_busy(host, MEMORY_COMMANDS, command)
    at_most(
        f"Peak over {MEMORY_COMMANDS:,} commands of different people", max(sizes), MEMORY_LIMIT, megabytes
    )
    note("Half-way and at the end", f"{megabytes(sizes[len(sizes) // 2])}, {megabytes(sizes[-1])}")
    note("Size of the database", megabytes(make_settings(host.data_dir).database_path.stat().st_size))


async def burst(rig):
    """The stall is taken until both jobs have ended, so it covers each change of index too."""
    async with rig.host() as host:
        await host.run("import", "lists", *rig.tables.training_paths)
        names, chance = host.serve(rig.tables.lists[:REGULARS]), random.Random(0)
        async with job_store(host.data_dir) as store:
            await _make_jobs_due(store)
            async with host.bot(program=probed_bot.PROGRAM, **WEBSITE) as bot, watching_memory(bot) as sizes:
                await host.recommend(host.serve(rig.tables.lists[-5:]))
                began, exchanges = time.monotonic(), []
                for _ in range(BURSTS):  # the first has every list to fetch
                    await asyncio.sleep(2)
                    expect(host.mal.received("/season/"), "the refresh has not begun")
                    exchanges += await _all_at_once(
                        host, [chance.sample(names, 5) for _ in range(BURST_COMMANDS)]
                    )
                    expect(not await _ended_jobs(store), "a job ended before the burst did")
                while len(await _ended_jobs(store)) < 2:
                    await host.recommend(chance.sample(names, 5))
                    await asyncio.sleep(0.5)
                took = time.monotonic() - began
                stalls = probed_bot.stalls(bot.log, began)
            expect(await store.last_retraining(), bot.log)
        _report_bursts(exchanges)
        at_most("Longest stall of the event loop", max(stalls, default=probed_bot.TICK_SECONDS), 0.1, ms)
        at_most("Peak resident memory", max(sizes), MEMORY_LIMIT, megabytes)
        note(
            f"Refresh of {len(host.mal.received('/season/'))} seasons and retrain, both done after",
            secs(took),
        )


def _report_bursts(exchanges):
    """The stand-in refuses an acknowledgement that takes over 3 s, as Discord does."""
    in_time = [each.acknowledged_at - each.sent_at for each in exchanges if each.acknowledged_at]
    answered = [waited(each) for each in exchanges if has_picks(each)]
    at_least(f"Of {BURSTS} bursts of {BURST_COMMANDS}, acknowledged within 3 s", len(in_time), len(exchanges))
    at_least("Answered with picks", len(answered), len(exchanges))
    note("Slowest acknowledgement and answer", f"{secs(max(in_time))}, {secs(max(answered))}")


async def _cached_regulars(rig, host):
    names = host.serve(rig.tables.lists[:REGULARS])
    for first in range(0, REGULARS, 5):
        await host.recommend(names[first : first + 5])
    return names


async def _keep_busy(host, count, command):
    numbers, discord = iter(range(count)), host.discord

    async def one_after_another():
        for number in numbers:
            await command(number)
            # What the stand-ins record for tests would slow their own process down.
            for records in (discord.requests, discord.people, discord.by_id, host.mal.requests):
                records.clear()
            for token in list(itertools.islice(discord.exchanges, max(0, len(discord.exchanges) - 500))):
                del discord.exchanges[token]

    await asyncio.gather(*(one_after_another() for _ in range(IN_FLIGHT)))


async def _all_at_once(host, groups):
    exchanges = [
        await host.newcomer().command("recommend", users=" ".join(group), wait=False) for group in groups
    ]
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE_SECONDS):
            for exchange in exchanges:
                await exchange.answered.wait()
    return exchanges


async def _make_jobs_due(store):
    """As for a bot that has been off for a quarter, and has never trained on its lists."""
    long_ago = system_clock() - timedelta(days=ROTATION_DAYS + 1)
    for number in range(Season(FIRST_YEAR, "winter").number, Season.of(long_ago.date()).number + 1):
        await store.note_listing_fetched(str(Season.numbered(number)), long_ago)
    for job in (REFRESH, RETRAIN):
        await store.save_job(JobRecord(job.name, due_at=long_ago))


async def _ended_jobs(store):
    records = [await store.job(job.name) for job in (REFRESH, RETRAIN)]
    expect(not any(record.error for record in records), records)
    return [record for record in records if record.succeeded_at]
