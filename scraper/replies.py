"""What each service's status codes and error bodies mean, whatever was asked for."""

import re
from dataclasses import dataclass
from http import HTTPStatus

import msgspec

from scraper.errors import (
    BadClientIdError,
    ListPrivateError,
    NotFoundError,
    PageMissingError,
    PrivateOrUnknownError,
    ServiceDownError,
    ThrottledError,
    UnexplainedRefusalError,
    UnreadableReplyError,
)
from scraper.parsers.decoding import decode

_SERVER_WORDS = re.compile(rb"(?i)requested URL|on this server|nginx|apache|cloudfront")
_SLOW_DOWN = (HTTPStatus.FORBIDDEN, HTTPStatus.METHOD_NOT_ALLOWED, HTTPStatus.TOO_MANY_REQUESTS)


@dataclass(frozen=True, slots=True)
class Reply:
    """An HTTP reply that arrived whole."""

    status: int
    body: bytes
    retry_after: float = 0


class _Complaint(msgspec.Struct):
    message: str = ""


class _ErrorBody(msgspec.Struct):
    error: str = ""
    message: str = ""
    errors: list[_Complaint] | None = None


def check_api(reply: Reply) -> None:
    if reply.status != HTTPStatus.OK:
        body = _error_body(reply) or _ErrorBody()
        if body.error == "not_permitted":
            raise ListPrivateError("MyAnimeList says that this is private.")
        if body.error == "not_found":
            raise _not_found()
        if reply.status == HTTPStatus.BAD_REQUEST and "client id" in body.message.lower():
            raise BadClientIdError(
                "MyAnimeList does not accept this bot's client id; its admin should correct MAL_CLIENT_ID "
                "or leave it out."
            )
    _check_mal(reply)


def check_site(reply: Reply) -> None:
    if reply.status == HTTPStatus.NOT_FOUND and _is_sites_own_404(reply.body):
        raise _not_found()
    _check_mal(reply)


def check_site_list(reply: Reply) -> None:
    forbidden = reply.status == HTTPStatus.FORBIDDEN and not _asks_for_click(reply)
    if reply.status == HTTPStatus.BAD_REQUEST or (forbidden and _error_body(reply) is not None):
        raise PrivateOrUnknownError("MyAnimeList says that this is private or does not exist.")
    if forbidden:
        raise UnexplainedRefusalError("MyAnimeList refuses to give this.")
    check_site(reply)


def check_not_throttled(reply: Reply) -> None:
    if _asks_for_click(reply) or reply.status in (*_SLOW_DOWN, HTTPStatus.TEMPORARY_REDIRECT):
        raise ThrottledError(seconds=reply.retry_after)


def check_anilist(reply: Reply) -> None:
    complaints = (_error_body(reply) or _ErrorBody()).errors or []
    said = " ".join(complaint.message.lower() for complaint in complaints)
    if reply.status == HTTPStatus.TOO_MANY_REQUESTS or "too many requests" in said:
        raise ThrottledError(seconds=reply.retry_after)
    if "private" in said:
        raise ListPrivateError("AniList says that this is private.")
    if "not found" in said:
        raise NotFoundError("AniList says that this does not exist.")
    if complaints or reply.status != HTTPStatus.OK:
        raise ServiceDownError(f"is down (an error with HTTP status {reply.status})")


def _check_mal(reply: Reply) -> None:
    check_not_throttled(reply)
    if _is_page_with(b"is currently under scheduled maintenance", reply):
        raise ServiceDownError("is down for maintenance")
    if reply.status == HTTPStatus.NOT_FOUND:
        raise PageMissingError("is not serving this page (HTTP status 404)")
    if reply.status != HTTPStatus.OK:
        raise ServiceDownError(f"is down (HTTP status {reply.status})")


def _asks_for_click(reply: Reply) -> bool:
    return _is_page_with(b"display-submit", reply)


def _is_page_with(words: bytes, reply: Reply) -> bool:
    return reply.body[:100].lstrip().startswith(b"<") and words in reply.body


def _is_sites_own_404(body: bytes) -> bool:
    """A bare 404 from a server in front of the site is temporary."""
    if b"404 Not Found - MyAnimeList" in body:
        return True
    return b"<title" in body and b"404 Not Found" in body and not _SERVER_WORDS.search(body)


def _not_found() -> NotFoundError:
    return NotFoundError("MyAnimeList has no such page; check the title or season.")


def _error_body(reply: Reply) -> _ErrorBody | None:
    try:
        return decode(reply.body, _ErrorBody)
    except UnreadableReplyError:
        return None
