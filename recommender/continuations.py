"""Telling from its name and synopsis that a title continues another, while its relations are not known."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from data.titles import Title
from recommender.airing import UNDATED
from recommender.names import plain

STORY_TYPES = ("TV", "Movie", "OVA", "ONA")

_ORDINAL = r"(?:[2-9]\d?(?:nd|rd|th)|1\dth|second|third|fourth|fifth|sixth|seventh|eighth|ninth|final)"
_NUMBER = r"(?:0?[2-9]|[1-9]\d|ii|iii|iv|v|two|three|four)"
_PART = r"(?:season|part|cour|series|stage|chapter|movie)"
_LATER_PART = re.compile(
    rf"\b(?:{_ORDINAL} {_PART}|{_PART} ?{_NUMBER}|s[2-9]|ii|iii|kanketsu ?hen|kouhen|zoku"
    r"|(?:ni|san|yon) no shou|dai ?(?:[2-9]|ni|san) ?(?:ki|maku|shou|bu)|di (?:er|san|si|wu) ji)\b"
    r"|\b(?:2nd|3rd|[4-9]th)$"
)
_RECAP_NAME = re.compile(r"\b(?:recaps?|soushuuhen|digest|special edition|tv reproduction)\b")
_SEQUEL_TEXT = re.compile(
    rf"(?:^|[.!?(\n] ?)(?:(?:this|it) is )?(?:the |an? )?(?:direct )?"
    rf"(?:{_ORDINAL} (?:and final )?(?:season|part|cour|half|movie|film) (?:of|in|for)\b"
    r"|(?:sequel|continuation)(?: \w+)? (?:to|of)\b|season [2-9] of\b|unaired episode)"
)
_RECAP_TEXT = re.compile(r"\b(?:recap(?:ping|s)?|compilation (?:film|movie)s?)\b")
# A name is cut into its series and its subtitle at these.
_BREAK = re.compile(r"[:!?] | [-–/]|[~(]|(?<=\w):(?=[A-Z]\w{3})| (?=(?:the )?(?:Movie|Film|OVA|ONA)\b)")
_EDITION = re.compile(r"(?:the )?(?:movie|film|ova|ona|specials?|final|season|gaiden|\d+)\b|\w\w?$")
# After one of these, the words so far were only the beginning of a sentence.
_PARTICLE = re.compile(r"(?:no|ni|ga|wa|mo|to|de|wo|o|e|na|of|and) ")
_PREFIX = re.compile(r"^(?:gekijou?ban|eiga|shin|zoku|new) ")
_SYNOPSIS_EDGE = 200
_DISTINCT_LETTERS = 12
_OPENING_WORDS = 3
_MOST_WORDS = 40
_MOST_NAMESAKES = 50


class Guess(NamedTuple):
    """What a title's own words say about it."""

    follows: int | None  # the row of an earlier title of its franchise
    is_continuation: bool
    is_recap: bool


class ContinuationGuesser:
    """Compares a title's name with those of the stories that aired before it."""

    def __init__(self, titles: Sequence[Title], days: Sequence[int]) -> None:
        self._titles, self._days = titles, days
        self._by_name: dict[str, list[int]] = defaultdict(list)
        self._by_series: dict[str, list[int]] = defaultdict(list)
        self._by_opening: dict[str, list[int]] = defaultdict(list)
        for row, title in enumerate(titles):
            if title.type in STORY_TYPES and not title.is_adult:
                name = plain(title.title)
                self._by_name[name].append(row)
                self._by_series[_series(title.title)].append(row)
                self._by_opening[_opening(name)].append(row)

    def guess(self, row: int) -> Guess:
        title = self._titles[row]
        name = plain(title.title)
        # Such remarks open or close a synopsis; in between, the words belong to the plot.
        synopsis = title.synopsis or ""
        opening, closing = synopsis[:_SYNOPSIS_EDGE].lower(), synopsis[-_SYNOPSIS_EDGE:].lower()
        is_recap = bool(_RECAP_NAME.search(name) or _RECAP_TEXT.search(opening))
        says_so = bool(
            _LATER_PART.search(name, 1)
            or _LATER_PART.search(plain(title.title_english or ""), 1)
            or _SEQUEL_TEXT.search(f"{opening} {closing}")
        )
        candidates = self._namesakes(row, name, is_sure=says_so or is_recap)
        namesakes = next(filter(None, (self._earlier(rows, row) for rows in candidates)), [])
        # A series that follows only a pilot film or an OVA shares its franchise, but is still a start.
        main = [other for other in namesakes if self._titles[other].type in ("TV", title.type)]
        follows = max(main or namesakes, key=lambda other: self._titles[other].members or 0, default=None)
        return Guess(follows, says_so or bool(main), is_recap)

    def _namesakes(self, row: int, name: str, *, is_sure: bool) -> Iterator[list[int]]:
        """Titles whose names this one's extends, the longest first."""
        series = _series(self._titles[row].title)
        for form in dict.fromkeys((name, _PREFIX.sub("", name))):
            words = form.split()[:_MOST_WORDS]
            for length in range(len(words), 0, -1):
                stem, rest = " ".join(words[:length]), " ".join(words[length:])
                whole, subtitled = self._by_name.get(stem, []), self._by_series.get(stem, [])
                if not (whole or subtitled) or (stem != series and _PARTICLE.match(rest)):
                    continue
                is_distinct = length > 1 and len(stem) >= _DISTINCT_LETTERS
                if not rest or stem == series or _LATER_PART.match(rest) or _EDITION.match(rest):
                    yield whole + subtitled if is_sure or len(stem) > 5 else whole
                elif is_sure or is_distinct:
                    yield whole
                yield self._same_studio(whole + subtitled, row)
        if _opening(name) != name:
            yield self._same_studio(self._by_opening.get(_opening(name), []), row)

    def _same_studio(self, rows: list[int], row: int) -> list[int]:
        """A likeness too slight to trust by itself."""
        studios = set(self._titles[row].studios)
        return [
            other for other in rows[:_MOST_NAMESAKES] if studios.intersection(self._titles[other].studios)
        ]

    def _earlier(self, rows: list[int], row: int) -> list[int]:
        """MAL's ids, by which the rows are sorted, stand in for missing dates."""
        day = self._days[row]
        return [
            other
            for other in rows[:_MOST_NAMESAKES]
            if (other < row if UNDATED in (day, self._days[other]) else self._days[other] < day)
        ]


def _opening(name: str) -> str:
    """The first three words that are long enough to mean something."""
    words = [word for word in name.split() if len(word) > 2]
    return " ".join(words[:_OPENING_WORDS]) if len(words) > _OPENING_WORDS else name


def _series(name: str) -> str:
    """The name without its subtitle."""
    return plain(_BREAK.split(name, maxsplit=1)[0])
