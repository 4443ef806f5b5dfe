"""What one member watches more, and likes better, than others who watch the same years.

It needs only the catalogue, so it is what makes picks among new titles personal.
"""

import numpy as np

from recommender.model.arrays import Floats, Rows
from recommender.model.history import History
from recommender.model.shelf import LABEL_PLACES, Shelf

# About how far liking, in standard deviations, follows a point of MAL's score.
_LIKING_PER_POINT = 0.7


class Leanings:
    """Each sum is divided by a little more than its count, so that a few titles prove little."""

    def __init__(self, history: History, shelf: Shelf) -> None:
        self._shelf, rows, share = shelf, history.rows, history.share
        by_year = np.bincount(shelf.season[rows] // 4, share, len(shelf.taste_by_year)).astype(np.float32)
        rated = share * history.has_opinion
        rated_count, merit = float(rated.sum()), shelf.standing.score[rows] - 7.5
        beyond = history.liking - _LIKING_PER_POINT * merit
        surprise = rated * (beyond - float(rated @ beyond) / (rated_count + 1))
        merit -= float(rated @ merit) / (rated_count + 1)
        self.trust_in_scores = float((rated * merit) @ beyond) / (float(rated @ merit**2) + 4)

        facets, expected = shelf.facets.of_row.take(rows, axis=0), by_year @ shelf.facets.share_by_year
        watched, liked, judged = (
            np.bincount(facets.ravel(), weights.repeat(facets.shape[1]), len(expected))
            for weights in (share, surprise, rated)
        )
        self._by_facet = np.array((np.log((watched + 1.5) / (expected + 1.5)), liked / (judged + 4)), "f4")
        self._by_facet[:, 0] = 0

        taste = shelf.taste.take(rows, axis=0)
        direction = (share @ taste - by_year @ shelf.taste_by_year) / (share.sum() + 6)
        self._in_taste = np.stack((direction, surprise @ taste / (rated_count + 15)))

    def evidence(self, rows: Rows) -> tuple[Floats, ...]:
        facets = self._by_facet.take(self._shelf.facets.of_row.take(rows, axis=0).T, axis=1)
        labels, in_taste = facets[:, :LABEL_PLACES], self._in_taste @ self._shelf.taste.take(rows, axis=0).T
        return labels.sum(axis=1), labels.min(axis=1), *facets[:, LABEL_PLACES:], in_taste
