"""What an autoencoder learns from: lists with most or some of their titles hidden, anew each time."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from data.lists import AnimeList
from recommender.model.arrays import Floats, Mask, Rows
from recommender.model.census import censuses, entry_classes
from recommender.model.habits import CHANNELS, Habits
from recommender.model.opinions import HIDDEN_SHARE, Reactions, own_scale
from recommender.training.corpus import Layout, Person, a_few_of

LEAST_HIDDEN, MOST_HIDDEN = 0.2, 0.6


class Puzzles(NamedTuple):
    """A batch of lists."""

    shown: csr_array  # each list's channels in turn, by slots
    censuses: Floats
    shifts: Floats  # how far the share that was hidden moved the log odds
    weights: Floats  # lists by columns; 0 where the franchise is shown, or the list is older than the title
    # One for each watched title that is asked about:
    lists: Rows
    columns: Rows
    labels: Floats
    likings: Floats  # NaN where the list gives no opinion
    outcomes: Rows


class _Runs:
    """Where each person's part lies in arrays that hold everyone's, end to end."""

    def __init__(self, lengths: Sequence[int]) -> None:
        self._lengths = np.array(lengths)
        self.starts = self._lengths.cumsum() - self._lengths

    def of(self, who: Rows) -> tuple[Rows, Rows]:
        """All their places, and for each its owner's place in `who`."""
        lengths = self._lengths[who]
        owners = np.arange(len(who)).repeat(lengths)
        return np.arange(len(owners)) + (self.starts[who] + lengths - lengths.cumsum())[owners], owners


class PuzzleSetter:
    """Works on a whole batch at once, as a million short lists are too many to set one by one."""

    def __init__(self, people: Sequence[Person], layout: Layout, title_classes: Rows) -> None:
        self._layout, self._title_classes = layout, title_classes
        self._weights = np.array([person.weight for person in people], np.float32)
        self._settled_days = np.array([person.settled_day for person in people], np.int32)
        self._watched_counts = np.array([len(person.seen_rows) for person in people])
        self._entry_runs = _Runs([len(person.rows) for person in people])
        self._rows, self._scores, self._statuses = map(
            np.concatenate, zip(*map(_watched_first, people), strict=True)
        )
        answers = [_answers(person, layout) for person in people]
        self._answer_runs = _Runs([len(columns) for columns, _, _ in answers])
        self._columns, self._likings, self._outcomes = map(np.concatenate, zip(*answers, strict=True))

    def set(self, who: Rows, short_share: float, column_count: int, random: np.random.Generator) -> Puzzles:
        layout, column_rows = self._layout, self._layout.column_rows[:column_count]
        is_short = random.random(len(who)) < short_share
        hidden_shares = random.uniform(LEAST_HIDDEN, MOST_HIDDEN, len(who))
        few, most = self._a_few(who, is_short, random), self._most(who, ~is_short, hidden_shares, random)
        entries, owners = map(np.concatenate, zip(few, most, strict=True))
        rows = self._rows[entries]
        shown = AnimeList(layout.catalog.ids[rows], self._scores[entries], self._statuses[entries])
        channels, is_listed = self._channels(shown, rows, owners, len(who))
        classes = entry_classes(shown, self._title_classes.take(rows, axis=0))

        is_open = ~is_listed.take(layout.slot[column_rows], axis=1)
        is_open &= layout.catalog.start_day[column_rows] <= self._settled_days[who, None]
        # A few titles do not tell who has a long list, so playing those people down would skew the odds.
        weights = np.where(is_short, self._weights[who] ** 0.3, self._weights[who]) / len(who)
        answers, lists = self._answer_runs.of(who)
        found = np.flatnonzero(self._columns[answers] < len(column_rows))
        found = found[is_open[lists[found], self._columns[answers[found]]]]
        answers, lists = answers[found], lists[found]
        return Puzzles(
            channels,
            censuses(classes, owners, len(who)),
            np.where(is_short, 0, np.log(hidden_shares / HIDDEN_SHARE)).astype(np.float32),
            is_open * weights[:, None],
            lists,
            self._columns[answers],
            np.where(is_short, HIDDEN_SHARE, 1).astype(np.float32)[lists],
            self._likings[answers],
            self._outcomes[answers],
        )

    def _a_few(self, who: Rows, chosen: Mask, random: np.random.Generator) -> tuple[Rows, Rows]:
        """The watched entries that are shown of the chosen people's lists, and their owners."""
        places, owners = a_few_of(self._watched_counts[who[chosen]], random)
        owners = np.flatnonzero(chosen)[owners]
        return self._entry_runs.starts[who[owners]] + places, owners

    def _most(
        self, who: Rows, chosen: Mask, shares: Floats, random: np.random.Generator
    ) -> tuple[Rows, Rows]:
        """Likewise, when whole franchises are hidden."""
        entries, places = self._entry_runs.of(who[chosen])
        owners, franchise = np.flatnonzero(chosen)[places], self._layout.catalog.franchise
        # Each list reads one row of draws from a starting point of its own.
        draws, starts = random.random(2 * len(franchise)), random.integers(len(franchise), size=len(who))
        is_shown = draws[starts[owners] + franchise[self._rows[entries]]] > shares[owners]
        return entries[is_shown], owners[is_shown]

    def _channels(self, shown: AnimeList, rows: Rows, owners: Rows, count: int) -> tuple[csr_array, Mask]:
        """Each list's channels in turn by slots, and lists by the slots that are on them."""
        slots, slot_count = self._layout.slot[rows], len(self._layout.slot_rows)
        cells = np.where(slots >= 0, owners * slot_count + slots, -1)
        habits = Habits.of(cells, _reactions(shown, owners), self._layout.weight[rows])
        owners, slots = np.divmod(habits.slots, slot_count)
        values = habits.levelled(owners)
        channels, places = np.nonzero(values)
        is_listed = np.zeros((count, slot_count), np.bool_)
        is_listed[owners, slots] = True
        where = (CHANNELS * owners[places] + channels, slots[places])
        return csr_array((values[channels, places], where), (CHANNELS * count, slot_count)), is_listed


def _reactions(shown: AnimeList, owners: Rows) -> Reactions:
    """Each on the scale that the shown part of its list suggests."""
    scored = shown.seen & (shown.scores > 0)
    counts: Floats = np.bincount(owners, scored).astype(np.float64)
    means: Floats = np.bincount(owners, scored * shown.scores) / np.maximum(counts, 1)
    squares: Floats = np.bincount(owners, scored * (shown.scores - means[owners]) ** 2).astype(np.float64)
    mean, spread = own_scale(counts, means, squares)
    return Reactions.on_scale(shown, mean[owners], spread[owners])


def _watched_first(person: Person) -> tuple[Rows, Floats, Rows]:
    order = np.argsort(~person.opinions.watched, kind="stable")
    return (
        person.rows[order].astype(np.int32),
        person.anime_list.scores[order],
        person.anime_list.statuses[order],
    )


def _answers(person: Person, layout: Layout) -> tuple[Rows, Floats, Rows]:
    opinions, (entries, columns) = person.opinions, layout.watched_columns(person)
    likings = np.where(opinions.has_opinion, opinions.liking, np.float32("nan"))
    return columns.astype(np.int16), likings[entries], opinions.outcome[entries].astype(np.int8)
