"""Anime lists as MAL's API, MAL's load.json and AniList give them."""

from typing import Annotated, NamedTuple

import msgspec

from data.lists import Entry, Status
from scraper.errors import UnreadableReplyError
from scraper.parsers.decoding import AnimeId, Count, Score, decode

SITE_PAGE_SIZE = 300
ANILIST_QUERY = """
query ($userName: String) {
  MediaListCollection(userName: $userName, type: ANIME) {
    lists { status entries { status score(format: POINT_100) media { id idMal } } }
  }
}
"""

# A status that we do not know counts as seen, so that the title is not offered.
_UNKNOWN_STATUS = Status.WATCHING
_API_STATUSES = {status.name.lower(): status for status in Status}
_SITE_STATUSES = {status.value: status for status in Status}
_ANILIST_STATUSES = {
    "CURRENT": Status.WATCHING,
    "COMPLETED": Status.COMPLETED,
    "REPEATING": Status.COMPLETED,
    "PAUSED": Status.ON_HOLD,
    "DROPPED": Status.DROPPED,
    "PLANNING": Status.PLAN_TO_WATCH,
}


class ListPage(NamedTuple):
    """Part of a list."""

    entries: list[Entry]
    has_more: bool


class AniListCollection(NamedTuple):
    """A whole list."""

    entries: list[Entry]
    size: int  # titles on AniList, whether or not MAL has them


class Paging(msgspec.Struct):
    """Only the presence of the link is used: requests are always built from the configured address."""

    next: str | None = None


class _Node(msgspec.Struct, gc=False):
    id: AnimeId


class _ListStatus(msgspec.Struct, gc=False):
    status: str = ""
    score: Score = 0


class _ApiRow(msgspec.Struct, gc=False):
    node: _Node
    list_status: _ListStatus


class _ApiPage(msgspec.Struct):
    data: list[_ApiRow]
    paging: Paging = msgspec.field(default_factory=Paging)


class _SiteRow(msgspec.Struct, gc=False):
    anime_id: AnimeId
    status: int
    score: Score


class _Media(msgspec.Struct, gc=False, rename="camel"):
    id_mal: Count | None
    id: int | None = None


class _AniListEntry(msgspec.Struct, gc=False):
    media: _Media | None
    status: str | None = None
    score: Annotated[float, msgspec.Meta(ge=0, le=100)] | None = None


class _AniListGroup(msgspec.Struct):
    entries: list[_AniListEntry]
    status: str | None = None


class _Collection(msgspec.Struct):
    lists: list[_AniListGroup]


class _AniListData(msgspec.Struct, rename="pascal"):
    media_list_collection: _Collection


class _AniListReply(msgspec.Struct):
    data: _AniListData


def parse_api_list(body: bytes) -> ListPage:
    page = decode(body, _ApiPage)
    entries = [
        (row.node.id, row.list_status.score, _API_STATUSES.get(row.list_status.status, _UNKNOWN_STATUS))
        for row in page.data
    ]
    if page.paging.next and not entries:
        raise UnreadableReplyError
    return ListPage(entries, bool(page.paging.next))


def parse_site_list(body: bytes) -> ListPage:
    rows = decode(body, list[_SiteRow])
    entries = [(row.anime_id, row.score, _SITE_STATUSES.get(row.status, _UNKNOWN_STATUS)) for row in rows]
    return ListPage(entries, len(rows) >= SITE_PAGE_SIZE)


def parse_anilist(body: bytes) -> AniListCollection:
    groups = decode(body, _AniListReply).data.media_list_collection.lists
    entries: list[Entry] = []
    titles = set()
    rows = ((row, group.status) for group in groups for row in group.entries)
    for row, group_status in rows:
        if row.media is None:
            continue
        titles.add((row.media.id, row.media.id_mal))
        if row.media.id_mal:
            score = max(1.0, row.score / 10) if row.score else 0.0
            status = _ANILIST_STATUSES.get(row.status or group_status or "", _UNKNOWN_STATUS)
            entries.append((row.media.id_mal, score, status))
    # AniList splits some MAL titles in parts. The later entry counts, and a seen part beats a planned one.
    entries.sort(key=lambda entry: entry[2] is not Status.PLAN_TO_WATCH)
    return AniListCollection(entries, len(titles))
