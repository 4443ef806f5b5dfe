"""The ways in which MAL and AniList fail."""

import asyncio
import gzip
from enum import Enum, auto

from aiohttp import web

from data.limits import MAX_REPLY_BYTES
from tests.standins import mal_json, mal_pages


class Fault(Enum):
    DOWN = auto()  # 503
    DISCONNECT = auto()
    HANG = auto()
    REDIRECT = auto()  # throttling: a 307 to an address that never answers
    FORBIDDEN = auto()  # throttling: 403
    BARE_403 = auto()  # throttling when every request gets it, or else a private list
    NOT_ALLOWED = auto()  # throttling: 405
    TOO_MANY = auto()  # throttling: 429
    MAINTENANCE = auto()  # with status 200
    BARE_404 = auto()
    CHANGED_LAYOUT = auto()
    CUT_SHORT = auto()  # the connection closes half way through
    HALF_BODY = auto()  # half the body, as a reply that HTTP sees nothing wrong with
    HTML_FOR_JSON = auto()
    OVERSIZED = auto()
    GZIP_BOMB = auto()


def html(text, status=200):
    return web.Response(text=text, status=status, content_type="text/html")


async def spoil(fault, service, request, response, retry_after):
    """The reply that is sent in place of a good one."""
    body = response.body or b""
    match fault:
        case Fault.DOWN:
            return web.Response(status=503, text="Service Unavailable")
        case Fault.DISCONNECT:
            request.transport.abort()
        case Fault.HANG:
            await asyncio.Event().wait()
        case Fault.REDIRECT:
            return web.Response(status=307, headers={"Location": str(request.url.with_path("/error.json"))})
        case Fault.FORBIDDEN if service == "api":
            return web.json_response({"message": "", "error": "forbidden"}, status=403)
        case Fault.FORBIDDEN:
            return html(mal_pages.BLOCKED, 403)
        case Fault.BARE_403:
            return web.Response(status=403, text="Forbidden")
        case Fault.NOT_ALLOWED:
            return html(mal_pages.OTHER_PAGE, 405)
        case Fault.TOO_MANY:
            headers = {"Retry-After": str(retry_after)} if retry_after else {}
            return web.json_response(
                mal_json.anilist_error("Too Many Requests.", 429), status=429, headers=headers
            )
        case Fault.MAINTENANCE:
            return html(mal_pages.MAINTENANCE)
        case Fault.BARE_404:
            return html("<html><title>404 Not Found</title>The requested URL was not found.</html>", 404)
        case Fault.CHANGED_LAYOUT:
            response.body = body.replace(b'class="', b'data-was="').replace(b'": ', b'_v2": ')
        case Fault.CUT_SHORT:
            stream = web.StreamResponse(headers={"Content-Length": str(len(body))})
            await stream.prepare(request)
            await stream.write(body[: len(body) // 2])
            request.transport.close()
            return stream
        case Fault.HALF_BODY:
            response.body = body[: len(body) // 2]
        case Fault.HTML_FOR_JSON:
            return html(mal_pages.OTHER_PAGE)
        case Fault.OVERSIZED:
            response.body = body.ljust(MAX_REPLY_BYTES + 1)
        case Fault.GZIP_BOMB:
            response.body = gzip.compress(body.ljust(MAX_REPLY_BYTES * 2), 1)
            response.headers["Content-Encoding"] = "gzip"
    return response
