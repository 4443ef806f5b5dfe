"""What one member watches more and likes better than others who watch the same years, or stalls on.

It needs only the catalogue, so it is what makes picks among new titles personal.
"""

import numpy as np

from recommender.model.arrays import Floats
from recommender.model.candidates import Candidates
from recommender.model.history import History
from recommender.model.shelf import LABEL_PLACES, Shelf

# About how far liking, in standard deviations, follows a point of MAL's score.
_LIKING_PER_POINT = 0.7
# Tastes drift, so they are also read from the list's newest years alone.
_FADING_SEASONS = 14


class Leanings:
    """Each sum is divided by a little more than its count, so that a few titles prove little."""

    def __init__(self, history: History, shelf: Shelf) -> None:
        self._shelf, rows, seasons = shelf, history.rows, shelf.season[history.rows]
        rated = history.share * history.has_opinion
        rated_count, merit = float(rated.sum()), shelf.standing.score[rows] - 7.5
        beyond = history.liking - _LIKING_PER_POINT * merit
        # By watched title: how much more they liked it than its score on MAL suggests.
        self.surprise = history.has_opinion * (beyond - float(rated @ beyond) / (rated_count + 1))
        surprise = history.share * self.surprise
        merit -= float(rated @ merit) / (rated_count + 1)
        self.trust_in_scores = float((rated * merit) @ beyond) / (float(rated @ merit**2) + 4)

        freshness = np.exp((seasons - seasons.max(initial=0)) / np.float32(_FADING_SEASONS))
        shares = np.stack((history.share, history.share * freshness))
        by_year = np.array([np.bincount(seasons // 4, one, len(shelf.taste_by_year)) for one in shares], "f4")
        facets, expected = shelf.facets.of_row.take(rows, axis=0), by_year @ shelf.facets.share_by_year
        *watched, liked, judged, stalled = (
            np.bincount(facets.ravel(), weights.repeat(facets.shape[1]), expected.shape[1])
            for weights in (*shares, surprise, rated, history.share * history.stalling)
        )
        lifts = np.log((np.array(watched, "f4") + 1.5) / (expected + 1.5))
        self._by_facet = np.array((*lifts, liked / (judged + 4), stalled / (watched[0] + 4)), "f4")
        self._by_facet[:, 0] = 0

        taste = shelf.taste.take(rows, axis=0)
        drawn = (shares @ taste - by_year @ shelf.taste_by_year) / (shares.sum(axis=1, keepdims=True) + 6)
        self._in_taste = np.vstack((drawn, surprise @ taste / (rated_count + 15)))

    def evidence(self, candidates: Candidates) -> tuple[Floats, ...]:
        facets = self._by_facet.take(self._shelf.facets.of_row.take(candidates.rows, axis=0).T, axis=1)
        labels, in_taste = facets[:, :LABEL_PLACES], self._in_taste @ candidates.taste.T
        return labels.sum(axis=1), labels.min(axis=1), labels.max(axis=1), *facets[:, LABEL_PLACES:], in_taste
