"""What the stored relations prove about the titles of a catalogue."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from data.titles import Relation, Title
from recommender.airing import UNDATED

# Shared characters and "other" links would join half of all anime into one franchise.
SAME_FRANCHISE = frozenset(
    {"sequel", "prequel", "side_story", "summary", "alternative", "parent", "spin_off"}
)
# No real chain comes near this, and it keeps a made-up table from costing time by the square of its size.
MOST_PARTS = 100
_SEEN_FROM_THE_OTHER_END = {"sequel": "prequel", "side_story": "parent"}


class Links:
    """The relations between rows. `titles` are the rows, and `days` their first days on air."""

    def __init__(self, titles: Sequence[Title], days: Sequence[int], relations: Sequence[Relation]) -> None:
        self._titles, self._days = titles, days
        self.pairs: list[tuple[int, int]] = []
        self.to_absent: list[tuple[int, int]] = []  # a row, and a related id that the catalogue lacks
        self.undecided: set[int] = set()  # rows with a prequel that cannot be placed in time
        self.recaps: dict[int, set[int]] = defaultdict(set)  # a recap, and what it retells
        self.alternatives: dict[int, set[int]] = defaultdict(set)
        self._prequels: dict[int, set[int]] = defaultdict(set)
        self._parents: dict[int, set[int]] = defaultdict(set)
        rows = {title.anime_id: row for row, title in enumerate(titles)}
        for link in relations:
            row, other = rows.get(link.anime_id), rows.get(link.related_id)
            if row is None or row == other or link.relation not in SAME_FRANCHISE:
                continue
            if other is None:
                self.to_absent.append((row, link.related_id))
                if link.relation == "prequel":
                    self.undecided.add(row)
                continue
            self.pairs.append((row, other))
            self._add(row, other, link.relation)
            if not titles[other].relations_known and link.relation in _SEEN_FROM_THE_OTHER_END:
                self._add(other, row, _SEEN_FROM_THE_OTHER_END[link.relation])

    def _add(self, row: int, other: int, relation: str) -> None:
        day, other_day = self._days[row], self._days[other]
        is_earlier = UNDATED < other_day < day
        if relation == "summary":
            self.recaps[other].add(row)
        elif relation == "alternative":
            self.alternatives[row].add(other)
            self.alternatives[other].add(row)
        elif relation == "prequel" and is_earlier:
            self._prequels[row].add(other)
        elif relation == "prequel" and UNDATED in (day, other_day):
            self.undecided.add(row)
        elif (
            relation == "parent" and is_earlier and self._titles[other].type == "TV" != self._titles[row].type
        ):
            self._parents[row].add(other)

    def before(self, row: int) -> set[int]:
        """The series of which a title is a side story, and every chain of prequels that aired earlier."""
        found = set(self._parents.get(row, ()))
        waiting = [row, *found]
        while waiting and len(found) < MOST_PARTS:
            new = self._prequels.get(waiting.pop(), set()) - found
            found |= new
            waiting += new
        return found

    def continuations(self) -> NDArray[np.bool_]:
        """Side stories of a series, and titles whose prequels reach a series or their own type."""
        kinds_before: dict[int, set[str | None]] = {}
        continues = np.zeros(len(self._titles), np.bool_)
        for row in sorted(self._prequels, key=self._days.__getitem__):
            kinds = kinds_before[row] = {self._titles[prequel].type for prequel in self._prequels[row]}
            kinds.update(*(kinds_before.get(prequel, ()) for prequel in self._prequels[row]))
            continues[row] = "TV" in kinds or self._titles[row].type in kinds
        continues[list(self._parents)] = True
        return continues
