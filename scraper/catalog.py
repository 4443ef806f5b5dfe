"""Titles from MAL: by the API when there is a client id, and from the website otherwise."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any, Protocol, TypeVar

from data.seasons import Season
from data.titles import Relation, Title
from scraper.errors import NotFoundError, UnreadableReplyError
from scraper.http import HttpClient, Request
from scraper.limiter import Errand, Priority
from scraper.parsers.api_titles import (
    DETAIL_FIELDS,
    LISTING_FIELDS,
    TitlePage,
    parse_api_details,
    parse_api_titles,
)
from scraper.parsers.season_page import parse_season_page
from scraper.parsers.title_page import parse_title_page

T = TypeVar("T")

PAGE_SIZE = 500
MAX_SEASON_PAGES = 40


class Offload(Protocol):
    """Runs a function somewhere that does not hold up the event loop."""

    def __call__(self, function: Callable[..., T], /, *args: Any) -> Awaitable[T]: ...  # noqa: ANN401


class MalCatalog:
    """Each call gives a whole result or raises. NotFoundError means that MAL has no such season or title."""

    def __init__(self, http: HttpClient, offload: Offload = asyncio.to_thread) -> None:
        self._http = http
        self._offload = offload

    @property
    def uses_api(self) -> bool:
        return self._http.has_client_id

    async def season(self, season: Season, priority: Priority = Priority.BACKGROUND) -> list[Title]:
        path = f"anime/season/{season.year}/{season.name}"
        if not self.uses_api:
            return await self._fetch(self._http.site(path), priority, parse_season_page, season)
        titles: dict[int, Title] = {}
        offset = 0
        for _ in range(MAX_SEASON_PAGES):
            try:
                page = await self._listing(path, priority, offset=offset)
            except NotFoundError:
                if not titles:
                    raise
                page = TitlePage([], has_more=False)
            known = len(titles)
            titles |= {title.anime_id: title for title in page.titles}
            if not page.has_more or len(titles) == known:
                return list(titles.values())
            offset += len(page.titles)
        raise UnreadableReplyError(f"MyAnimeList's pages of {season.label} have no end; try again later.")

    async def ranking(self, page: int, priority: Priority = Priority.BACKGROUND) -> TitlePage:
        """Titles with the most members first; pages count from 0. Only the API offers this."""
        return await self._listing(
            "anime/ranking", priority, ranking_type="bypopularity", offset=page * PAGE_SIZE
        )

    async def details(
        self, anime_id: int, priority: Priority = Priority.BACKGROUND
    ) -> tuple[Title, list[Relation]]:
        path = f"anime/{anime_id}"
        if not self.uses_api:
            return await self._fetch(self._http.site(path), priority, parse_title_page, anime_id)
        request = self._http.api(path, fields=DETAIL_FIELDS)
        return await self._http.fetch(
            request, lambda body: asyncio.to_thread(parse_api_details, body, anime_id), Errand(priority, self)
        )

    async def check_client_id(self) -> None:
        """Raise BadClientIdError if MAL refuses it."""
        request = self._http.api("anime/ranking", ranking_type="all", limit=1)
        await self._fetch(request, Priority.WAITING, parse_api_titles)

    async def _listing(self, path: str, priority: Priority, **query: str | int) -> TitlePage:
        request = self._http.api(path, fields=LISTING_FIELDS, nsfw="true", limit=PAGE_SIZE, **query)
        return await self._fetch(request, priority, parse_api_titles)

    async def _fetch(self, request: Request, priority: Priority, parse: Callable[..., T], *args: object) -> T:
        errand = Errand(priority, asker=self)
        return await self._http.fetch(request, lambda body: self._offload(parse, body, *args), errand)
