"""Every parser, with a good input for a fuzzer to start from."""

import gzip
import json

from data.lists import AnimeList, Status
from data.seasons import Season
from data.titles import Relation, Title
from scraper import replies
from scraper.accounts import parse_account
from scraper.exports import read_export
from scraper.parsers import api_titles, lists, people_pages
from scraper.parsers.season_page import parse_season_page
from scraper.parsers.title_page import parse_title_page
from tests.standins import mal_json, mal_pages

SEASON = Season(2018, "spring")
SHOW = Title(
    7, "Show", type="TV", episodes=12, duration_min=24, season="spring", year=2018, start_date="2018-04-07",
    genres=("Comedy",), themes=("School",), studios=("One",), source="Manga", score=7.5, members=900,
    image_url="https://cdn.myanimelist.net/7.jpg", synopsis="A story.", synonyms=("S",),
)  # fmt: skip
RELATIONS = [Relation(7, 6, "prequel"), Relation(7, 8, "summary")]
ENTRIES = [(7, 8, Status.COMPLETED), (9, 0, Status.PLAN_TO_WATCH)]
NODE = mal_json.api_node(SHOW, mal_json.field_names(api_titles.LISTING_FIELDS))
EXPORT = mal_pages.export_xml(AnimeList.of(ENTRIES))


def check_everywhere(body):
    for check in (replies.check_api, replies.check_site_list, replies.check_anilist):
        check(replies.Reply(200 if len(body) % 2 else 403, body))


def as_list(parse):
    return lambda body: AnimeList.of(parse(body).entries)


JSON_PARSERS = {
    "api list": (
        as_list(lists.parse_api_list),
        {
            "data": [mal_json.api_list_row(SHOW, 8, Status.COMPLETED, {"list_status"})],
            "paging": {"next": "x"},
        },
    ),
    "site list": (as_list(lists.parse_site_list), [mal_json.site_list_row(SHOW, 8, Status.COMPLETED)]),
    "anilist": (as_list(lists.parse_anilist), mal_json.anilist_collection(ENTRIES, lists.ANILIST_QUERY)),
    "api titles": (api_titles.parse_api_titles, {"data": [{"node": NODE}], "paging": {}}),
    "api details": (
        lambda body: api_titles.parse_api_details(body, 7),
        NODE | {"related_anime": [mal_json.api_relation(RELATIONS[0], SHOW)]},
    ),
    "error": (check_everywhere, {"error": "x", "message": "y", "errors": [{"message": "z"}]}),
}
_PAGE_PARSERS = {
    "season": (lambda body: parse_season_page(body, SEASON), mal_pages.season_page(SEASON, [SHOW], [])),
    "title": (lambda body: parse_title_page(body, 7), mal_pages.title_page(SHOW, RELATIONS)),
    "users": (people_pages.parse_recent_users, mal_pages.users_page(["ann", "bob"])),
    "stats": (people_pages.parse_stats_page, mal_pages.stats_page([("ann", 8, Status.COMPLETED)], None)),
    "account": (lambda text: parse_account(text.decode(errors="surrogateescape")), "anilist.co/user/Ann/"),
}
PARSERS = (
    {name: (parse, json.dumps(value).encode()) for name, (parse, value) in JSON_PARSERS.items()}
    | {name: (parse, text.encode()) for name, (parse, text) in _PAGE_PARSERS.items()}
    | {"export": (read_export, EXPORT), "gzipped export": (read_export, gzip.compress(EXPORT, mtime=0))}
)
