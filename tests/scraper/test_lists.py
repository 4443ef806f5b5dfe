import asyncio
import json
import logging
import pickle
import random
from dataclasses import replace

import pytest

from data.errors import InputError
from data.limits import MAX_LIST_ENTRIES, MAX_REPLY_BYTES
from data.lists import AnimeList, Status
from data.titles import Title
from scraper import errors
from scraper.accounts import parse_account
from scraper.exports import read_export
from scraper.http import HttpClient
from scraper.lists import ListService
from tests.standins.mal import CLIENT_ID, Fault, MalStandin
from tests.standins.mal_pages import export_xml
from tests.support.waiting import eventually

ANN = parse_account("Ann")
SOURCES = {"site": (None, ANN), "api": (CLIENT_ID, ANN), "anilist": (CLIENT_ID, parse_account("anilist:Ann"))}


def made_up(length):
    chance = random.Random(length)
    ids = range(1, length + 1)
    return AnimeList.of((anime_id, chance.randint(0, 10), chance.choice(list(Status))) for anime_id in ids)


@pytest.fixture(params=SOURCES)
def source(request):
    return request.param


@pytest.fixture
async def get(source, open_lists):
    client_id, account = SOURCES[source]
    lists = await open_lists(client_id=client_id)
    return lambda: lists.get(account)


@pytest.fixture
def short_pauses(monkeypatch):
    monkeypatch.setattr("scraper.limiter.PAUSES", (0.01, 40))


@pytest.fixture
def stopped_limiter(monkeypatch):
    """No time passes for it, so a pause does not shrink and a spent burst does not come back."""
    monkeypatch.setattr("scraper.limiter._now", lambda: 0.0)


@pytest.mark.parametrize("length", [1, 300, 1000, 3001])
async def test_every_source_gives_the_same_list(mal, get, length):
    mal.add_titles([Title(1, "86", genres=("Ecchi",))])
    mal.add_list("ann", made_up(length))
    fetched = (await get()).anime_list
    assert fetched.entries() == made_up(length).entries() == read_export(export_xml(fetched)).entries()


async def test_the_longest_list_is_read_and_one_more_entry_is_refused(mal, source, get, clock):
    longest = 10_999 if source == "anilist" else MAX_LIST_ENTRIES
    mal.add_list("ann", made_up(longest))
    assert len((await get()).anime_list) == longest
    mal.add_list("ann", made_up(longest + 1))
    clock.advance(hours=1)
    with pytest.raises(errors.ListTooLongError, match="Ann"):
        await get()


async def test_private_unknown_and_empty_are_told_apart_where_the_source_allows(mal, source, get):
    async def failure():
        with pytest.raises(InputError, match="Ann") as caught:
            await get()
        return type(caught.value)

    unknown = await failure()
    mal.add_list("ann", made_up(3), private=True)
    private = await failure()
    mal.add_list("ann", [])
    assert await failure() is errors.EmptyListError
    told_apart = (errors.UnknownUserError, errors.ListPrivateError)
    assert (unknown, private) == ((errors.PrivateOrUnknownError,) * 2 if source == "site" else told_apart)
    assert len(mal.requests) == 3


@pytest.mark.parametrize("fault", Fault)
@pytest.mark.usefixtures("short_pauses")
async def test_each_fault_gets_a_true_message_and_the_next_try_works(
    mal, source, get, clock, fault, monkeypatch
):
    at_mal = [Fault.REDIRECT, Fault.FORBIDDEN, Fault.BARE_403, Fault.NOT_ALLOWED]
    throttling = [Fault.TOO_MANY] + at_mal * (source != "anilist")
    mal.add_list("ann", made_up(5))
    mal.fail(fault)
    with monkeypatch.context() as patch:
        patch.setattr("scraper.http.REPLY_SECONDS", 0.05 if fault is Fault.HANG else 15)
        with pytest.raises(
            errors.ServiceError, match=r"Ann's list: (MyAnimeList|AniList) .*try again"
        ) as caught:
            await get()
    assert isinstance(caught.value, errors.ThrottledError) == (fault in throttling)
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    # aiohttp repeats a GET once by itself when the connection drops.
    assert len(mal.requests) <= (6 if fault is Fault.DISCONNECT else 3)
    assert not mal.received("error.json")
    mal.recover()
    clock.advance(minutes=1)
    assert len((await get()).anime_list) == 5


@pytest.mark.parametrize(
    "fault", [Fault.DOWN, Fault.CUT_SHORT, Fault.HTML_FOR_JSON, Fault.TOO_MANY, Fault.BARE_403]
)
@pytest.mark.usefixtures("short_pauses")
async def test_one_bad_reply_is_retried(mal, get, fault):
    mal.add_list("ann", made_up(5))
    mal.fail(fault, times=1)
    assert len((await get()).anime_list) == 5


async def test_a_403_for_one_name_is_a_private_list_and_pauses_nobody(mal, open_lists, monkeypatch):
    monkeypatch.setattr("scraper.limiter.PAUSES", (60,))
    mal.add_list("bob", made_up(5))
    mal.fail(Fault.BARE_403, match="/ann/")
    lists = await open_lists()
    with pytest.raises(errors.PrivateOrUnknownError, match="make it public"):
        await lists.get(ANN)
    assert len((await lists.get(parse_account("bob"))).anime_list) == 5


async def test_a_slow_reply_is_read_until_its_time_is_up(mal, get, monkeypatch):
    mal.add_list("ann", made_up(5))
    mal.delay = 0.2
    monkeypatch.setattr("scraper.http.REPLY_SECONDS", 0.1)
    with pytest.raises(errors.ServiceDownError, match="too slow"):
        await get()
    monkeypatch.setattr("scraper.http.REPLY_SECONDS", 2)
    assert len((await get()).anime_list) == 5


@pytest.mark.usefixtures("stopped_limiter")
async def test_retry_after_is_obeyed(mal, get):
    mal.fail(Fault.TOO_MANY, retry_after=60)
    for _ in range(2):
        with pytest.raises(errors.ThrottledError, match="in 60 seconds"):
            await get()
    assert len(mal.requests) == 1


@pytest.mark.parametrize("client_id", [None, CLIENT_ID])
async def test_a_list_that_fails_half_way_is_not_used(mal, open_lists, client_id):
    mal.add_list("ann", made_up(1500))
    mal.fail(Fault.DOWN, after=1)
    with pytest.raises(errors.ServiceDownError):
        await (await open_lists(client_id=client_id)).get(ANN)


async def test_pages_that_repeat_for_ever_are_given_up(mal, open_lists):
    rows = [{"anime_id": number, "status": 2, "score": 0} for number in range(1, 301)]
    mal.replies["/animelist/Ann/load.json"] = json.dumps(rows).encode()
    with pytest.raises(errors.UnreadableReplyError):
        await (await open_lists()).get(ANN)
    assert len(mal.requests) == 2


async def test_a_reply_of_exactly_the_limit_is_read(mal, open_lists):
    mal.replies["/animelist/Ann/load.json"] = b'[{"anime_id":1,"status":2,"score":0}]'.ljust(MAX_REPLY_BYTES)
    assert len((await (await open_lists()).get(ANN)).anime_list) == 1


async def test_the_client_id_goes_to_the_api_alone(mal, open_lists, caplog):
    caplog.set_level(logging.DEBUG)
    mal.add_list("ann", made_up(1001))
    mal.fail(Fault.DOWN, times=1)
    lists = await open_lists(client_id=CLIENT_ID)
    with MalStandin() as elsewhere:
        mal.paging_origin = elsewhere.site_url
        assert len((await lists.get(ANN)).anime_list) == 1001
        await lists.get(parse_account("anilist:ann"))
    assert elsewhere.requests == []
    assert {request.service for request in mal.requests if CLIENT_ID in repr(request)} == {"api"}
    assert CLIENT_ID not in caplog.text + repr(mal.sources(client_id=CLIENT_ID))


async def test_a_wrong_client_id_is_named_but_not_shown(open_lists):
    with pytest.raises(errors.BadClientIdError, match="MAL_CLIENT_ID") as caught:
        await (await open_lists(client_id="mistyped")).get(ANN)
    assert "mistyped" not in str(caught.value)


@pytest.mark.usefixtures("quick_retries")
async def test_a_host_that_is_not_listening_is_down():
    with MalStandin() as gone:
        sources = gone.sources()
    async with HttpClient(sources) as http:
        with pytest.raises(errors.ServiceDownError, match="cannot be reached"):
            await ListService(http).get(ANN)


@pytest.mark.usefixtures("stopped_limiter")
async def test_five_lists_are_asked_for_before_any_arrives_at_the_default_rate(mal, open_lists):
    names = [f"member{number}" for number in range(5)]
    for name in names:
        mal.add_list(name, made_up(700))
    lists = await open_lists(rate=2)
    with mal.holding("offset=300"):
        with mal.holding("offset=0"):
            fetching = asyncio.gather(*(lists.get(parse_account(name), "one asker") for name in names))
            await eventually(lambda: len(mal.requests) >= 5)
        await eventually(lambda: len(mal.requests) >= 10)
    await asyncio.wait_for(fetching, 60)
    assert [request.query["offset"] for request in mal.requests] == ["0"] * 5 + ["300"] * 5 + ["600"] * 5


async def test_many_commands_share_one_fetch_which_outlives_those_who_give_up(mal, open_lists):
    mal.add_list("ann", made_up(5))
    mal.delay = 0.1
    lists = await open_lists()
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(lists.get(ANN), 0.01)
    fetched = await asyncio.gather(*(lists.get(parse_account(name), name) for name in ("ann", "ANN", "Ann")))
    assert [len(each.anime_list) for each in fetched] == [5] * 3
    assert len(mal.requests) == 1


async def test_a_copy_is_fresh_for_ten_minutes(mal, get, clock):
    mal.add_list("ann", made_up(5))
    first = await get()
    mal.add_list("ann", made_up(6))
    clock.advance(minutes=9, seconds=59)
    assert await get() is first
    clock.advance(seconds=1)
    assert len((await get()).anime_list) == 6


async def test_a_copy_stands_in_for_a_day_while_the_service_is_down(mal, get, clock):
    mal.add_list("ann", made_up(5))
    first = await get()
    mal.fail(Fault.DOWN)
    clock.advance(hours=23, minutes=59, seconds=59)
    assert await get() == replace(first, stale=True)
    clock.advance(seconds=2)
    with pytest.raises(errors.ServiceDownError):
        await get()


async def test_a_list_that_turned_private_never_stands_in(mal, get, clock):
    mal.add_list("ann", made_up(5))
    await get()
    mal.set_private("ann")
    clock.advance(minutes=11)
    with pytest.raises(errors.ListUnavailableError):
        await get()
    mal.fail(Fault.DOWN)
    with pytest.raises(errors.ServiceDownError):
        await get()


async def test_a_full_cache_drops_the_list_used_longest_ago(mal, open_lists, monkeypatch):
    monkeypatch.setattr("scraper.lists.LIST_CACHE_BYTES", 25_000)
    lists = await open_lists(client_id=CLIENT_ID)
    for name in ("aa", "bb", "aa", "cc", "aa", "bb"):
        mal.add_list(name, made_up(1000))
        await lists.get(parse_account(name))
    assert [request.path.split("/")[3] for request in mal.requests] == ["aa", "bb", "cc", "bb"]


async def test_forgetting_drops_the_copy_and_one_that_is_on_its_way(mal, open_lists):
    mal.add_list("ann", made_up(5))
    lists = await open_lists()
    await lists.get(ANN)
    lists.forget(ANN)
    second = asyncio.create_task(lists.get(ANN))
    await asyncio.sleep(0)
    lists.forget(ANN)
    await second
    await lists.get(ANN)
    await lists.get(ANN)
    assert len(mal.requests) == 3
