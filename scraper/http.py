"""The one HTTP client: paced, bounded in time and size, and never redirected."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import aiohttp
from yarl import URL

from data.clock import Clock, system_clock
from data.limits import MAX_REPLY_BYTES, REPLY_SECONDS
from scraper.accounts import Site
from scraper.errors import (
    PageMissingError,
    ServiceDownError,
    ServiceError,
    ThrottledError,
    UnreadableReplyError,
)
from scraper.limiter import SHORT_PAUSE, Errand, Limiter, Priority
from scraper.replies import Reply, check_anilist, check_api, check_site

__all__ = ["HttpClient", "Priority", "Request", "Sources"]

log = logging.getLogger(__name__)
T = TypeVar("T")

USER_AGENT = "AniParty (self-hosted Discord bot)"
RETRY_DELAYS = (0.25, 1.0)
RETRY_WITHIN_SECONDS = 20  # so that a host that hangs is reported before a command gives up
MAX_CONNECTIONS = 256
# At the default rate this gives 15 requests a minute, which with the burst makes AniList's limit of 30.
ANILIST_SHARE = 1 / 8


@dataclass(frozen=True, slots=True)
class Sources:
    """Where the services are, and how many requests a second each host may get."""

    mal_url: str
    mal_api_url: str
    anilist_url: str
    rate: float
    client_id: str | None = field(default=None, repr=False)


@dataclass(frozen=True, slots=True)
class Request:
    """One request, and how to tell whether its reply is an error."""

    site: Site
    url: URL
    limiter: Limiter
    check: Callable[[Reply], None]
    headers: Mapping[str, str] | None = field(default=None, repr=False)
    json: Mapping[str, Any] | None = None


class HttpClient:
    """Use as an async context manager."""

    def __init__(self, sources: Sources, clock: Clock = system_clock) -> None:
        self._sources = sources
        self._site_url, self._api_url = URL(sources.mal_url), URL(sources.mal_api_url)
        self._limiters = {
            url.origin(): Limiter(sources.rate, clock) for url in (self._site_url, self._api_url)
        }
        self._anilist_limiter = Limiter(sources.rate * ANILIST_SHARE, clock)
        self._connections = asyncio.Semaphore(MAX_CONNECTIONS)

    async def __aenter__(self) -> Self:
        self._session = aiohttp.ClientSession(
            # The pool's own limit would count the wait for a connection against the reply's time.
            connector=aiohttp.TCPConnector(limit=0),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": USER_AGENT},
        )
        return self

    async def __aexit__(self, *exc_info: object) -> None:
        await self._session.close()

    @property
    def has_client_id(self) -> bool:
        return bool(self._sources.client_id)

    def site(self, path: str, check: Callable[[Reply], None] = check_site, **query: str | int) -> Request:
        url = (self._site_url / path).with_query(query)
        return Request(Site.MAL, url, self._limiters[url.origin()], check)

    def api(self, path: str, **query: str | int) -> Request:
        url = (self._api_url / path).with_query(query)
        headers = {"X-MAL-CLIENT-ID": self._sources.client_id or ""}
        return Request(Site.MAL, url, self._limiters[url.origin()], check_api, headers)

    def anilist(self, query: str, **variables: str) -> Request:
        url, body = URL(self._sources.anilist_url), {"query": query, "variables": variables}
        return Request(Site.ANILIST, url, self._anilist_limiter, check_anilist, json=body)

    async def fetch(self, request: Request, parse: Callable[[bytes], Awaitable[T]], errand: Errand) -> T:
        """Send a request and parse its reply, trying again a few times if that may help."""
        delays = iter(RETRY_DELAYS)
        spent = 0.0
        while True:
            try:
                await request.limiter.acquire(errand)
            except ThrottledError as error:
                raise _in_full(error, request) from None
            started = time.monotonic()
            try:
                return await parse(await self._checked_body(request))
            except ServiceError as error:
                spent += time.monotonic() - started
                log.debug("A request to %s failed with %s", request.site.label, type(error).__name__)
                delay = next(delays, None)
                if delay is None or spent > RETRY_WITHIN_SECONDS or not _worth_retrying(error, errand):
                    raise _in_full(error, request) from None
            await asyncio.sleep(delay)

    async def _checked_body(self, request: Request) -> bytes:
        reply = await self._send(request)
        try:
            request.check(reply)
        except ThrottledError as error:
            request.limiter.refused(error.seconds)
            raise ThrottledError(seconds=request.limiter.pause) from None
        request.limiter.answered()
        return reply.body

    async def _send(self, request: Request) -> Reply:
        try:
            async with (
                self._connections,
                asyncio.timeout(REPLY_SECONDS),
                # MAL throttles by redirecting to an address that never answers.
                self._session.request(
                    "GET" if request.json is None else "POST",
                    request.url,
                    headers=request.headers,
                    json=request.json,
                    allow_redirects=False,
                ) as response,
            ):
                asked = response.headers.get("Retry-After", "")
                retry_after = float(asked) if asked.isascii() and asked.isdigit() else 0
                return Reply(response.status, await _read(response), retry_after)
        except TimeoutError:
            raise ServiceDownError(f"is too slow (no answer within {REPLY_SECONDS} seconds)") from None
        except aiohttp.ClientPayloadError:
            raise ServiceDownError("broke off its reply") from None
        except (aiohttp.ClientError, OSError):
            raise ServiceDownError("is down or cannot be reached") from None


class _OversizedError(ServiceDownError):
    """Asking again would only download it again."""


async def _read(response: aiohttp.ClientResponse) -> bytes:
    body = bytearray()
    async for chunk in response.content.iter_any():
        body += chunk
        if max(len(body), response.content_length or 0) > MAX_REPLY_BYTES:
            raise _OversizedError(f"sent a reply that is too large (over {MAX_REPLY_BYTES // 10**6} MB)")
    return bytes(body)


def _worth_retrying(error: ServiceError, errand: Errand) -> bool:
    if isinstance(error, ThrottledError):
        return errand.priority is Priority.WAITING and error.seconds <= SHORT_PAUSE
    return not isinstance(error, _OversizedError | PageMissingError)


def _in_full(error: ServiceError, request: Request) -> ServiceError:
    """The same failure as a sentence that names the service and says what to do."""
    site = request.site.label
    if isinstance(error, ThrottledError):
        wait = f"try again in {math.ceil(error.seconds)} seconds"
        return ThrottledError(f"{site} is throttling this bot (too many requests); {wait}.", error.seconds)
    if isinstance(error, UnreadableReplyError):
        advice = "try again later, and update AniParty if it lasts"
        return UnreadableReplyError(f"{site} sent a reply that could not be read; {advice}.")
    return type(error)(f"{site} {error}; try again in a few minutes.")
