"""MAL's website, MAL's API and AniList on three loopback ports.

The servers run on a thread of their own, so plain tests, async tests and subprocesses can all use them.
"""

import asyncio
import itertools
import json
import math
import threading
import time
from collections import defaultdict
from contextlib import contextmanager
from dataclasses import dataclass

from aiohttp import web

from data.lists import AnimeList
from data.seasons import SEASON_NAMES, Season
from data.titles import Title
from scraper.http import Sources
from tests.standins import mal_json, mal_pages
from tests.standins.mal_faults import Fault, html, spoil

__all__ = ["CLIENT_ID", "Fault", "MalStandin"]

CLIENT_ID = "0123456789abcdef0123456789abcdef"


@dataclass(frozen=True)
class Received:
    service: str  # site, api or anilist
    path: str
    query: dict
    headers: dict
    at: float  # time.monotonic()


@dataclass
class Rule:
    fault: Fault
    match: str
    times: float
    after: int
    retry_after: int | None


def api_error(status, error, message=""):
    return web.json_response({"message": message, "error": error}, status=status)


class MalStandin:
    def __init__(self, titles=(), relations=(), lists=None):
        self.titles = {}
        self.relations = defaultdict(list)
        self.requests = []
        self.delay = 0.0  # seconds before every reply
        self.replies = {}  # path -> bytes, served as they are
        self.paging_origin = None  # where the API's paging links point, if not at itself
        self.online = None  # the names that users.php goes round, 20 at a time; by default everyone
        self._lists, self._names, self._private, self._rules = {}, {}, set(), []
        self._rendered = {}
        self._holds = {}  # event -> match
        self._online_position = 0
        self.add_titles(titles, relations)
        for name, anime_list in (lists or {}).items():
            self.add_list(name, anime_list)

    def add_titles(self, titles, relations=()):
        self.titles = self.titles | {title.anime_id: title for title in titles}
        for relation in relations:
            self.relations[relation.anime_id].append(relation)
        self._rendered = {}

    def add_list(self, name, anime_list, *, private=False):
        """Serve an AnimeList, or entries, under this name on both sites."""
        key = name.lower()
        self._lists[key] = anime_list if isinstance(anime_list, AnimeList) else AnimeList.of(anime_list)
        self._names[key] = name
        self.set_private(name, private)
        self._rendered = {}

    def set_private(self, name, private=True):
        (self._private.add if private else self._private.discard)(name.lower())

    def fail(self, fault, *, match="", times=math.inf, after=0, retry_after=None):
        """Spoil requests whose "service /path?query" holds `match`, once `after` of them have passed."""
        self._rules.append(Rule(fault, match.lower(), times, after, retry_after))

    def recover(self):
        self._rules = []

    @contextmanager
    def holding(self, match=""):
        """Requests that match, as in `fail`, are received but not answered until the block ends."""
        released = asyncio.Event()
        self._holds = self._holds | {released: match.lower()}
        try:
            yield
        finally:
            self._holds = {event: held for event, held in self._holds.items() if event is not released}
            self._loop.call_soon_threadsafe(released.set)

    def received(self, part=""):
        return [request for request in self.requests if part.lower() in request.path.lower()]

    def sources(self, *, client_id=None, rate=10_000):
        return Sources(self.site_url, self.api_url, self.anilist_url, rate, client_id)

    def environment(self):
        return {
            "ANIPARTY_MAL_URL": self.site_url,
            "ANIPARTY_MAL_API_URL": self.api_url,
            "ANIPARTY_ANILIST_URL": self.anilist_url,
        }

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        self._runners = []
        asyncio.run_coroutine_threadsafe(self._start(), self._loop).result()
        return self

    def __exit__(self, *exc_info):
        asyncio.run_coroutine_threadsafe(self._stop(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    async def _start(self):
        self.site_url = await self._serve(
            "site",
            web.get("/animelist/{name}/load.json", self._site_list),
            web.get(r"/anime/season/{year:\d+}/{season}", self._site_season),
            web.get(r"/anime/{id:\d+}/{slug}/stats", self._site_stats),
            web.get(r"/anime/{id:\d+}{rest:(/.*)?}", self._site_title),
            web.get("/users.php", self._site_users),
        )
        self.api_url = await self._serve(
            "api",
            web.get("/v2/users/{name}/animelist", self._api_list),
            web.get(r"/v2/anime/season/{year:\d+}/{season}", self._api_season),
            web.get("/v2/anime/ranking", self._api_ranking),
            web.get(r"/v2/anime/{id:\d+}", self._api_title),
        )
        self.api_url += "/v2"
        self.anilist_url = await self._serve("anilist", web.post("/", self._anilist))

    async def _stop(self):
        for runner in self._runners:
            await runner.cleanup()

    async def _serve(self, service, *routes):
        @web.middleware
        async def front(request, handler):
            return await self._handle(service, request, handler)

        app = web.Application(middlewares=[front])
        app.add_routes(routes)
        runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=0.05)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0, backlog=1024).start()
        self._runners.append(runner)
        return f"http://127.0.0.1:{runner.addresses[0][1]}"

    async def _handle(self, service, request, handler):
        seen = Received(service, request.path, dict(request.query), dict(request.headers), time.monotonic())
        line = f"{service} {request.path_qs}".lower()
        holds = [released for released, match in self._holds.items() if match in line]
        self.requests.append(seen)
        if request.path == "/error.json":
            await asyncio.Event().wait()
        rule = self._rule_for(line)
        response = await self._answer(service, request, handler)
        for released in holds:
            await released.wait()
        await asyncio.sleep(seen.at + self.delay - time.monotonic())
        return await spoil(rule.fault, service, request, response, rule.retry_after) if rule else response

    def _rule_for(self, line):
        for rule in self._rules:
            if rule.match in line and rule.times > 0:
                rule.after -= 1
                if rule.after < 0:
                    rule.times -= 1
                    return rule
        return None

    async def _answer(self, service, request, handler):
        if service == "api" and (client_id := request.headers.get("X-MAL-CLIENT-ID")) != CLIENT_ID:
            return (
                api_error(400, "bad_request", "Invalid client id")
                if client_id
                else api_error(403, "forbidden")
            )
        if request.path in self.replies:
            return web.Response(body=self.replies[request.path])
        try:
            return await handler(request)
        except web.HTTPNotFound:
            return api_error(404, "not_found") if service == "api" else html(mal_pages.NOT_FOUND, 404)

    def _json(self, key, build):
        """Lists are asked for again and again in benchmarks, where rendering them would be what is timed."""
        if (body := self._rendered.get(key)) is None:
            if len(self._rendered) > 500:
                self._rendered = {}
            body = self._rendered[key] = json.dumps(build()).encode()
        return web.Response(body=body, content_type="application/json")

    def _title(self, anime_id):
        return self.titles.get(anime_id) or Title(anime_id, f"Title {anime_id}")

    def _asked_title(self, request):
        if (title := self.titles.get(int(request.match_info["id"]))) is None:
            raise web.HTTPNotFound
        return title

    def _asked_season(self, request):
        """The season, its own titles, and the series that are still running from before."""
        if request.match_info["season"] not in SEASON_NAMES:
            raise web.HTTPNotFound
        season = Season(int(request.match_info["year"]), request.match_info["season"])
        first_day = season.first_day.isoformat()
        new, continuing = [], []
        for title in self.titles.values():
            if (title.year, title.season) == (season.year, season.name):
                new.append(title)
            elif title.type == "TV" and (title.start_date or first_day) < first_day < (title.end_date or ""):
                continuing.append(title)
        return season, new, continuing

    async def _site_list(self, request):
        name, offset = request.match_info["name"].lower(), int(request.query.get("offset", 0))
        if name not in self._lists or name in self._private:
            return web.json_response({"errors": [{"message": "invalid request"}]}, status=400)
        wanted = int(request.query.get("status", 1))

        def build():
            whole = self._lists[name]
            held = whole if wanted == 7 else whole.where(whole.statuses == wanted)
            entries = held.where(slice(offset, offset + 300)).entries()
            return [mal_json.site_list_row(self._title(anime_id), *rest) for anime_id, *rest in entries]

        return self._json(request.path_qs, build)

    async def _site_season(self, request):
        return html(mal_pages.season_page(*self._asked_season(request)))

    async def _site_title(self, request):
        title = self._asked_title(request)
        return html(mal_pages.title_page(title, self.relations[title.anime_id]))

    async def _site_users(self, request):
        names = list(self._names.values() if self.online is None else self.online)
        start = self._online_position % max(1, len(names))
        self._online_position += 20
        return html(mal_pages.users_page(itertools.islice(names[start:] + names[:start], 20)))

    async def _site_stats(self, request):
        anime_id, offset = self._asked_title(request).anime_id, int(request.query.get("show", 0))
        holders = []
        for key, held in self._lists.items():
            row = held.ids.searchsorted(anime_id)
            if row < len(held) and held.ids[row] == anime_id:
                holders.append((self._names[key], float(held.scores[row]), int(held.statuses[row])))
        more = f"{request.path}?show={offset + 75}" if len(holders) > offset + 75 else None
        return html(mal_pages.stats_page(holders[offset : offset + 75], more))

    def _api_page(self, request, largest, find, title_of, row_of):
        limit, offset = int(request.query.get("limit", 100)), int(request.query.get("offset", 0))
        if not 0 < limit <= largest or offset < 0:
            return api_error(400, "bad_request", "invalid limit" if offset >= 0 else "invalid offset")
        fields = mal_json.field_names(request.query.get("fields", ""))

        def build():
            items = find()
            if request.query.get("nsfw") != "true":
                items = [item for item in items if not mal_json.is_gray(title_of(item))]
            paging = {}
            if offset + limit < len(items):
                link = request.rel_url.update_query(offset=offset + limit)
                paging["next"] = f"{self.paging_origin or request.url.origin()}{link}"
            return {
                "data": [row_of(item, fields) for item in items[offset : offset + limit]],
                "paging": paging,
            }

        return self._json((request.path_qs, self.paging_origin), build)

    def _api_titles(self, request, find):
        return self._api_page(
            request,
            500,
            find,
            lambda title: title,
            lambda title, fields: {"node": mal_json.api_node(title, fields)},
        )

    async def _api_list(self, request):
        name = request.match_info["name"].lower()
        if name not in self._lists:
            raise web.HTTPNotFound
        if name in self._private:
            return api_error(403, "not_permitted", "The owner has restricted access to this list.")
        return self._api_page(
            request,
            1000,
            self._lists[name].entries,
            lambda entry: self._title(entry[0]),
            lambda entry, fields: mal_json.api_list_row(self._title(entry[0]), *entry[1:], fields),
        )

    async def _api_season(self, request):
        _, new, continuing = self._asked_season(request)
        return self._api_titles(request, lambda: new + continuing)

    async def _api_ranking(self, request):
        by = "members" if request.query.get("ranking_type") == "bypopularity" else "score"
        return self._api_titles(
            request, lambda: sorted(self.titles.values(), key=lambda title: -(getattr(title, by) or 0))
        )

    async def _api_title(self, request):
        title, fields = self._asked_title(request), mal_json.field_names(request.query.get("fields", ""))
        node = mal_json.api_node(title, fields)
        if "related_anime" in fields:
            related = self.relations[title.anime_id]
            node["related_anime"] = [mal_json.api_relation(to, self._title(to.related_id)) for to in related]
        return web.json_response(node)

    async def _anilist(self, request):
        asked = await request.json()
        name = asked["variables"]["userName"].lower()
        if name not in self._lists or name in self._private:
            message = "Private User" if name in self._private else "User not found"
            return web.json_response(mal_json.anilist_error(message, 404), status=404)
        return self._json(
            (name, asked["query"]),
            lambda: mal_json.anilist_collection(self._lists[name].entries()[:11_000], asked["query"]),
        )
