"""`/recommend` for lists that must first be fetched."""

import asyncio
from collections import Counter

from benchmarks.figures import at_most, ms, tail_at_most
from benchmarks.rig import API, WEBSITE, waited
from scraper.limiter import BURST

SOURCES = {"API": API, "website": WEBSITE}
GROUPS = 60
DEFAULT_RATE = 2


async def first_page(rig):
    """Only the stand-in's set delays are taken off, so reading and parsing the replies count against us."""
    lists = rig.tables.lists
    for source, settings in SOURCES.items():
        async with rig.host() as host, host.bot(**settings):
            await host.recommend(host.serve(lists[-5:]))
            host.mal.delay = 0.06
            beyond = []
            for number in range(GROUPS):
                host.mal.requests.clear()
                exchange = await host.recommend(host.serve(lists[5 * number : 5 * number + 5]))
                most_pages = max(Counter(request.path for request in host.mal.requests).values())
                beyond.append(waited(exchange) - most_pages * host.mal.delay)
        tail_at_most(f"First page beyond the slowest fetch, five members, {source}", beyond, 0.1)


async def five_against_one(rig):
    """At the default rate limit, with its burst unspent."""
    for source, size in [("API", 1000), ("website", 300), ("website", 1000)]:
        lists = rig.tables.lists_of(size, 5)
        async with rig.host() as host, host.bot(ANIPARTY_MAL_RATE=str(DEFAULT_RATE), **SOURCES[source]):
            await host.recommend(host.serve(rig.tables.lists_of(10, 1)))
            host.mal.delay = 0.3
            times = []
            for members in (1, 5):
                await asyncio.sleep(min(len(host.mal.requests), BURST) / DEFAULT_RATE)
                host.mal.requests.clear()
                times.append(waited(await host.recommend(host.serve(lists[:members]))))
        one, five = times
        what = f"Five members ({ms(five)}) over one ({ms(one)}), {size:,} entries each, {source}"
        at_most(what, five / one, 1.5, "{:.2f}".format)
