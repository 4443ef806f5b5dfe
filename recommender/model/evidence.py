"""One member's list against the shelf: the evidence that the judge weighs for each title."""

from functools import cache

import numpy as np

from data.lists import AnimeList, Status
from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows
from recommender.model.habits import Habits
from recommender.model.model import Crowd
from recommender.model.network import sigmoid
from recommender.model.opinions import Opinions, Outcome
from recommender.model.shelf import LABEL_PLACES, Shelf

_SEASON_SPANS = (0.5, 2.5, 10)


class Viewer:
    """All that one list says, worked out once and then asked about any titles."""

    def __init__(self, anime_list: AnimeList, catalog: Catalog, shelf: Shelf, crowd: Crowd) -> None:
        self.anime_list, self._catalog, self._shelf = anime_list, catalog, shelf
        self.opinions = opinions = Opinions.of(anime_list)
        self.rows = rows = catalog.rows(anime_list.ids)
        stored = rows >= 0
        # Titles that the catalogue still lacks count too, if the model knows them.
        self.slots, weights = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
        self.slots[stored], weights[stored] = shelf.slot[rows[stored]], shelf.weight[rows[stored]]
        if not stored.all():
            self.slots[~stored], _, weights[~stored] = crowd.known.lookup(anime_list.ids[~stored])
        self._ask_crowd(Habits.of(self.slots, opinions, weights), crowd)

        seen = stored & opinions.watched
        self._seen = rows[seen]
        self._liking, self._has_opinion = (
            opinions.liking[seen],
            (opinions.scored | (opinions.liking < 0))[seen],
        )
        self._planned = rows[stored & ~opinions.watched]
        self._franchises, self._franchise_place = np.unique(
            catalog.franchise[self._seen], return_inverse=True
        )
        audience = shelf.standing.audience[self._seen]
        self._franchise_audience = np.bincount(self._franchise_place, audience)
        self._share = (audience / self._franchise_audience[self._franchise_place]).astype(np.float32)
        self._read_seasons()
        self._read_leanings()
        self._summary = self._summarise(seen)

    def _ask_crowd(self, habits: Habits, crowd: Crowd) -> None:
        """Each table has a spare last place, which the -1 of an unknown title reads."""
        self.habits = habits
        network = crowd.autoencoder
        outputs = network.finish(network.first.weigh(*habits.network_inputs(len(crowd.taste.counts))))
        linear = crowd.linear.weigh(habits.slots, np.stack((habits.interest, habits.liking, habits.planned)))
        agreement = crowd.agreement.weigh(habits.slots, habits.liking)
        self._crowd = np.zeros((6, len(agreement) + 1), np.float32)
        self._crowd[:2, :-1], self._crowd[2:5, :-1], self._crowd[5, :-1] = (
            outputs.reshape(2, -1),
            linear,
            agreement,
        )

    def _read_seasons(self) -> None:
        """How much of what aired around each season this person watches, for each million of audience."""
        shelf, seasons = self._shelf, len(self._shelf.audience_by_season)
        watched = np.bincount(shelf.season[self._seen], minlength=seasons).astype(np.float32)
        planned = np.bincount(shelf.season[self._planned], minlength=seasons).astype(np.float32)
        offered, near = shelf.audience_by_season / 1e6, _nearness(seasons)
        rates = (near @ watched + 0.3) / (near @ offered + 1)
        later = np.cumsum(watched[::-1])[::-1] - watched
        newest = np.flatnonzero(watched).max(initial=0)
        self._rate = rates[1]
        self._by_season = np.vstack(
            (
                np.log(rates),
                np.log1p(near[1] @ planned),
                np.log1p(later),
                np.log1p(watched.sum() - later),
                np.arcsinh((np.arange(seasons) - newest).clip(-60, 12) / 2),
            ),
            dtype=np.float32,
        )

    def _read_leanings(self) -> None:
        """What they watch more, and like better, than others who watch the same years."""
        shelf, share = self._shelf, self._share
        by_year = np.bincount(shelf.season[self._seen] // 4, share, len(shelf.taste_by_year)).astype(
            np.float32
        )
        rated = share * self._has_opinion
        merit = shelf.standing.score[self._seen] - 7.5
        beyond = self._liking - 0.7 * merit
        surprise = rated * (beyond - float(rated @ beyond) / (float(rated.sum()) + 1))

        facets, expected = shelf.facets.of_row[self._seen], by_year @ shelf.facets.share_by_year
        watched, liked, judged = (
            np.bincount(facets.ravel(), np.repeat(weights, facets.shape[1]), len(expected))
            for weights in (share, surprise, rated)
        )
        self._by_facet = np.stack(
            (np.log((watched + 1.5) / (expected + 1.5)), liked / (judged + 4)), dtype="f4"
        )
        self._by_facet[:, 0] = 0

        taste = shelf.taste[self._seen]
        self._leaning = np.stack(
            (
                (share @ taste - by_year @ shelf.taste_by_year) / (share.sum() + 6),
                surprise @ taste / (rated.sum() + 15),
            )
        )
        centred = merit - float(rated @ merit) / (float(rated.sum()) + 1)
        self._trust_in_scores = float((rated * centred) @ beyond) / (float(rated @ centred**2) + 4)
        lead = share > 0.3
        self._near = (taste[lead], np.stack((share, surprise, rated))[:, lead])

    def _summarise(self, seen: np.ndarray) -> Floats:
        opinions, traits = self.opinions, self._shelf.traits
        count, franchises = len(self._seen), len(self._franchises)
        statuses = np.bincount(self.anime_list.statuses, minlength=max(Status) + 1)
        outcomes = np.bincount(opinions.outcome[opinions.watched], minlength=len(Outcome))
        standing = self._shelf.standing
        return np.array(
            (
                np.log1p(count),
                np.log1p(franchises),
                np.log1p(len(self.habits.slots)),
                np.log1p(len(self._planned)),
                opinions.mean,
                opinions.spread,
                self._trust_in_scores,
                statuses[Status.DROPPED] / (count + 5),
                (statuses[Status.WATCHING] + statuses[Status.ON_HOLD]) / (count + 5),
                *(outcomes / (count + 2)),
                (self._share @ np.log(standing.audience[self._seen]) + 13) / (franchises + 1),
                (self._share @ standing.score[self._seen] + 7.7) / (franchises + 1),
                (self._share @ (self._shelf.slot[self._seen] < 0)) / (franchises + 1),
                (self._catalog.kind[self._seen] > 1).sum() / (count + 5),
            ),
            np.float32,
        )

    def rough_chance(self, rows: Rows) -> Floats:
        """A cheap guess at the chance of watching each title, good enough to shortlist by."""
        shelf = self._shelf
        columns = shelf.column[rows]
        by_crowd = sigmoid(self._crowd[0])[columns] * shelf.weight[rows] * (columns >= 0)
        by_audience = shelf.standing.audience[rows] / 3e6 * self._rate[shelf.season[rows]]
        chance = np.where(columns >= 0, by_crowd + 0.1 * by_audience, by_audience)
        is_followed = np.zeros(len(shelf.slot), np.bool_)
        is_followed[self._franchises] = True
        return np.where(is_followed[self._catalog.franchise[rows]], 0.05 + 3 * chance, chance)

    def evidence(self, rows: Rows) -> Floats:
        """Rows by kinds of evidence."""
        shelf = self._shelf
        crowd = self._crowd.take(shelf.column[rows], axis=1)
        crowd[2:] = np.arcsinh(crowd[2:] * np.array([[30], [30], [30], [10]], np.float32))
        facets = self._by_facet.take(shelf.facets.of_row[rows].T, axis=1)
        labels = facets[:, :LABEL_PLACES]
        taste = shelf.taste[rows].T
        near = np.maximum(self._near[0] @ taste, 0)
        near *= near
        near *= near
        near = self._near[1] @ near
        kinds = (
            crowd,
            shelf.traits[rows].T,
            self._by_season.take(shelf.season[rows], axis=1),
            labels.sum(axis=1),
            labels.min(axis=1),
            *facets[:, LABEL_PLACES:],
            self._leaning @ taste,
            np.log(near[0] + 0.01),
            near[1] / (near[2] + 0.3),
            self._own_franchise(rows),
            np.broadcast_to(self._summary[:, None], (len(self._summary), len(rows))),
        )
        return np.vstack(kinds, dtype=np.float32).T

    def _own_franchise(self, rows: Rows) -> Floats:
        """How they took to the other parts of each title's franchise: all zero if they have seen none."""
        from recommender.model.arrays import positions

        catalog, place = self._catalog, self._franchise_place
        evidence = np.zeros((7, len(rows)), np.float32)
        places = positions(self._franchises, catalog.franchise[rows])
        followed = np.flatnonzero(places >= 0)
        if not len(followed):
            return evidence
        places, rows = places[followed], rows[followed]
        days, audience = catalog.start_day[self._seen], self._shelf.standing.audience
        latest, smallest = (
            np.zeros(len(self._franchises), np.int32),
            np.full(len(self._franchises), np.inf, "f4"),
        )
        np.maximum.at(latest, place, days)
        np.minimum.at(smallest, place, audience[self._seen])
        evidence[:, followed] = (
            np.ones(len(rows)),
            np.log(np.bincount(place))[places],
            np.bincount(place, self._share * self._liking)[places],
            np.bincount(place, self._share * self._has_opinion)[places],
            np.arcsinh((latest[places] - catalog.start_day[rows]).clip(-4000, 4000) / 200),
            np.log(smallest[places] / audience[rows]),
            np.log(self._franchise_audience[places] / audience[rows]),
        )
        return evidence


@cache
def _nearness(seasons: int) -> Floats:
    """For each span, how much each season says about each other."""
    gaps = np.arange(seasons)[:, None] - np.arange(seasons)
    return np.stack(
        [np.exp(-0.5 * (gaps / span) ** 2) * (abs(gaps) < 5 * span) for span in _SEASON_SPANS], dtype="f4"
    )
