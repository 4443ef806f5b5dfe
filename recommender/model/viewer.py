"""One member's list against the shelf: the evidence that the judges weigh for each title."""

import math
from collections.abc import Sequence

import numpy as np

from data.lists import AnimeList, Status
from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows
from recommender.model.candidates import Candidates
from recommender.model.history import History
from recommender.model.leanings import Leanings
from recommender.model.model import Crowd
from recommender.model.neighbours import Neighbours
from recommender.model.network import sigmoid, times
from recommender.model.opinions import HIDDEN_SHARE, Outcome
from recommender.model.reading import Reading, ask_twins
from recommender.model.seasonal import Seasonal
from recommender.model.shelf import Shelf

_LONGEST_LIST_OF_FAVOURITES = 60


class Viewer:
    """All that one list says, worked out once and then asked about any titles."""

    def __init__(
        self, reading: Reading, by_column: Floats, catalog: Catalog, shelf: Shelf, crowd: Crowd
    ) -> None:
        self.anime_list, self.opinions = reading.anime_list, reading.opinions
        self.reading, self.rows, self.slots = reading, reading.rows, reading.slots
        self._by_column, self._shelf, self._crowd = by_column, shelf, crowd
        self._place = crowd.ratings.place(reading.habits)
        self.history = History(self.rows, self.opinions, catalog, shelf)
        planned = self.rows[(self.rows >= 0) & ~self.opinions.watched]
        self._leanings = Leanings(self.history, shelf)
        surprise = self._surprise()
        self._seasonal = Seasonal(self.history, surprise, planned, shelf)
        # The directions of taste in which the twins expect more, which hold for titles they never met too.
        self._drawn_to = times(by_column[:, :-1], crowd.content.by_column.dense)
        self._neighbours = Neighbours(self.history, surprise, self._landmark_chances(), shelf, crowd.ratings)
        self._summary = self._summarise(catalog, len(reading.habits.slots), len(planned))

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
            *opinions.rounding,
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

    def _surprise(self) -> Floats:
        """By watched franchise: their liking beyond the score model's, or else beyond the score on MAL."""
        history, slots = self.history, self._shelf.slot[self.history.leads]
        expected = self._crowd.ratings.liking(self._place, slots) * history.judged_by_franchise
        beyond_mal = history.by_franchise(self._leanings.surprise)
        return np.where(slots >= 0, history.liking_by_franchise - expected, beyond_mal)

    def _landmark_chances(self) -> Floats:
        """Of having watched each, roughly."""
        shelf, rows = self._shelf, self._shelf.landmarks
        by_audience = -np.expm1(
            -self._seasonal.rate[shelf.season[rows]] * shelf.standing.audience[rows] / 1e6
        )
        by_crowd = sigmoid(self._by_column[0, shelf.column[rows]] - math.log(HIDDEN_SHARE))
        return np.where(shelf.column[rows] >= 0, by_crowd, by_audience)

    def evidence(self, candidates: Candidates) -> Floats:
        """Rows by kinds of evidence."""
        rows, columns = candidates.rows, self._shelf.column[candidates.rows]
        kinds = (
            self._by_column.take(columns, axis=1),
            self._drawn_to @ candidates.taste.T,
            self._neighbours.evidence(candidates),
            self._crowd.linear.evidence(self.reading.habits.slots, self.reading.levelled, columns),
            self._crowd.ratings.evidence(self._place, self._shelf.slot[rows]),
            self._shelf.traits.take(rows, axis=0).T,
            self._seasonal.evidence(rows),
            *self._leanings.evidence(candidates),
            self.history.evidence(rows),
            np.broadcast_to(self._summary[:, None], (len(self._summary), len(rows))),
        )
        return np.concatenate(kinds, dtype=np.float32).T

    def rough_chances(self) -> tuple[Floats, Floats]:
        """Of watching: for each column, and for each million of audience in each season."""
        return sigmoid(self._by_column[0]), self._seasonal.rate


def viewers_of(lists: Sequence[AnimeList], catalog: Catalog, shelf: Shelf, crowd: Crowd) -> list[Viewer]:
    """Together, because the autoencoders take little longer over many lists than over one."""
    readings = [Reading.of(one, catalog, shelf, crowd) for one in lists]
    answers = zip(readings, ask_twins(readings, crowd), strict=True)
    return [Viewer(reading, by_column, catalog, shelf, crowd) for reading, by_column in answers]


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
