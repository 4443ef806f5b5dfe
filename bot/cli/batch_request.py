"""One line of `batch`'s input."""

import codecs
import reprlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from bot.usecases.members import check_group_size
from data.errors import InputError
from data.filters import Filters
from data.limits import LARGEST_NUMBER, MAX_LIST_ENTRIES, MAX_PICKS
from data.lists import AnimeList
from data.tables.cells import required
from data.tables.errors import CellError
from data.tables.lists import parse_score, parse_status

DEFAULT_COUNT = 10
_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError, RecursionError)
_parse_status = required(parse_status)


class _Entry(msgspec.Struct, gc=False):
    anime_id: Annotated[int, Meta(ge=1, le=LARGEST_NUMBER)]
    status: str | int
    score: float | str | None = None


class _Labelled(msgspec.Struct):
    id: Any = None


# A misspelt "filters" would otherwise give unfiltered picks without a word.
class _Line(_Labelled, kw_only=True, forbid_unknown_fields=True):
    members: list[list[_Entry]]
    filters: dict[str, Any] | None = None
    count: Annotated[int, Meta(ge=1, le=MAX_PICKS)] | None = None


@dataclass(frozen=True, slots=True)
class Request:
    """A group's lists, and what they ask for."""

    lists: list[AnimeList]
    filters: Filters
    count: int


def request_id(line: bytes) -> object:
    """Read apart from the rest, so that an error can carry it too."""
    with suppress(*_UNREADABLE):
        return msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=_Labelled).id
    return None


def read_request(line: bytes) -> Request:
    try:
        read = msgspec.json.decode(line.removeprefix(codecs.BOM_UTF8), type=_Line, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{str(error)[:200]}.") from None
    except _UNREADABLE as error:
        raise InputError(f"It is not one whole JSON object in UTF-8 ({error}).") from None
    if not read.members:
        raise InputError("members is empty; give one list for each person.")
    check_group_size(len(read.members))
    lists = [_anime_list(entries, number) for number, entries in enumerate(read.members, 1)]
    return Request(lists, Filters.parse(read.filters or {}), read.count or DEFAULT_COUNT)


def _anime_list(entries: list[_Entry], member: int) -> AnimeList:
    if len(entries) > MAX_LIST_ENTRIES:
        raise InputError(
            f"Member {member} has {len(entries):,} entries, and a list may hold {MAX_LIST_ENTRIES:,}."
        )
    return AnimeList.of(
        (
            entry.anime_id,
            _parsed("score", parse_score, entry.score),
            _parsed("status", _parse_status, entry.status),
        )
        for entry in entries
    )


@lru_cache(1024)
def _parsed(name: str, parse: Callable[[str], Any], value: object) -> Any:  # noqa: ANN401
    try:
        return parse(str(value))
    except CellError as error:
        raise InputError(f"The {name} {reprlib.repr(value)} {error}.") from None
