import json
from dataclasses import replace

import pytest

from data.seasons import Season
from data.titles import Relation, Title
from scraper.catalog import MalCatalog
from scraper.errors import NotFoundError, ServiceDownError, ThrottledError, UnreadableReplyError
from tests.standins.mal import CLIENT_ID, Fault

SPRING = Season(2018, "spring")
SHOW = Title(
    7,
    '<b>"Tea" & Kettles</b>',
    title_english="Tea and Kettles",
    title_japanese="お茶",
    synonyms=("TK", "Kettles"),
    type="TV",
    episodes=12,
    duration_min=84.0,
    status="Finished Airing",
    season="spring",
    year=2018,
    start_date="2018-03-29",
    end_date="2018-06",
    genres=("Comedy", "Ecchi"),
    themes=("Idols (Female)", "School"),
    demographics=("Seinen",),
    studios=("One", "Two"),
    source="4-koma manga",
    age_rating="R - 17+ (violence & profanity)",
    score=7.5,
    members=1_234_567,
    image_url="https://cdn.myanimelist.net/images/anime/1/7.jpg",
    synopsis="First.\n\nSecond.",
)
BARE = Title(8, "86", type="Movie", season="spring", year=2018)
ADULT = replace(BARE, anime_id=9, nsfw=True)
LONG_RUNNER = Title(3, "Old", type="TV", season="fall", year=1999, start_date="1999-10-20", end_date="2030")
KINDS = (
    "sequel",
    "prequel",
    "parent",
    "alternative",
    "side_story",
    "spin_off",
    "summary",
    "character",
    "other",
)
RELATIONS = [Relation(7, 100 + number, kind) for number, kind in enumerate(KINDS)]


@pytest.fixture(params=[None, CLIENT_ID], ids=["site", "api"])
async def catalog(request, mal, connect):
    mal.add_titles([SHOW, BARE, ADULT, LONG_RUNNER], RELATIONS)
    return MalCatalog(await connect(client_id=request.param))


async def test_a_season_gives_all_that_its_source_says(catalog, mal):
    titles = {title.anime_id: title for title in await catalog.season(SPRING)}
    unsaid = dict.fromkeys(["title_english", "title_japanese", "status", "end_date", "age_rating"])
    assert titles[7] == (SHOW if catalog.uses_api else replace(SHOW, synonyms=(), **unsaid))
    assert (titles[8], titles[9]) == (BARE, ADULT)
    assert (titles[3].year, titles[3].season) == (1999, "fall")
    assert [request.service for request in mal.requests] == ["api" if catalog.uses_api else "site"]


async def test_a_season_with_nothing_in_it_is_empty(catalog):
    assert await catalog.season(Season(1920, "fall")) == []


async def test_details_give_the_whole_title_and_its_relations(catalog):
    title, relations = await catalog.details(7)
    assert title == replace(SHOW, relations_known=True)
    assert relations == RELATIONS
    assert await catalog.details(8) == (replace(BARE, relations_known=True), [])
    assert (await catalog.details(9))[0].is_adult


async def test_an_unknown_title_is_not_found(catalog, mal):
    with pytest.raises(NotFoundError):
        await catalog.details(404)
    assert len(mal.requests) == 1


@pytest.mark.parametrize(
    ("fault", "error"),
    [
        (Fault.CHANGED_LAYOUT, UnreadableReplyError),
        (Fault.HALF_BODY, UnreadableReplyError),
        (Fault.HTML_FOR_JSON, UnreadableReplyError),
        (Fault.MAINTENANCE, ServiceDownError),
        (Fault.BARE_404, ServiceDownError),
        (Fault.FORBIDDEN, ThrottledError),
    ],
)
async def test_a_bad_reply_is_never_an_empty_result(catalog, mal, clock, fault, error):
    mal.fail(fault)
    with pytest.raises(error):
        await catalog.season(SPRING)
    clock.advance(minutes=5)
    with pytest.raises(error):
        await catalog.details(7)


async def test_the_api_gives_every_page_of_a_season_or_none(mal, connect):
    mal.add_titles(replace(BARE, anime_id=number) for number in range(1, 1102))
    catalog = MalCatalog(await connect(client_id=CLIENT_ID))
    assert len(await catalog.season(SPRING)) == 1101
    mal.fail(Fault.DOWN, match="offset=1000")
    with pytest.raises(ServiceDownError):
        await catalog.season(SPRING)


async def test_the_ranking_starts_with_the_largest_audience(mal, connect):
    mal.add_titles(replace(BARE, anime_id=number, members=number) for number in range(1, 502))
    catalog = MalCatalog(await connect(client_id=CLIENT_ID))
    first, second = await catalog.ranking(0), await catalog.ranking(1)
    assert (first.titles[0].anime_id, len(first.titles), first.has_more) == (501, 500, True)
    assert ([title.anime_id for title in second.titles], second.has_more) == ([1], False)


async def test_a_season_ends_where_its_pages_repeat(mal, connect):
    page = {"data": [{"node": {"id": 1, "title": "One"}}], "paging": {"next": "https://elsewhere.invalid"}}
    mal.replies["/v2/anime/season/2018/spring"] = json.dumps(page).encode()
    assert await MalCatalog(await connect(client_id=CLIENT_ID)).season(SPRING) == [Title(1, "One")]
    assert len(mal.requests) == 2
