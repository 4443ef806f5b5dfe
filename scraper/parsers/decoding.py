"""Turning a reply into typed JSON."""

from typing import Annotated, TypeVar

import msgspec

from data.limits import LARGEST_NUMBER
from scraper.errors import UnreadableReplyError

T = TypeVar("T")

AnimeId = Annotated[int, msgspec.Meta(ge=1, le=LARGEST_NUMBER)]
Count = Annotated[int, msgspec.Meta(ge=0, le=LARGEST_NUMBER)]
Score = Annotated[float, msgspec.Meta(ge=0, le=10)]


def decode(body: bytes, shape: type[T]) -> T:
    """Fields that the shape does not name are skipped unread, which is what makes long lists quick."""
    try:
        return msgspec.json.decode(body, type=shape, strict=False)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise UnreadableReplyError from None
