import json

import pytest

from data.lists import AnimeList, Status
from data.seasons import Season
from data.titles import Relation, Title
from scraper.errors import UnreadableReplyError
from scraper.parsers.api_titles import parse_api_details
from scraper.parsers.lists import parse_anilist, parse_api_list, parse_site_list
from scraper.parsers.season_page import parse_season_page
from scraper.parsers.title_page import parse_title_page
from tests.standins import mal_pages

SPRING = Season(2018, "spring")
SHOW = Title(7, "Show", type="TV", start_date="2018-04-07")


def anilist(*rows):
    entries = [
        {"media": {"idMal": mal_id}, "score": score, "status": status} for mal_id, score, status in rows
    ]
    body = json.dumps({"data": {"MediaListCollection": {"lists": [{"entries": entries}]}}})
    return AnimeList.of(parse_anilist(body.encode()).entries).entries()


def test_anilist_scores_statuses_and_titles_that_mal_lacks():
    assert anilist((1, 75, "REPEATING"), (2, 3, "PAUSED"), (3, None, "NEW"), (None, 90, "CURRENT")) == [
        (1, 7.5, Status.COMPLETED),
        (2, 1, Status.ON_HOLD),
        (3, 0, Status.WATCHING),
    ]


def test_a_title_that_anilist_splits_is_seen_if_any_part_is():
    assert anilist((1, 80, "COMPLETED"), (1, 0, "PLANNING")) == [(1, 8, Status.COMPLETED)]


def test_an_unknown_status_counts_as_seen():
    from_api = parse_api_list(b'{"data":[{"node":{"id":1},"list_status":{"status":"new"}}]}')
    from_site = parse_site_list(b'[{"anime_id":1,"status":5,"score":0}]')
    assert from_api.entries == from_site.entries == [(1, 0, Status.WATCHING)]


@pytest.mark.parametrize(
    "body", [b"{}", b'{"data":[{"node":{"id":1}}]}', b'{"data":[],"paging":{"next":"x"}}']
)
def test_an_incomplete_page_of_a_list_is_refused(body):
    with pytest.raises(UnreadableReplyError):
        parse_api_list(body)


def test_details_of_another_title_are_refused():
    with pytest.raises(UnreadableReplyError):
        parse_api_details(b'{"id":2,"title":"Other"}', 1)


@pytest.mark.parametrize("renamed", ["seasonal-anime-list ", " seasonal-anime ", "h2_anime_title"])
def test_a_season_page_with_one_part_renamed_is_refused(renamed):
    page = mal_pages.season_page(SPRING, [SHOW], [])
    with pytest.raises(UnreadableReplyError):
        parse_season_page(page.replace(renamed, " other ").encode(), SPRING)


@pytest.mark.parametrize(
    ("start", "season"),
    [
        ("2018-03-20", "spring"),
        ("2018-03-19", "winter"),
        ("2018", "spring"),
        ("2018-07", "summer"),
        ("2017", None),
    ],
)
def test_which_season_a_card_belongs_to(start, season):
    page = mal_pages.season_page(SPRING, [Title(7, "Show", type="ONA", start_date=start)], [])
    assert parse_season_page(page.encode(), SPRING)[0].season == season


def test_relations_in_an_unknown_layout_are_never_taken_for_none():
    page = mal_pages.title_page(SHOW, [Relation(7, 6, "prequel")])
    assert not parse_title_page(page.replace("related-entries", "other").encode(), 7)[0].relations_known
    with pytest.raises(UnreadableReplyError):
        parse_title_page(page.replace("entries-tile", "other").encode(), 7)
