"""Strangers and their lists, for the crawler."""

from data.lists import AnimeList
from scraper.accounts import Account
from scraper.catalog import Offload
from scraper.errors import NotFoundError, PageMissingError
from scraper.fetching import fetch_list
from scraper.http import HttpClient
from scraper.limiter import Errand, Priority
from scraper.parsers.people_pages import StatsPage, parse_recent_users, parse_stats_page


class MalPeople:
    """Background requests that share one budget, past which they raise BudgetSpentError. Nothing is cached.

    Only the website names people, so a client id helps with their lists alone.
    """

    def __init__(self, http: HttpClient, offload: Offload, budget: int) -> None:
        self._http = http
        self._offload = offload
        self._errand = Errand(Priority.BACKGROUND, budget=budget)

    @property
    def requests_sent(self) -> int:
        return self._errand.sent

    async def recently_online(self) -> list[Account]:
        request = self._http.site("users.php")
        try:
            return await self._http.fetch(
                request, lambda body: self._offload(parse_recent_users, body), self._errand
            )
        except NotFoundError:
            raise PageMissingError("MyAnimeList has no page of people online; try again later.") from None

    async def viewers(self, anime_id: int, offset: int) -> StatsPage:
        # MAL needs the middle part of the path, and ignores what it says.
        request = self._http.site(f"anime/{anime_id}/_/stats", show=offset)
        return await self._http.fetch(
            request, lambda body: self._offload(parse_stats_page, body), self._errand
        )

    async def anime_list(self, account: Account) -> AnimeList:
        return await fetch_list(self._http, account, self._errand)
