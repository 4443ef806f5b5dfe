"""The two pages on which the crawler finds people."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from bs4 import Tag

from scraper.accounts import Account, Site, is_name
from scraper.errors import UnreadableReplyError
from scraper.parsers.pages import read_page, text_of

STATS_PAGE_SIZE = 75


class StatsPage(NamedTuple):
    """People who lately updated one title."""

    viewers: list[Account]  # leaves out those who only plan to watch it
    has_more: bool


def parse_recent_users(body: bytes) -> list[Account]:
    if not (accounts := _accounts(read_page(body).select('.picSurround a[href*="/profile/"]'))):
        raise UnreadableReplyError
    return accounts


def parse_stats_page(body: bytes) -> StatsPage:
    table = read_page(body).select_one("table.table-recently-updated")
    if table is None:
        raise UnreadableReplyError
    rows = [row for row in table.find_all("tr") if row.select_one("a.word-break")]
    if not rows and table.find("a"):
        raise UnreadableReplyError
    seen = (row for row in rows if "Plan to Watch" not in map(text_of, row.find_all("td")))
    links = (link for row in seen for link in row.select("a.word-break"))
    return StatsPage(_accounts(links), len(rows) >= STATS_PAGE_SIZE)


def _accounts(links: Iterable[Tag]) -> list[Account]:
    found = (re.search("/profile/([^/?#]+)", str(link.get("href"))) for link in links)
    names = (match[1] for match in found if match and is_name(Site.MAL, match[1]))
    return list(dict.fromkeys(Account(Site.MAL, name) for name in names))
