"""Fetching one account's list, whole or not at all."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from data.limits import MAX_LIST_ENTRIES
from data.lists import AnimeList, Entry
from scraper.accounts import Account, Site
from scraper.errors import (
    EmptyListError,
    ListPrivateError,
    ListTooLongError,
    NotFoundError,
    PrivateOrUnknownError,
    UnexplainedRefusalError,
    UnknownUserError,
    UnreadableReplyError,
)
from scraper.http import HttpClient
from scraper.limiter import Errand, Priority
from scraper.parsers.lists import ANILIST_QUERY, ListPage, parse_anilist, parse_api_list, parse_site_list
from scraper.replies import check_not_throttled, check_site_list

T = TypeVar("T")

API_PAGE_SIZE = 1000
MAX_PAGES = 400  # room for the longest list even at the API's default of 100 a page
ANILIST_MAX_ENTRIES = 11_000  # AniList silently leaves out the rest
_NOBODY = "_"  # too short to be anyone's name


async def fetch_list(http: HttpClient, account: Account, errand: Errand) -> AnimeList:
    """A ServiceError never names the account, so the crawler can log it."""
    name, site = account.name, account.site.label
    make_public = "make it public" + (" or import an export of it" if account.site is Site.MAL else "")
    try:
        entries = await (_mal_entries if account.site is Site.MAL else _anilist_entries)(http, name, errand)
    except ListPrivateError:
        raise ListPrivateError(f"{name}'s list on {site} is private; they can {make_public}.") from None
    except NotFoundError:
        raise UnknownUserError(f"No user named {name} was found on {site}; check the spelling.") from None
    except PrivateOrUnknownError:
        raise PrivateOrUnknownError(
            f"Either {name} was not found on {site} or their list is private; check the spelling, "
            f"or ask them to {make_public}."
        ) from None
    if not entries:
        raise EmptyListError(f"{name}'s list on {site} is empty; they can add a few titles they have seen.")
    return AnimeList.of(entries)


async def _mal_entries(http: HttpClient, name: str, errand: Errand) -> list[Entry]:
    fetch_page = _api_page if http.has_client_id else _site_page
    entries: dict[int, Entry] = {}
    offset = 0
    for _ in range(MAX_PAGES):
        page = await fetch_page(http, name, offset, errand)
        known = len(entries)
        entries.update((entry[0], entry) for entry in page.entries)
        if len(entries) > MAX_LIST_ENTRIES:
            raise ListTooLongError(
                f"{name}'s list is too long (over {MAX_LIST_ENTRIES:,} entries); leave them out of the group."
            )
        if not page.has_more:
            return list(entries.values())
        if len(entries) == known:
            break
        offset += len(page.entries)
    raise UnreadableReplyError("MyAnimeList's pages of a list have no end; try again later.")


async def _api_page(http: HttpClient, name: str, offset: int, errand: Errand) -> ListPage:
    path = f"users/{name}/animelist"
    request = http.api(path, fields="list_status", nsfw="true", limit=API_PAGE_SIZE, offset=offset)
    return await http.fetch(request, _at_once(parse_api_list), errand)


async def _site_page(http: HttpClient, name: str, offset: int, errand: Errand) -> ListPage:
    request = http.site(f"animelist/{name}/load.json", check_site_list, status=7, offset=offset)
    try:
        return await http.fetch(request, _at_once(parse_site_list), errand)
    except UnexplainedRefusalError:
        # A block refuses every name, and a private list only its own.
        probe = http.site(f"animelist/{_NOBODY}/load.json", check_not_throttled, status=7, offset=0)
        await http.fetch(probe, _at_once(len), errand)
        if errand.priority is Priority.BACKGROUND:
            raise
    # A block may just have ended, and nobody should be told that a public list is private.
    return await http.fetch(request, _at_once(parse_site_list), errand)


async def _anilist_entries(http: HttpClient, name: str, errand: Errand) -> list[Entry]:
    request = http.anilist(ANILIST_QUERY, userName=name)
    # The whole list comes in one reply, which can take too long to read between two turns of the loop.
    collection = await http.fetch(request, lambda body: asyncio.to_thread(parse_anilist, body), errand)
    if collection.size == ANILIST_MAX_ENTRIES or collection.size > MAX_LIST_ENTRIES:
        raise ListTooLongError(
            f"{name}'s list is too long for AniList to give whole ({ANILIST_MAX_ENTRIES:,} entries at most); "
            "they can import an export in MyAnimeList's format."
        )
    return collection.entries


def _at_once(parse: Callable[[bytes], T]) -> Callable[[bytes], Awaitable[T]]:
    """A page of a list takes about a millisecond, which is less than handing it to a thread."""

    async def parse_here(body: bytes) -> T:
        return parse(body)

    return parse_here
