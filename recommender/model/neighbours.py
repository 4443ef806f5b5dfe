"""How one member took to the franchises that are most like a title: with the same fans, or scored alike.

The other parts sum a list up, which blurs the few entries that say most about any one title.
"""

import numpy as np

from recommender.model.arrays import Floats, of_length
from recommender.model.candidates import Candidates, closeness
from recommender.model.history import History
from recommender.model.ratings import Ratings
from recommender.model.shelf import Shelf


class Neighbours:
    """Each sum is set against a little more than its count, so that a distant neighbour proves little."""

    def __init__(
        self, history: History, surprise: Floats, landmark_chances: Floats, shelf: Shelf, ratings: Ratings
    ) -> None:
        """`surprise` is by franchise: how much more they liked it than was to be expected."""
        self._shelf, self._ratings, self._leads = shelf, ratings, history.leads
        judged = history.judged_by_franchise
        stalling = history.by_franchise(history.stalling)
        self._facts = np.array((np.ones_like(judged), judged, surprise, stalling))
        # As many landmarks as they have watched franchises, spread as someone like them would spread them.
        self._expected = (landmark_chances * (len(judged) / (landmark_chances.sum() + 1e-9))).clip(max=1)

    def evidence(self, candidates: Candidates) -> Floats:
        """For each kind of neighbour, what `_among` tells. Last, how many more they watched than is usual.

        Another part of the title's own franchise counts as watched, but never as expected.
        """
        # Not kept, since for a large group of long lists that would be tens of megabytes.
        by_fans = self._among(of_length(self._shelf.taste.take(self._leads, axis=0)), candidates.direction)
        own, theirs = (self._shelf.slot[rows] for rows in (self._leads, candidates.rows))
        by_scores = self._among(self._ratings.directions[own], self._ratings.directions[theirs])
        expected = np.log(candidates.near_landmarks @ self._expected + 0.5)
        return np.array((*by_fans, *by_scores, by_fans[0] - expected))

    def _among(self, own: Floats, directions: Floats) -> tuple[Floats, Floats, Floats]:
        """How many neighbours they watched, and how much more than usual they liked and stalled on them."""
        watched, judged, surprise, stalling = self._facts @ closeness(own, directions)
        return np.log(watched + 0.5), surprise / (judged + 1), stalling / (watched + 1)
