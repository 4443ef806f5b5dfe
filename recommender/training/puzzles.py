"""What an autoencoder learns from: lists with some of their franchises hidden, anew each time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from scipy.sparse import csr_array

from recommender.model.arrays import Floats, Rows
from recommender.model.census import census, entry_classes
from recommender.model.habits import CHANNELS, Habits
from recommender.model.opinions import HIDDEN_SHARE
from recommender.training.corpus import Layout, Person, a_few_watched

SHORT_SHARE = 0.2
LEAST_HIDDEN, MOST_HIDDEN = 0.2, 0.6


@dataclass(frozen=True, slots=True)
class Pupil:
    """All about one person that is the same in every puzzle."""

    person: Person
    habits: Habits
    classes: Rows  # of each entry, for the census
    groups: Rows  # of each entry: its place among the habits, or one beyond them. A group is hidden as one
    columns: Rows  # those watched
    likings: Floats  # of those columns; NaN where the list gives no opinion
    weight: float

    @classmethod
    def of(cls, person: Person, layout: Layout, title_classes: Rows) -> Self:
        habits, slots, opinions = layout.habits(person), layout.slot[person.rows], person.opinions
        groups = np.where(
            slots >= 0, habits.slots.searchsorted(slots), len(habits.slots) + (slots < 0).cumsum()
        )
        entries, columns = layout.watched_columns(person)
        likings = np.where(opinions.has_opinion, opinions.liking, np.float32("nan"))[entries]
        classes = entry_classes(person.anime_list, title_classes[person.rows])
        return cls(person, habits, classes, groups.astype(np.int32), columns, likings, person.weight)


class Puzzles(NamedTuple):
    """A batch of lists."""

    shown: csr_array  # each list's channels in turn, by slots
    censuses: Floats
    shifts: Floats  # how far the share that was hidden moved the log odds
    weights: Floats  # lists by columns; 0 where the franchise is shown, or the list is older than the title
    # One for each watched title:
    people: Rows
    columns: Rows
    labels: Floats
    likings: Floats


class _Puzzle(NamedTuple):
    habits: Habits
    classes: Rows
    shift: float
    label: float
    weight: float


def set_puzzles(pupils: Sequence[Pupil], layout: Layout, random: np.random.Generator) -> Puzzles:
    habits, classes, *numbers = zip(*(_hide(pupil, layout, random) for pupil in pupils), strict=True)
    shifts, labels, weights = np.array(numbers, np.float32)
    slots = np.concatenate([one.slots for one in habits])
    owners = np.arange(len(pupils)).repeat([len(one.slots) for one in habits])
    values = np.hstack([one.levelled for one in habits])
    channels, places = np.nonzero(values)
    shown = csr_array(
        (values[channels, places], (CHANNELS * owners[places] + channels, slots[places])),
        (CHANNELS * len(pupils), len(layout.slot_rows)),
    )
    is_open = np.ones((len(pupils), len(layout.slot_rows)), np.bool_)
    is_open[owners, slots] = False
    is_open = is_open.take(layout.slot[layout.column_rows], axis=1)
    settled = np.array([pupil.person.settled_day for pupil in pupils], np.int32)
    is_open &= layout.catalog.start_day[layout.column_rows] <= settled[:, None]

    people = np.arange(len(pupils)).repeat([len(pupil.columns) for pupil in pupils])
    columns, likings = map(np.concatenate, zip(*((one.columns, one.likings) for one in pupils), strict=True))
    found = is_open[people, columns]
    return Puzzles(
        shown,
        np.array([census(one) for one in classes]),
        shifts,
        is_open * (weights[:, None] / len(pupils)),
        people[found],
        columns[found],
        labels[people[found]],
        likings[found],
    )


def _hide(pupil: Pupil, layout: Layout, random: np.random.Generator) -> _Puzzle:
    if random.random() < SHORT_SHARE:
        few = a_few_watched(pupil.person, random)
        # A few titles do not tell who has a long list, so playing those people down would skew the odds.
        return _Puzzle(
            layout.habits(pupil.person.where(few)), pupil.classes[few], 0, HIDDEN_SHARE, pupil.weight**0.3
        )
    share = random.uniform(LEAST_HIDDEN, MOST_HIDDEN)
    is_shown = random.random(len(pupil.groups) + 1) > share
    habits = pupil.habits.where(is_shown[: len(pupil.habits.slots)])
    classes = pupil.classes.compress(is_shown[pupil.groups], axis=0)
    return _Puzzle(habits, classes, np.log(share / HIDDEN_SHARE), 1, pupil.weight)
