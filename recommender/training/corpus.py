"""Training lists lined up with the catalogue, and the choice of which titles get weights of their own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self, TypeVar

import numpy as np
from scipy.sparse import csr_array

from data.errors import InputError
from data.lists import AnimeList, TrainingList
from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Mask, Rows, best_first, first_of_each
from recommender.model.habits import Habits
from recommender.model.model import Known
from recommender.model.opinions import Opinions
from recommender.model.reading import LONGEST_SHORT_LIST

# Until a title is this old, its absence from a list means "not yet" rather than "no".
SETTLING_DAYS = 60
MOST_FRANCHISES = 3600
FEWEST_WATCHERS = 15
FEWEST_FOR_A_RECORD = 3
FEWEST_LISTS = 50
_Each = TypeVar("_Each")


class TooFewListsError(InputError):
    """There is not enough to learn from."""


@dataclass(frozen=True, slots=True)
class Person:
    """One training list, cut to the titles in the catalogue."""

    anime_list: AnimeList
    rows: Rows
    opinions: Opinions
    settled_day: int  # the list says nothing about titles that started after this

    @classmethod
    def of(cls, training_list: TrainingList, catalog: Catalog) -> Self:
        rows = catalog.rows(training_list.anime_list.ids)
        anime_list = training_list.anime_list.where(rows >= 0)
        settled_day = training_list.fetched_on.toordinal() - SETTLING_DAYS
        return cls(anime_list, rows[rows >= 0], Opinions.of(anime_list), settled_day)

    def where(self, keep: Mask) -> Self:
        anime_list = self.anime_list.where(keep)
        return type(self)(anime_list, self.rows[keep], Opinions.of(anime_list), self.settled_day)

    @property
    def seen_rows(self) -> Rows:
        return self.rows[self.opinions.watched]

    @property
    def weight(self) -> float:
        """Someone who has watched everything says less about each title."""
        return float(((self.opinions.watched.sum() + 40) / 200) ** -0.5)


def gather_people(lists: Sequence[TrainingList], catalog: Catalog) -> list[Person]:
    people = (Person.of(training_list, catalog) for training_list in lists)
    return [person for person in people if len(person.seen_rows) >= 5]


def a_few_of(lengths: Rows, random: np.random.Generator) -> tuple[Rows, Rows]:
    """Draws a short list from each of these, and gives its places in them with the number of its owner."""
    counts = random.integers(LONGEST_SHORT_LIST + 1, size=len(lengths)) * (lengths > 0)
    owners, longest = np.arange(len(lengths)).repeat(counts), lengths.max(initial=1)
    owners, places = np.divmod(np.unique(owners * longest + random.integers(lengths[owners])), longest)
    return places, owners


def chunks(people: Sequence[_Each], size: int = 1024) -> Iterator[Sequence[_Each]]:
    """Dense tables are made a chunk at a time, so memory does not grow with the number of lists."""
    return (people[start : start + size] for start in range(0, len(people), size))


def by_slot(habits: Sequence[Habits], values: Sequence[Floats], slot_count: int) -> csr_array:
    """People by slots, given a value for each of their habits."""
    starts = np.cumsum([0, *(len(one.slots) for one in habits)])
    slots = np.concatenate([one.slots for one in habits])
    table = csr_array((np.concatenate(values), slots, starts), (len(habits), slot_count))
    table.eliminate_zeros()
    return table


def witnesses(people: Sequence[Person], catalog: Catalog) -> Rows:
    """For each row, how many of the lists were collected late enough to hold it."""
    days = np.sort([person.settled_day for person in people])
    return len(days) - np.searchsorted(days, catalog.start_day)


@dataclass(frozen=True, eq=False)
class Layout:
    """Which franchises are inputs (slots) and which starts are outputs (columns)."""

    catalog: Catalog
    is_known: Mask
    slot: Rows  # by row, as are the next two
    column: Rows
    weight: Floats
    slot_rows: Rows  # the best-known title of each slot
    column_rows: Rows

    @classmethod
    def of(cls, people: Sequence[Person], catalog: Catalog) -> Self:
        watchers = np.zeros(len(catalog))
        for person in people:
            watchers[person.seen_rows] += catalog.start_day[person.seen_rows] <= person.settled_day
        # Between a count and a rate, so that titles which few lists could hold get their places too.
        fame = (watchers / np.sqrt(witnesses(people, catalog) + 1)).astype(np.float32)
        is_known, is_common = watchers >= FEWEST_FOR_A_RECORD, watchers >= FEWEST_WATCHERS

        famous = best_first(fame * is_common, int(is_common.sum()))
        slot_rows = _first_of_each_franchise(famous, catalog)[:MOST_FRANCHISES]
        slot = _numbered_by_franchise(slot_rows, np.arange(len(slot_rows)), catalog)
        column_rows = famous[catalog.is_start[famous] & (slot[famous] >= 0)][:MOST_FRANCHISES]
        own = np.full(len(catalog), -1)
        own[column_rows] = np.arange(len(column_rows))
        leads = _first_of_each_franchise(column_rows, catalog)
        column = np.where(own >= 0, own, _numbered_by_franchise(leads, own[leads], catalog))

        most = np.ones(len(catalog))
        np.maximum.at(most, catalog.franchise, watchers)
        weight = np.where(is_known, watchers / most[catalog.franchise], 1).astype(np.float32)
        return cls(catalog, is_known, slot, np.where(is_known, column, -1), weight, slot_rows, column_rows)

    def known(self) -> Known:
        keep = self.is_known
        slot, column = self.slot[keep].astype(np.int16), self.column[keep].astype(np.int16)
        return Known(self.catalog.ids[keep], slot, column, self.weight[keep])

    def habits(self, person: Person) -> Habits:
        return Habits.of(self.slot[person.rows], person.opinions, self.weight[person.rows])

    def watched_columns(self, person: Person) -> tuple[Rows, Rows]:
        """The entries that are outputs and were watched, and their columns."""
        columns = self.column[person.rows]
        entries = np.flatnonzero(person.opinions.watched & (columns >= 0))
        entries = entries[self.column_rows[columns[entries]] == person.rows[entries]]
        return entries, columns[entries]


def lay_out(people: Sequence[Person], catalog: Catalog) -> Layout:
    if len(people) >= FEWEST_LISTS and len((layout := Layout.of(people, catalog)).column_rows) >= 10:
        return layout
    raise TooFewListsError(
        f"Training needs at least {FEWEST_LISTS} lists with titles in common, which the catalogue must date "
        f"or score, and {len(people)} stored lists hold five of its titles; import or crawl more."
    )


def _first_of_each_franchise(rows: Rows, catalog: Catalog) -> Rows:
    return rows[first_of_each(catalog.franchise[rows])]


def _numbered_by_franchise(rows: Rows, numbers: Rows, catalog: Catalog) -> Rows:
    by_franchise = np.full(len(catalog), -1)
    by_franchise[catalog.franchise[rows]] = numbers
    return by_franchise[catalog.franchise]
