"""What the parsers of MAL's web pages share."""

import re
import warnings

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag, UnusualUsageWarning

from scraper.errors import UnreadableReplyError
from scraper.parsers import wording

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MINUTES_PER = {"hr": 60, "min": 1, "sec": 1 / 60}
_ANIME_LINK = re.compile(r"(?:https?://[^/]+)?/anime/([1-9][0-9]{0,8})(?:[/?#]|$)")

# Whatever a server sends instead of a page is reported by our own error.
warnings.filterwarnings("ignore", category=UnusualUsageWarning)


def read_page(body: bytes) -> BeautifulSoup:
    """HTML parsers mend a page that was cut short, which would lose its second half without a word."""
    if re.search(rb"(?i)<html", body) and not re.search(rb"(?i)</html\s*>", body):
        raise UnreadableReplyError
    try:
        return BeautifulSoup(body.decode(errors="replace"), "lxml")
    except (ParserRejectedMarkup, ValueError):
        raise UnreadableReplyError from None


def text_of(tag: Tag | None) -> str:
    return " ".join(tag.get_text().split()) if tag else ""


def linked_anime(link: Tag) -> int | None:
    found = _ANIME_LINK.match(str(link.get("href", "")))
    return int(found[1]) if found else None


def image_of(image: Tag | None) -> str | None:
    """Images below the first screen load lazily, and their `src` is a placeholder."""
    return wording.picture(str(image.get("data-src") or image.get("src") or "")) if image else None


def count(text: str) -> int | None:
    """A whole number, perhaps with commas. MAL writes 0 for unknown."""
    digits = text.replace(",", "")
    return int(digits) or None if re.fullmatch("[0-9]{1,9}", digits) else None


def score(text: str) -> float | None:
    found = re.match(r"[0-9]{1,2}(?:\.[0-9]{1,2})?", text)
    return float(found[0]) if found and 1 <= float(found[0]) <= 10 else None


def minutes(text: str) -> float | None:
    """Read "23 min" or "1 hr. 55 min."."""
    parts = re.findall(r"([0-9]{1,5}) ?(hr|min|sec)", text)
    return float(sum(int(amount) * _MINUTES_PER[unit] for amount, unit in parts)) or None


def written_date(text: str) -> str | None:
    """Read "Apr 7, 2018", "Apr 2018" or "2018"."""
    found = re.fullmatch(rf"(?:({'|'.join(_MONTHS)}),? (?:([0-9]{{1,2}}), )?)?([0-9]{{4}})", text.strip())
    if not found:
        return None
    month, day, year = found.groups()
    return wording.partial_date(int(year), _MONTHS.index(month) + 1 if month else 0, int(day or 0))
