"""Time zones as people name them."""

import re
import unicodedata
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from rapidfuzz import fuzz, process

from data.errors import InputError

# Whoever says EST in July means the clocks of New York, so both halves of the year lead to one place.
_ABBREVIATIONS = {
    "America/New_York": "et est edt",
    "America/Chicago": "ct cdt",
    "America/Denver": "mt mdt",
    "America/Los_Angeles": "pt pst pdt",
    "Europe/London": "uk bst",
    "Europe/Paris": "cet cest",
    "Europe/Athens": "eet eest",
    "Asia/Tokyo": "jst",
    "Asia/Seoul": "kst",
    "Asia/Singapore": "sgt",
    "Pacific/Auckland": "nzst nzdt",
}
_AMBIGUOUS = {
    "cst": "Chicago or Shanghai",
    "ist": "Kolkata, Dublin or Jerusalem",
    "mst": "Denver or Phoenix",
    "aest": "Sydney or Brisbane",
}
_OFFSET = re.compile(r"(?:utc|gmt|)\s*([+-])\s*([0-9]{1,2})(?::?([0-5][0-9]))?")
_MOST_OFFSET = timedelta(hours=14)


def _fold(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join("".join(letters).replace("_", " ").replace("−", "-").casefold().split())


@cache
def _zones_by_name() -> dict[str, str]:
    # The Etc zones have their signs reversed, and localtime is the host's own.
    keys = sorted(key for key in available_timezones() if not key.startswith("Etc/") and key != "localtime")
    cities = (key for key in keys if not key.endswith(("/North", "/South", "/East", "/West")))
    # Where two countries use a name, as Canada and the US do "Eastern", their clocks agree.
    names = {_fold(key.rpartition("/")[2]): key for key in cities}
    names |= {_fold(key): key for key in keys}
    return names | {short: key for key, shorts in _ABBREVIATIONS.items() for short in shorts.split()}


def find_zone(text: str) -> tzinfo | None:
    """From a city, an IANA name, a common abbreviation or an offset. Its `str` reads back the same."""
    name = _fold(text)
    if name in _AMBIGUOUS:
        raise InputError(
            f"{name.upper()} means different times in different places, "
            f"so give a city, such as {_AMBIGUOUS[name]}."
        )
    if name in ("utc", "gmt"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size) if size <= _MOST_OFFSET else None
    key = _zones_by_name().get(name.removesuffix(" time"))
    return ZoneInfo(key) if key else None


def read_zone(text: str) -> tzinfo:
    if zone := find_zone(text):
        return zone
    if near := process.extractOne(_fold(text), list(_zones_by_name()), scorer=fuzz.ratio, score_cutoff=80):
        raise InputError(f"I don't know that time zone; did you mean {_zones_by_name()[near[0]]}?")
    raise InputError("I don't know that time zone; give a big city (Berlin, New York) or an offset (UTC+2).")
