"""Real replies, parsed to values that were read off them by other means."""

from collections import Counter

import pytest

from data.lists import Status
from data.seasons import Season
from data.titles import Relation
from scraper import errors, replies
from scraper.exports import read_export
from scraper.parsers.api_titles import parse_api_details, parse_api_titles
from scraper.parsers.lists import parse_anilist, parse_api_list, parse_site_list
from scraper.parsers.people_pages import parse_recent_users, parse_stats_page
from scraper.parsers.season_page import parse_season_page
from scraper.parsers.title_page import parse_title_page
from tests.real_data import SHARED, needs_real_data

pytestmark = needs_real_data
SPRING = Season(2018, "spring")


def capture(pattern):
    [path] = (SHARED / "mal" / "captures").glob(pattern)
    return path.read_bytes()


def test_a_whole_season():
    titles = parse_season_page(capture("season/2018-spring*"), SPRING)
    assert Counter(title.type.replace("TV S", "S") for title in titles) == {
        "TV": 86 + 66, "ONA": 73, "OVA": 21, "Movie": 25, "Special": 23,
    }  # fmt: skip
    assert sum(title.nsfw for title in titles) == sum(title.is_adult for title in titles) == 13
    assert sum("Kids" in title.demographics for title in titles) == 62
    assert sum(title.score is None for title in titles) == 76
    in_season = [(title.year, title.season) == (2018, "spring") for title in titles]
    assert in_season[: 86 + 66] == [True] * 86 + [False] * 66
    assert in_season[86 + 66 :].count(False) == 10  # ONAs, OVAs and specials that began earlier
    first = titles[0]
    assert (first.anime_id, first.title) == (36456, "Boku no Hero Academia 3rd Season")
    assert (first.studios, first.source, first.labels) == (
        ("Bones",), "Manga", ("Action", "School", "Super Power", "Shounen"),
    )  # fmt: skip
    assert (first.episodes, first.duration_min, first.score, first.members) == (25, 23, 7.98, 2_349_413)
    assert all(title.image_url and title.start_date for title in titles)
    assert "2018-04" in {title.start_date for title in titles}


def test_a_newer_season_excerpt():
    first, _ = parse_season_page(capture("season/now*"), Season(2026, "summer"))
    assert (first.anime_id, first.episodes, first.members, first.start_date) == (
        59193,
        14,
        280213,
        "2026-07-06",
    )


@pytest.mark.parametrize("pattern", ["season/archive*", "errors/site-404*", "detail/*"])
def test_other_pages_are_no_season(pattern):
    with pytest.raises(errors.UnreadableReplyError):
        parse_season_page(capture(pattern), SPRING)


def test_a_title_page():
    title, relations = parse_title_page(capture("detail/*"), 6)
    assert (title.title, title.title_english, title.title_japanese) == ("Trigun", "Trigun", "トライガン")
    assert (title.type, title.episodes, title.duration_min, title.source) == ("TV", 26, 24, "Manga")
    assert (title.start_date, title.end_date, title.season) == ("1998-04-01", "1998-09-30", "spring")
    assert title.labels == ("Action", "Adventure", "Sci-Fi", "Adult Cast", "Shounen")
    assert (title.score, title.members, title.age_rating) == (8.22, 822_213, "PG-13 - Teens 13 or older")
    assert (title.studios, title.status) == (("Madhouse",), "Finished Airing")
    assert title.image_url.endswith("120002.jpg")
    assert title.synopsis.count("\n\n") == 2
    assert relations == [Relation(6, 4106, "side_story"), Relation(6, 52093, "alternative")]


def test_pages_of_people():
    stats = capture("stats/*")
    page = parse_stats_page(stats)
    assert (len(page.viewers), page.has_more) == (75 - stats.count(b'ac">Plan to Watch</td>'), True)
    assert list(map(str, parse_recent_users(capture("users/search*")))) == ["user_001", "user_002"]
    assert str(parse_recent_users(capture("users/club*"))[0]) == "-user_001-"


def test_api_titles():
    title, relations = parse_api_details(capture("api_v2/anime-1*"), 1)
    assert (title.themes, title.duration_min, title.relations_known) == (("Adult Cast", "Space"), 24, True)
    assert relations == [Relation(1, 5, "side_story"), Relation(1, 4037, "summary")]
    assert not parse_api_details(capture("api_v2/animeDetails*"), 967)[0].relations_known
    season = parse_api_titles(capture("api_v2/season-2026*"))
    assert [(title.year, title.episodes) for title in season.titles] == [
        (2026, None),
        (1999, None),
        (2026, 13),
    ]
    assert len(parse_api_titles(capture("api_v2/animeRanking*")).titles) == 6


def test_lists():
    assert parse_api_list(capture("api_v2/animelist-yamtrack*")).entries[1] == (
        44511,
        7,
        Status.PLAN_TO_WATCH,
    )
    assert parse_api_list(capture("api_v2/animelist-page2*")).entries[2] == (42897, 0, Status.ON_HOLD)
    assert parse_site_list(capture("load_json/*2026*")).entries[0] == (1, 10, Status.COMPLETED)
    old = capture("load_json/*2021*")
    assert len(parse_site_list(old).entries) == old.count(b'"anime_id"')
    anilist = capture("anilist/*kitsu*").replace(b'"anime"', b'"MediaListCollection"', 1)
    assert (48, 9, Status.COMPLETED) in parse_anilist(anilist).entries


@pytest.mark.parametrize(
    ("pattern", "by_status"),
    [("xml/*2025*", {1: 96, 2: 64, 6: 16}), ("xml/*old*", {1: 12, 2: 73, 4: 3, 6: 21})],
)
def test_exports(pattern, by_status):
    assert Counter(read_export(capture(pattern)).statuses.tolist()) == by_status


@pytest.mark.parametrize(
    ("check", "status", "name", "error"),
    [
        (replies.check_api, 400, "api-400-bad*", errors.BadClientIdError),
        (replies.check_api, 400, "api-400-invalid*", errors.ServiceDownError),
        (replies.check_api, 403, "api-403-private*", errors.ListPrivateError),
        (replies.check_api, 403, "api-403-no*", errors.ThrottledError),
        (replies.check_api, 404, "api-404*", errors.NotFoundError),
        (replies.check_site, 404, "site-404*", errors.NotFoundError),
        (replies.check_site_list, 400, "load_json*", errors.PrivateOrUnknownError),
        (replies.check_site_list, 403, "load_json*", errors.PrivateOrUnknownError),
        (replies.check_anilist, 404, "anilist-404*", errors.ListPrivateError),
        (replies.check_anilist, 200, "anilist-429*", errors.ThrottledError),
    ],
)
def test_errors(check, status, name, error):
    with pytest.raises(error):
        check(replies.Reply(status, capture(f"errors/{name}")))


def test_no_real_page_is_taken_for_a_block_or_an_outage():
    for path in (SHARED / "mal" / "captures").glob("*/*.cap*.html"):
        assert replies.check_site(replies.Reply(200, path.read_bytes())) is None
