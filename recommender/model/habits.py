"""A list folded into franchises, as the collaborative models read it. A franchise counts once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.model.arrays import Floats, Rows
from recommender.model.opinions import Reactions

CHANNELS = 5
# Scores for several parts of a franchise say more than one does, but they are far from independent.
_MOST_OPINIONS = 3


@dataclass(frozen=True, slots=True)
class Habits:
    """Arrays run over `slots`: the model's numbers for the franchises on the list."""

    slots: Rows
    # Five rows: watched (0 or 1); liking; planned (1 where nothing of it was watched); how far they
    # followed it into its lesser-known parts; and the share of what they started that they did not finish.
    channels: Floats
    certainty: Floats  # of the liking: 0 where the list gives no opinion, 1 for a score on the main title

    @classmethod
    def of(cls, entry_slots: Rows, opinions: Reactions, entry_weights: Floats) -> Self:
        """`entry_slots` is -1 for a title that the model does not know."""
        known = entry_slots >= 0
        slots, place = np.unique(entry_slots[known], return_inverse=True)
        weights = entry_weights * opinions.watched
        total, judged, liking, lesser, unfinished = (
            np.bincount(place, by_entry[known], len(slots))
            for by_entry in (
                weights,
                weights * opinions.has_opinion,
                weights * opinions.liking,
                opinions.watched - weights,
                weights * ~opinions.finished,
            )
        )
        channels = (
            total > 0,
            liking / np.maximum(judged, 1e-9),
            total == 0,
            0.7 * np.log1p(lesser),
            unfinished / np.maximum(total, 1e-9),
        )
        certainty = np.sqrt(np.minimum(judged, _MOST_OPINIONS), dtype=np.float32)
        return cls(slots, np.array(channels, np.float32), certainty)

    @property
    def watched(self) -> Floats:
        watched: Floats = self.channels[0]
        return watched

    @property
    def liking(self) -> Floats:
        liking: Floats = self.channels[1]
        return liking

    @property
    def interest(self) -> Floats:
        """One number a franchise, for the linear model."""
        interest: Floats = np.array([1, 0.35, 0.3], np.float32) @ self.channels[:3]
        return interest

    def levelled(self, owners: Rows | None = None) -> Floats:
        """The channels, such that a long list speaks louder, but not in proportion.

        `owners` tells the lists apart, where these are the habits of several.
        """
        owners = np.zeros(len(self.slots), np.intp) if owners is None else owners
        watched, listed = np.bincount(owners, self.watched), np.bincount(owners)
        scales = (np.array((watched, watched, listed, watched, watched), np.float32) + 2) ** -0.25
        return self.channels * scales.take(owners, axis=1)
