"""Dates as people and spreadsheets spell them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import suppress
from datetime import datetime

from data.tables.cells import is_unknown, unguarded
from data.tables.errors import CellError

TIME_OF_DAY = re.compile(r"(?:T| )[0-9]{1,2}:[0-9]{2}.*")
YEAR_LAST = re.compile(r"([0-9]{1,2})([-/.]) ?([0-9]{1,2})\2 ?([0-9]{4})")
# Matched after every run of punctuation has become one space. The number is how much of an ISO date is known.
SPELLINGS = {
    **dict.fromkeys(["%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"], 10),
    **dict.fromkeys(["%Y %m", "%m %Y", "%b %Y", "%B %Y"], 7),
    "%Y": 4,
}


def dates(column: Iterable[str]) -> Callable[[str], str | None]:
    """A parser that gives 2018-04-07, 2018-04 or 2018. The column's other cells show what 07/04/2018 is."""
    year_last = [match for cell in column if (match := YEAR_LAST.fullmatch(_tidy(cell)))]
    day_first = any(int(match[1]) > 12 or match[2] == "." for match in year_last)
    month_first = any(int(match[3]) > 12 for match in year_last)

    def parse(cell: str) -> str | None:
        if is_unknown(cell):
            return None
        text = _tidy(cell)
        if match := YEAR_LAST.fullmatch(text):
            first, _, second, year = match.groups()
            if day_first == month_first and int(first) != int(second):
                raise CellError("does not show whether the day or the month is first; write it as YYYY-MM-DD")
            text = f"{year} {second} {first}" if day_first else f"{year} {first} {second}"
        text = re.sub(r"^([0-9]{4})([0-9]{2})([0-9]{2})$", r"\1 \2 \3", text)
        text = re.sub(r"[-/., 年月日]+", " ", text).strip()
        for spelling, known in SPELLINGS.items():
            with suppress(ValueError):
                return datetime.strptime(text, spelling).date().isoformat()[:known]  # noqa: DTZ007
        raise CellError("is not a date with a four-digit year; write it as YYYY-MM-DD")

    return parse


def _tidy(cell: str) -> str:
    text = unicodedata.normalize("NFKC", unguarded(cell)).strip()
    return re.sub(r"^([0-9]{4})\.0$", r"\1", TIME_OF_DAY.sub("", text))
