"""What someone must have completed before a sequel is ready for them."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import takewhile

from data.titles import Title
from recommender.airing import NEVER, UNDATED
from recommender.franchises import Franchises
from recommender.links import MOST_PARTS, Links
from recommender.names import plain

Need = frozenset[int]
"""Rows that tell the same part of a story, so that any one of them will do."""

_FIRST_PART = re.compile(r" (?:1st season|tv|[0-9]{4})$")


def earlier_parts(
    titles: Sequence[Title], days: Sequence[int], links: Links, franchises: Franchises
) -> Iterator[tuple[int, Need]]:
    """Each sequel's row with each of its needs. One whose earlier parts are unknown has none."""
    stories = defaultdict(list)
    for row in (franchises.is_start | franchises.is_sequel).nonzero()[0].tolist():
        stories[franchises.franchise[row]].append(row)
    for rows in stories.values():
        if len(rows) == 1:
            continue
        rows.sort(key=lambda row: days[row] if days[row] != UNDATED else NEVER)
        guessed = None
        for row in rows:
            if not franchises.is_sequel[row]:
                continue
            before = links.before(row)
            if not before or not all(titles[part].relations_known for part in (row, *before)):
                guessed = guessed or _guess_parts(titles, rows, franchises)
                before |= guessed[row]
            for need in _needs(titles, links, row, before):
                yield row, need


def _needs(titles: Sequence[Title], links: Links, row: int, before: set[int]) -> set[Need]:
    # Nobody holds a new season back for an OVA or a special that they skipped.
    kinds = {"TV", "Movie", "ONA", titles[row].type}
    parts = [part for part in before if titles[part].type in kinds and not titles[part].is_adult]
    return {
        frozenset({part, *links.recaps.get(part, ()), *before.intersection(links.alternatives.get(part, ()))})
        for part in parts
    }


def _guess_parts(titles: Sequence[Title], rows: list[int], franchises: Franchises) -> dict[int, set[int]]:
    """Put each sequel behind the start whose name is most like its own. `rows` are in airing order."""
    words = {row: _FIRST_PART.sub("", plain(titles[row].title)).split() for row in rows}
    lines: dict[int, list[int]] = {}
    parts: dict[int, set[int]] = {}
    for row in rows:
        if franchises.is_start[row]:
            lines[row] = [row]
            continue
        kinds = ("TV", titles[row].type)
        likeness = [
            (titles[start].type in kinds, *_likeness(words[start], words[row]), order, start)
            for order, start in enumerate(list(lines)[-MOST_PARTS:])
        ]
        line = lines[max(likeness)[-1]] if likeness else []
        main = {part for part in line[-MOST_PARTS:] if titles[part].type == "TV"}
        # Films and OVAs beside a series stand alone, unless their names run on from each other.
        own = {
            part
            for part in line[-MOST_PARTS:]
            if titles[part].type == titles[row].type
            and (not main or _likeness(words[part], words[row])[0] > _likeness(words[line[0]], words[row])[0])
        }
        parts[row] = main | own
        line.append(row)
    return parts


def _likeness(earlier: list[str], later: list[str]) -> tuple[int, bool]:
    """How many opening words two names share, and whether that is all of the earlier one."""
    shared = sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(earlier, later, strict=False)))
    return shared, shared == len(earlier)
