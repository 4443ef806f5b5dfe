"""Time zones as people name them."""

import re
import unicodedata
from datetime import UTC, timedelta, timezone, tzinfo
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from rapidfuzz import fuzz, process

from data.errors import InputError

# Names that the zone database lacks. Whoever says EST in July means the clocks of New York, so both halves
# of the year lead to one place.
_OTHER_NAMES = {
    "America/New_York": "et, est, edt, eastern, nyc, boston, philadelphia, washington dc, atlanta, miami",
    "America/Chicago": "ct, cdt, central, dallas, houston, austin, minneapolis",
    "America/Denver": "mt, mdt, mountain",
    "America/Los_Angeles": "pt, pst, pdt, pacific, san francisco, san diego, seattle, las vegas, california",
    "America/Sao_Paulo": "brt, rio de janeiro, brasilia",
    "Europe/London": "uk, bst, british, england, scotland, wales, edinburgh, glasgow",
    "Europe/Paris": "cet, cest, central european, france",
    "Europe/Berlin": "germany, munich, hamburg, cologne, frankfurt",
    "Europe/Madrid": "barcelona",
    "Europe/Rome": "italy, milan",
    "Europe/Amsterdam": "netherlands",
    "Europe/Athens": "eet, eest, eastern european",
    "Asia/Kolkata": "india, delhi, new delhi, mumbai, bangalore, bengaluru, chennai",
    "Asia/Shanghai": "china, beijing, shenzhen, guangzhou",
    "Asia/Hong_Kong": "hkt",
    "Asia/Ho_Chi_Minh": "vietnam, hanoi, ho chi minh city",
    "Asia/Manila": "pht, philippines",
    "Asia/Tokyo": "jst, osaka, kyoto",
    "Asia/Seoul": "kst, korea, south korea",
    "Asia/Singapore": "sgt",
    "Africa/Johannesburg": "sast, south africa, cape town",
    "Australia/Sydney": "aedt",
    "Australia/Perth": "awst",
    "Pacific/Auckland": "nzst, nzdt, new zealand, wellington",
}
_AMBIGUOUS = {
    "cst": "Chicago or Shanghai",
    "ist": "Kolkata, Dublin or Jerusalem",
    "mst": "Denver or Phoenix",
    "aest": "Sydney or Brisbane",
    "victoria": "Melbourne or Vancouver",
    "cordoba": "Madrid or Buenos Aires",
}
# The last parts of zones' names that are no place, or that would be typed as a day.
_NOT_CITIES = ("/North", "/South", "/East", "/West", "/Center", "/Christmas", "/Easter")
_SEASON = re.compile(r"( (standard|daylight|summer))? time$")
_OFFSET = re.compile(r"(?:utc|gmt|)\s*([+-])\s*([0-9]{1,2})(?::?([0-5][0-9]))?")
_MOST_OFFSET = timedelta(hours=14)


def _fold(name: str) -> str:
    letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
    return " ".join("".join(letters).replace("_", " ").replace("−", "-").casefold().split())


@cache
def _zones_by_name() -> dict[str, str]:
    # The Etc zones have their signs reversed, and localtime is the host's own.
    keys = sorted(key for key in available_timezones() if not key.startswith("Etc/") and key != "localtime")
    cities = (key for key in keys if not key.endswith(_NOT_CITIES))
    names = {_fold(key.rpartition("/")[2]): key for key in cities}
    names |= {_fold(key): key for key in keys}
    return names | {name: key for key, others in _OTHER_NAMES.items() for name in others.split(", ")}


def find_zone(text: str) -> tzinfo | None:
    """From a city, an IANA name, a common abbreviation or an offset. Its `str` reads back the same."""
    name = _SEASON.sub("", _fold(text))
    if name in _AMBIGUOUS:
        raise InputError(
            f"{name.upper()} means different times in different places, "
            f"so give a city, such as {_AMBIGUOUS[name]}."
        )
    if name in ("utc", "gmt", "etc/utc"):
        return UTC
    if offset := _OFFSET.fullmatch(name):
        size = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
        return timezone(-size if offset[1] == "-" else size) if size <= _MOST_OFFSET else None
    key = _zones_by_name().get(name)
    return ZoneInfo(key) if key else None


def read_zone(text: str) -> tzinfo:
    if zone := find_zone(text):
        return zone
    if near := process.extractOne(_fold(text), list(_zones_by_name()), scorer=fuzz.ratio, score_cutoff=82):
        raise InputError(f"I don't know that time zone; did you mean {_zones_by_name()[near[0]]}?")
    raise InputError("I don't know that time zone; give a big city (Berlin, New York) or an offset (UTC+2).")
