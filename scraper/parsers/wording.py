"""MAL's words for the facts about a title, brought to the one form that the catalogue keeps."""

import re
from datetime import date

from data.seasons import FIRST_YEAR, LAST_YEAR, Season
from data.titles import RELATION_ALIASES, RELATIONS

_RELATIONS = {name: name for name in RELATIONS} | RELATION_ALIASES
_NO_SYNOPSIS = ("(No synopsis yet.)", "No synopsis information has been added")
_NO_PICTURE = re.compile("questionmark|/qm_|/icon/|spacer")


def relation_name(words: str) -> str:
    """Read the API's "side_story" or the website's "Side Story:" and "Sequel (TV)"."""
    return _RELATIONS.get("_".join(re.findall("[a-z]+", words.partition("(")[0].lower())), "other")


def known(text: str | None) -> str | None:
    text = " ".join((text or "").split())
    return None if text.lower() in ("", "unknown", "none", "n/a") else text


def synopsis(text: str | None) -> str | None:
    text = re.sub(r"\n{3,}", "\n\n", "\n".join(line.strip() for line in (text or "").splitlines())).strip()
    return text if text and not text.startswith(_NO_SYNOPSIS) else None


def picture(url: str | None) -> str | None:
    return url if url and re.fullmatch(r"https?://\S+", url) and not _NO_PICTURE.search(url) else None


def partial_date(year: int, month: int = 0, day: int = 0) -> str | None:
    """As much of a date as is known. Zero stands for an unknown part."""
    try:
        whole = date(year, month or 1, day or 1).isoformat()
    except ValueError:
        return None
    return whole[: 4 if not month else 7 if not day else 10] if FIRST_YEAR <= year <= LAST_YEAR else None


def numeric_date(text: str | None) -> str | None:
    """Read "2018-04-07", "2018-04" or "20180400"."""
    parts = re.fullmatch("([0-9]{4})(?:-?([0-9]{2}))?(?:-?([0-9]{2}))?", text or "")
    return partial_date(*(int(part or 0) for part in parts.groups())) if parts else None


def season_and_year(listed: Season | None, start_date: str | None) -> tuple[str | None, int | None]:
    """The season that MAL lists a title under, or else the one in which it starts."""
    if listed:
        return listed.name, listed.year
    if not start_date:
        return None, None
    year, month = int(start_date[:4]), start_date[5:7]
    return (Season.of(date(year, int(month), 1)).name if month else None), year
