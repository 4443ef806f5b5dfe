"""One member's list against the shelf: the evidence that the judge weighs for each title."""

from collections.abc import Sequence

import numpy as np

from data.lists import AnimeList, Status
from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows
from recommender.model.habits import Habits
from recommender.model.history import History
from recommender.model.leanings import Leanings
from recommender.model.model import Crowd
from recommender.model.network import sigmoid
from recommender.model.opinions import Opinions, Outcome
from recommender.model.seasonal import Seasonal
from recommender.model.shelf import Shelf

_LONGEST_LIST_OF_FAVOURITES = 60


class Viewer:
    """All that one list says, worked out once and then asked about any titles."""

    def __init__(self, anime_list: AnimeList, catalog: Catalog, shelf: Shelf, crowd: Crowd) -> None:
        self.anime_list, self._shelf = anime_list, shelf
        self.opinions = Opinions.of(anime_list)
        self.rows = rows = catalog.rows(anime_list.ids)
        stored = rows >= 0
        self.slots, weights = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
        self.slots[stored], weights[stored] = shelf.slot[rows[stored]], shelf.weight[rows[stored]]
        if not stored.all():  # titles that the catalogue still lacks count too, if the model knows them
            self.slots[~stored], _, weights[~stored] = crowd.known.lookup(anime_list.ids[~stored])
        habits = Habits.of(self.slots, self.opinions, weights)
        self._by_column = _ask_crowd(habits, crowd)
        self.history = History(rows, self.opinions, catalog, shelf)
        planned = rows[stored & ~self.opinions.watched]
        self._seasonal = Seasonal(self.history, planned, shelf)
        self._leanings = Leanings(self.history, shelf)
        self._summary = self._summarise(catalog, len(habits.slots), len(planned))

    @property
    def favourites(self) -> Rows:
        """The scored rows of a list that is a handful of titles with one top score; otherwise none.

        Titles that they later ticked as seen have no score, and do not change what the list is.
        """
        scored = self.opinions.scored & (self.rows >= 0) & (self.anime_list.statuses != Status.DROPPED.value)
        scores, size = self.anime_list.scores[scored], len(self.rows)
        is_few = size <= _LONGEST_LIST_OF_FAVOURITES and len(scores) >= (1 if len(scores) == size else 3)
        is_chosen = is_few and 9 <= scores.min() == scores.max()
        return self.rows[scored] if is_chosen else self.rows[:0]

    def _summarise(self, catalog: Catalog, known: int, planned: int) -> Floats:
        opinions, history, standing = self.opinions, self.history, self._shelf.standing
        count, franchises = len(history.rows), len(history.franchises)
        statuses = np.bincount(self.anime_list.statuses, minlength=max(Status) + 1).tolist()
        outcomes = np.bincount(opinions.outcome[opinions.watched], minlength=len(Outcome))
        # The constants are what a list with nothing on it is taken to say.
        summary = (
            *np.log1p((count, franchises, known, planned)),
            opinions.mean,
            opinions.spread,
            self._leanings.trust_in_scores,
            statuses[Status.DROPPED] / (outcomes.sum() + 5),
            (statuses[Status.WATCHING] + statuses[Status.ON_HOLD]) / (outcomes.sum() + 5),
            *(outcomes / (outcomes.sum() + 2)),
            (history.share @ np.log(standing.audience[history.rows]) + 13) / (franchises + 1),
            (history.share @ standing.score[history.rows] + 7.7) / (franchises + 1),
            (history.share @ (self._shelf.slot[history.rows] < 0)) / (franchises + 1),
            np.count_nonzero(~catalog.is_start[history.rows]) / (count + 5),
            np.count_nonzero(catalog.kind[history.rows] > 1) / (count + 5),
        )
        return np.array(summary, np.float32)

    def evidence(self, rows: Rows) -> Floats:
        """Rows by kinds of evidence."""
        by_crowd = self._by_column.take(self._shelf.column[rows], axis=1)
        by_crowd[2:] = np.arcsinh(30 * by_crowd[2:])
        kinds = (
            by_crowd,
            self._shelf.traits.take(rows, axis=0).T,
            self._seasonal.evidence(rows),
            *self._leanings.evidence(rows),
            self.history.evidence(rows),
            np.broadcast_to(self._summary[:, None], (len(self._summary), len(rows))),
        )
        return np.concatenate(kinds, dtype=np.float32).T

    def rough_chances(self) -> tuple[Floats, Floats]:
        """Of watching: for each column, and for each million of audience in each season."""
        return sigmoid(self._by_column[0]), self._seasonal.rate


def _ask_crowd(habits: Habits, crowd: Crowd) -> Floats:
    """What the collaborative models say of each column. The -1 of an unknown title reads a spare one."""
    network = crowd.autoencoder
    outputs = network.finish(network.first.weigh(*habits.network_inputs(len(crowd.linear.counts))))
    linear = crowd.linear.weigh(habits.slots, np.stack((habits.interest, habits.liking, habits.planned)))
    table = np.zeros((5, linear.shape[1] + 1), np.float32)
    table[:2, :-1], table[2:, :-1] = outputs.reshape(2, -1), linear
    return table


def rough_chance(viewers: Sequence[Viewer], rows: Rows, catalog: Catalog, shelf: Shelf) -> Floats:
    """A cheap guess at how many of these people would watch each title, good enough to shortlist by."""
    by_column, by_season = (
        sum(parts) for parts in zip(*(one.rough_chances() for one in viewers), strict=True)
    )
    columns = shelf.column.take(rows)
    by_audience = shelf.standing.audience.take(rows) / 3e6 * np.take(by_season, shelf.season.take(rows))
    by_crowd = np.take(by_column, columns) * shelf.weight.take(rows) + 0.1 * by_audience
    chance = np.where(columns >= 0, by_crowd, by_audience)
    is_followed = np.zeros(len(catalog), np.bool_)
    for viewer in viewers:
        is_followed[viewer.history.franchises] = True
    chances: Floats = np.where(is_followed.take(catalog.franchise.take(rows)), 0.05 + 3 * chance, chance)
    return chances


def rough_worth(viewers: Sequence[Viewer], rows: Rows, catalog: Catalog, shelf: Shelf) -> Floats:
    """The same, with better-scored titles ahead."""
    merit = np.exp(0.7 * (shelf.standing.score.take(rows) - 7))
    worth: Floats = rough_chance(viewers, rows, catalog, shelf) * merit
    return worth
