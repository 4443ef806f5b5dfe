"""How one member took to the franchises that lie closest to a title in the taste space.

The other parts sum a list up, which blurs the few entries that say most about any one title.
"""

import numpy as np

from recommender.model.arrays import Floats, of_length
from recommender.model.candidates import Candidates, closeness
from recommender.model.history import History
from recommender.model.shelf import Shelf


class Neighbours:
    """Each sum is set against a little more than its count, so that a distant neighbour proves little."""

    def __init__(self, history: History, surprise: Floats, landmark_chances: Floats, shelf: Shelf) -> None:
        """`surprise` is by franchise: how much more they liked it than was to be expected."""
        self._taste, self._leads = shelf.taste, history.leads
        judged = history.by_franchise(history.has_opinion)
        self._facts = np.column_stack((np.ones_like(judged), judged, surprise))
        # As many landmarks as they have watched franchises, spread as someone like them would spread them.
        self._expected = (landmark_chances * (len(judged) / (landmark_chances.sum() + 1e-9))).clip(max=1)

    def evidence(self, candidates: Candidates) -> Floats:
        """How many they watched, how many more than expected, and how much better they liked them.

        Another part of the title's own franchise counts as watched, but never as expected.
        """
        # Not kept, since for a large group of long lists that would be tens of megabytes.
        directions = of_length(self._taste.take(self._leads, axis=0))
        watched, judged, surprise = (closeness(candidates.direction, directions) @ self._facts).T
        count, expected = np.log(watched + 0.5), np.log(candidates.near_landmarks @ self._expected + 0.5)
        return np.array((count, count - expected, surprise / (judged + 1)))
