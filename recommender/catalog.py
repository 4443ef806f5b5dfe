"""The catalogue as plain arrays, one row a title, which is all that rules and ranking read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from data.genres import LABELS, find_label
from data.titles import Relation, Title
from recommender.airing import UNDATED, airing
from recommender.continuations import STORY_TYPES
from recommender.earlier_parts import earlier_parts
from recommender.franchises import NO_LINEAGE, Lineage, find_franchises
from recommender.links import Links
from recommender.model.arrays import positions
from recommender.names import index_names

__all__ = ["KINDS", "Catalog", "Lineage", "build_catalog", "in_catalog_order"]

KINDS = (*(kind.lower() for kind in STORY_TYPES), "other")
# MAL's ids are far below this. Larger ones are found by bisection, so they cannot blow the table up.
_TABLED_IDS = 1_000_000


@dataclass(frozen=True, slots=True, eq=False)
class Catalog:
    """Rows are sorted by id. Floats are NaN where the value is unknown."""

    ids: NDArray[np.int32]
    franchise: NDArray[np.int32]  # numbered from 0 without gaps
    is_start: NDArray[np.bool_]  # a newcomer can begin here once it has aired; never adult
    is_sequel: NDArray[np.bool_]  # a continuation that `sequels` can allow; never adult or a recap
    is_adult: NDArray[np.bool_]
    kind: NDArray[np.int8]  # a position in KINDS
    year: NDArray[np.float32]
    season: NDArray[np.int32]  # a Season's number, or -1
    start_day: NDArray[np.int32]  # a date's ordinal: 1 if undated but known to have aired, else the largest
    episodes: NDArray[np.float32]
    hours: NDArray[np.float32]
    members: NDArray[np.float32]
    score: NDArray[np.float32]
    labels: NDArray[np.bool_]  # rows by LABELS, stored by column
    # Need i belongs to the sequel need_rows[i]. Any row in its stretch of need_parts meets it.
    need_rows: NDArray[np.int32]
    need_starts: NDArray[np.int32]
    need_parts: NDArray[np.int32]
    # For search; see NameIndex.
    keys: NDArray[np.uint8]
    key_starts: NDArray[np.int32]
    key_rows: NDArray[np.int32]
    key_row_starts: NDArray[np.int32]
    is_guessed: NDArray[np.bool_]  # whether it is a start or a sequel is not proven
    proven_franchise: NDArray[np.int32]  # the franchise without guesses; -1 where nothing is proven
    absent_ids: NDArray[np.int32]  # titles that are not stored yet, but whose franchise is
    absent_franchise: NDArray[np.int32]
    row_by_id: NDArray[np.int32]  # begins and ends with -1

    def __len__(self) -> int:
        return len(self.ids)

    def rows(self, ids: ArrayLike) -> NDArray[np.int32]:
        """Row numbers, with -1 for ids that the catalogue lacks."""
        wanted = np.asarray(ids, np.int64)
        if len(self.ids) and not 0 < self.ids[0] <= self.ids[-1] < _TABLED_IDS:
            return positions(self.ids, wanted).astype(np.int32)
        return self.row_by_id.take(wanted, mode="clip")

    def start_of(self, row: int) -> int | None:
        """Where a newcomer begins in order to reach this row; the row itself if it is a start."""
        if self.is_start[row]:
            return row
        lengths = np.diff(self.need_starts, append=len(self.need_parts))
        parts = self.need_parts[np.repeat(self.need_rows == row, lengths)]
        if not self.is_start[parts].any():
            parts = np.flatnonzero(
                (self.franchise == self.franchise[row]) & (self.start_day <= self.start_day[row])
            )
        starts = parts[self.is_start[parts]]
        return int(starts[np.nan_to_num(self.members[starts]).argmax()]) if len(starts) else None

    def lineage(self) -> Lineage:
        """What is proven, for a starter model to ship. Guesses are left out, to be made afresh."""
        known = self.proven_franchise >= 0
        may_start, may_continue = self.is_start | self.is_guessed, self.is_sequel | self.is_guessed
        return Lineage(self.ids[known], self.proven_franchise[known], may_start[known], may_continue[known])


def in_catalog_order(titles: Sequence[Title]) -> list[Title]:
    """One title a row. Of two with one id, the later counts."""
    return sorted({title.anime_id: title for title in titles}.values(), key=lambda title: title.anime_id)


def build_catalog(
    titles: Sequence[Title],
    relations: Sequence[Relation],
    lineage: Lineage | None = None,
    aired_ids: ArrayLike = (),
) -> Catalog:
    """`aired_ids` are known to have aired, whatever dates the titles lack."""
    titles = in_catalog_order(titles)
    ids = np.array([title.anime_id for title in titles], np.int32)
    earliest_day, start_day, season = np.array([airing(title) for title in titles], np.int32).reshape(-1, 3).T
    start_day[(earliest_day == UNDATED) & np.isin(ids, aired_ids)] = 1
    days = earliest_day.tolist()
    links = Links(titles, days, relations)
    franchises = find_franchises(titles, days, links, lineage or NO_LINEAGE)
    needs = list(earlier_parts(titles, days, links, franchises))
    kinds = {kind: place for place, kind in enumerate(STORY_TYPES)}
    return Catalog(
        ids=ids,
        is_adult=np.array([title.is_adult for title in titles], np.bool_),
        kind=np.array([kinds.get(title.type or "", len(kinds)) for title in titles], np.int8),
        year=_floats(title.year or _year_in(title.start_date) for title in titles),
        season=season.copy(),
        start_day=start_day.copy(),
        episodes=_floats(title.episodes for title in titles),
        hours=_floats(title.hours for title in titles),
        members=_floats(title.members for title in titles),
        score=_floats(title.score for title in titles),
        labels=_label_table(titles),
        need_rows=np.array([row for row, _ in needs], np.int32),
        need_starts=np.cumsum([0, *(len(need) for _, need in needs)], dtype=np.int32)[:-1],
        need_parts=np.array([part for _, need in needs for part in need], np.int32),
        row_by_id=_row_table(ids),
        **franchises._asdict(),
        **index_names(titles)._asdict(),
    )


def _floats(values: Iterable[float | None]) -> NDArray[np.float32]:
    """MAL writes an unknown number as 0."""
    return np.array([value or np.nan for value in values], np.float32)


def _year_in(start_date: str | None) -> int | None:
    return int(start_date[:4]) if start_date and start_date[:4].isdecimal() else None


def _label_table(titles: Sequence[Title]) -> NDArray[np.bool_]:
    used = {name for title in titles for name in title.labels}
    columns = {name: LABELS.index(label) for name in used if (label := find_label(name))}
    table = np.zeros((len(titles), len(LABELS)), np.bool_, order="F")
    for row, title in enumerate(titles):
        for name in title.labels:
            if name in columns:
                table[row, columns[name]] = True
    return table


def _row_table(ids: NDArray[np.int32]) -> NDArray[np.int32]:
    rows = np.flatnonzero((ids > 0) & (ids < _TABLED_IDS))
    table = np.full(ids[rows].max(initial=0) + 2, -1, np.int32)
    table[ids[rows]] = rows
    return table
