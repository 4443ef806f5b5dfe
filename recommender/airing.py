"""When a title first aired, from dates that may be vague or missing."""

import calendar
import re
from datetime import date
from typing import NamedTuple

from data.seasons import SEASON_NAMES, Season
from data.titles import Title

UNDATED = 0
NEVER = date.max.toordinal()
_DATE = re.compile(r"([0-9]{4})(?:-([0-9]{2}))?(?:-([0-9]{2}))?")


class Airing(NamedTuple):
    """Days are date ordinals."""

    earliest_day: int  # puts titles in order; UNDATED when nothing is known
    start_day: int  # from this day on, the title can surely be watched
    season: int  # a Season's number, or -1


def airing(title: Title) -> Airing:
    status = (title.status or "").lower()
    # MAL takes no scores for a title before it airs.
    has_aired = bool(title.score) or status.startswith(("finished", "currently"))
    span = _span(title, is_announced=status.startswith("not"))
    if span is None:
        return Airing(UNDATED, 1 if has_aired else NEVER, -1)
    first, last = span
    if title.year and title.season in SEASON_NAMES:
        season = Season(title.year, title.season).number
    else:
        season = Season.of(first).number if Season.of(first) == Season.of(last) else -1
    return Airing(first.toordinal(), (first if has_aired else last).toordinal(), season)


def _span(title: Title, *, is_announced: bool) -> tuple[date, date] | None:
    """The first and last day on which the title may have begun."""
    day = 0
    if found := _DATE.match(title.start_date or ""):
        year, month, day = (int(part or 0) for part in found.groups())
        months = (month, month) if month else (1, 12)
    elif title.year and title.season in SEASON_NAMES:
        year, month = title.year, SEASON_NAMES.index(title.season) * 3 + 1
        months = (month, month + 2)
    else:
        year, months = title.year or 0, (1, 12)
    try:
        # Tables write an announcement's unknown day as the first of its month.
        if day and not (is_announced and day == 1):
            return date(year, month, day), date(year, month, day)
        return date(year, months[0], 1), date(year, months[1], calendar.monthrange(year, months[1])[1])
    except (ValueError, OverflowError):
        return None
