import asyncio
import logging
import signal
import subprocess
from collections import Counter
from contextlib import suppress

import pytest

from bot.app import open_app
from bot.jobs import crawl as crawling
from bot.jobs.crawl import TERMS, CrawlTally, crawl, scheduled_crawl
from bot.jobs.retrain import retrain
from data.lists import Status
from data.merging import Source
from data.store.crawl import ENOUGH_LISTS, CrawlStore
from data.store.training_lists import TrainingListStore
from data.tables.catalog import read_catalog
from data.tables.lists import read_lists
from data.titles import Title
from scraper.errors import ServiceDownError, ThrottledError, UnreadableReplyError
from tests.real_data import SHARED, needs_real_data
from tests.standins.mal import CLIENT_ID, Fault, MalStandin
from tests.support.app import ANIPARTY, make_settings, safe_environment
from tests.support.database import integrity

pytestmark = pytest.mark.usefixtures("quick_retries")

FAMOUS, GEM, RARE_GEM, DUD, ADULT = range(1, 6)
TITLES = [
    Title(FAMOUS, "Famous", score=8.5, members=900),
    Title(GEM, "Gem", score=8.5, members=90),
    Title(RARE_GEM, "Rare gem", score=8.5, members=9),
    Title(DUD, "Dud", score=3, members=99),
    Title(ADULT, "Adult", score=8.5, members=99, nsfw=True),
]


def add_people(mal, kind, count, *anime_ids):
    names = [f"Stranger{kind}{number}" for number in range(count)]
    for number, name in enumerate(names):
        own = (1000 * ord(kind) + number, 5, Status.DROPPED)
        mal.add_list(name, [own, *((anime_id, 8, Status.COMPLETED) for anime_id in anime_ids)])
    return names


@pytest.fixture
def mal():
    with MalStandin(TITLES) as standin:
        standin.online = add_people(standin, "a", 40, FAMOUS)
        add_people(standin, "b", 100, FAMOUS, GEM)
        add_people(standin, "c", 4, RARE_GEM)
        add_people(standin, "d", 5, DUD, ADULT)
        yield standin


@pytest.fixture
async def app(empty_app):
    await empty_app.catalog.merge(TITLES, Source.WEBSITE)
    return empty_app


def most_times_asked(mal):
    pages = Counter((request.path.lower(), request.query["offset"]) for request in mal.received("animelist"))
    return max(pages.values())


def stats_asked(mal):
    return [
        (int(request.path.split("/")[2]), int(request.query["show"])) for request in mal.received("stats")
    ]


async def test_it_takes_whoever_is_online_then_tops_up_good_thin_titles(app, mal):
    tally = await crawl(app)
    holders = await CrawlStore(app.db).holders()
    assert [holders[title.anime_id] for title in TITLES] == [70, ENOUGH_LISTS, 4, 0, 0]
    assert tally == CrawlTally(len(mal.requests), stored=74, skipped=0)
    assert stats_asked(mal) == [(GEM, 0), (RARE_GEM, 0)]
    assert (await crawl(app)).stored == 0
    assert (most_times_asked(mal), len(stats_asked(mal))) == (1, 2)


async def test_with_a_client_id_lists_come_from_the_api(tmp_path, mal):
    async with open_app(make_settings(tmp_path, mal, mal_client_id=CLIENT_ID)) as app:
        assert (await crawl(app)).stored == 40
    assert {request.service for request in mal.received("animelist")} == {"api"}
    assert CLIENT_ID not in repr(mal.received("users.php"))


@pytest.mark.parametrize("budget", [1, 2, 21, 50])
async def test_the_budget_counts_every_request_and_the_next_crawl_carries_on(app, mal, budget):
    mal.fail(Fault.DOWN, after=4, times=1)
    assert (await crawl(app, budget)).requests == len(mal.requests) == budget
    await crawl(app)
    assert (await TrainingListStore(app.db).summary()).lists == 74


async def test_thin_titles_get_their_share_while_newcomers_keep_coming_online(app, mal):
    mal.online = add_people(mal, "e", 400, FAMOUS)
    assert (await crawl(app, 200)).requests == 200
    assert (await CrawlStore(app.db).holders())[GEM] == ENOUGH_LISTS


async def test_a_list_that_the_budget_cuts_short_is_not_stored(app, mal):
    mal.add_list("Long", [(number, 0, Status.COMPLETED) for number in range(1, 700)])
    mal.online = ["Long"]
    assert await crawl(app, 3) == CrawlTally(requests=3, stored=0, skipped=1)


async def test_private_lists_are_passed_over_and_later_stats_pages_are_read(app, mal):
    for number in range(80):
        mal.set_private(f"Strangerb{number}")
    tally = await crawl(app)
    assert (tally.stored, tally.skipped) == (64, 80)
    assert stats_asked(mal) == [(GEM, 0), (GEM, 75), (RARE_GEM, 0)]


async def test_one_broken_list_or_stats_page_stops_nothing(app, mal):
    mal.fail(Fault.HTML_FOR_JSON, match="/strangera7/")
    mal.fail(Fault.CHANGED_LAYOUT, match=f"/anime/{GEM}/")
    assert (await crawl(app)).stored == 39 + 4


@pytest.mark.parametrize(
    ("fault", "error", "wasted"),
    [
        (Fault.NOT_ALLOWED, ThrottledError, 1),
        (Fault.MAINTENANCE, ServiceDownError, 9),
        (Fault.HTML_FOR_JSON, UnreadableReplyError, 9),
    ],
)
async def test_trouble_stops_it_soon_names_nobody_and_loses_nothing(app, mal, clock, fault, error, wasted):
    mal.fail(fault, after=11)
    with pytest.raises(error) as caught:
        await crawl(app)
    assert "stranger" not in str(caught.value).lower()
    assert len(mal.requests) == 11 + wasted
    assert (await TrainingListStore(app.db).summary()).lists == 10
    mal.recover()
    clock.advance(minutes=5)
    assert (await crawl(app)).stored == 74 - 10


async def test_a_list_that_always_fails_is_given_up_after_three_crawls(app, mal):
    mal.fail(Fault.BARE_404, match="/strangera7/")
    for _ in range(4):
        with suppress(ServiceDownError):
            await crawl(app)
    assert len(mal.received("Strangera7/")) == 3


async def test_thin_titles_are_topped_up_while_the_online_page_is_broken(app, mal):
    mal.fail(Fault.CHANGED_LAYOUT, match="users.php")
    await crawl(app)
    assert (await CrawlStore(app.db).holders())[RARE_GEM] == 4


async def test_people_with_the_same_list_all_count(app, mal):
    mal.online = ["Twin1", "Twin2"]
    for name in mal.online:
        mal.add_list(name, [(DUD, 8, Status.COMPLETED)])
    await crawl(app)
    assert (await CrawlStore(app.db).holders())[DUD] == 2


async def test_the_scheduled_crawl_states_the_terms_and_has_one_budget_a_day(
    app, mal, clock, caplog, monkeypatch
):
    monkeypatch.setattr(crawling, "DEFAULT_BUDGET", 10)
    caplog.set_level(logging.DEBUG, "bot")
    caplog.set_level(logging.DEBUG, "scraper")
    await scheduled_crawl(app)
    await scheduled_crawl(app)
    assert len(mal.requests) == 10
    clock.advance(days=1)
    await scheduled_crawl(app)
    assert len(mal.requests) == 20
    assert TERMS in caplog.text
    assert "stranger" not in caplog.text.lower()


async def test_two_crawls_at_once_fetch_nobody_twice(app, mal):
    await asyncio.gather(crawl(app), crawl(app))
    assert most_times_asked(mal) == 1


async def test_after_kill_9_it_carries_on_and_no_name_is_on_disk(app, mal, settings):
    mal.delay = 0.003
    kills = (7, 45, 62)
    for requests in kills:
        # However late the kill lands, the crawl gets no more than two lists further.
        mal.fail(Fault.HANG, match="animelist", after=requests + 1 - len(mal.received("animelist")))
        process = await asyncio.create_subprocess_exec(
            ANIPARTY, "crawl", env=safe_environment(settings.data_dir, mal), stderr=subprocess.DEVNULL
        )
        while len(mal.received("animelist")) < requests and process.returncode is None:  # noqa: ASYNC110
            await asyncio.sleep(0.001)
        process.kill()
        assert await process.wait() == -signal.SIGKILL
        mal.recover()
        assert integrity(settings.database_path) == "ok"
    await crawl(app)
    assert (await CrawlStore(app.db).holders())[GEM] == ENOUGH_LISTS
    assert (await TrainingListStore(app.db).summary()).lists >= 74 - len(kills)
    assert most_times_asked(mal) == 1
    for path in settings.data_dir.glob("aniparty.db*"):
        assert b"stranger" not in path.read_bytes().lower()


@needs_real_data
async def test_two_thousand_real_lists_keep_to_the_rate_raise_thin_titles_and_feed_a_retrain(tmp_path):
    # The stand-in's stats pages show its own people, who have seen nothing later. Few titles train quickly.
    catalog = read_catalog(SHARED / "data" / "catalog.parquet")[::6]
    titles = [title for title in catalog if (title.year or 0) < 2019]
    real = [each.anime_list for each in read_lists(SHARED / "data" / "train-2018.parquet")[:3000]]
    lists = {f"person{number}": anime_list for number, anime_list in enumerate(real)}
    rate = 2000
    with MalStandin(titles, (), lists) as mal:
        mal.online = list(lists)[:1900]
        async with open_app(make_settings(tmp_path, mal, mal_rate=rate, mal_client_id=CLIENT_ID)) as app:
            store = CrawlStore(app.db)
            await crawl(app)
            before = await store.holders()
            await app.catalog.merge(titles, Source.TABLE)
            good = [anime_id for anime_id, _ in await store.titles_to_top_up(app.clock().date())]
            mal.requests.clear()
            await crawl(app, 200)
            after = await store.holders()
            thin = [anime_id for anime_id in good if before[anime_id] < ENOUGH_LISTS]
            assert sum(after[anime_id] >= ENOUGH_LISTS for anime_id in thin) > 10
            assert (await TrainingListStore(app.db).summary()).lists >= 2000
            for service in ("site", "api"):
                times = [request.at for request in mal.requests if request.service == service]
                assert len(times) - 1 <= (times[-1] - times[0]) * rate / 4
            assert most_times_asked(mal) == 1
            assert (await retrain(app, lambda _: None)).held_back > 0
