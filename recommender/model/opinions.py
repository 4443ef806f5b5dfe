"""What a list says about each of its titles, on its owner's own scale."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np

from data.lists import AnimeList, Status
from recommender.model.arrays import Floats, Mask, Rows

# A few scores say little about someone's scale, so it is drawn toward the usual one.
USUAL_MEAN, USUAL_SPREAD, USUAL_WEIGHT = 7.6, 1.3, 2
LIKING_OF_A_DROP = -1.5
# A chance of watching means: that of a title being on a list, yet not shown, if this share of it is hidden.
HIDDEN_SHARE = 0.3


class Outcome(IntEnum):
    """How watching a title turned out."""

    DUD = 0  # dropped, or a standard deviation below their mean
    TEPID = 1
    FINISHED = 2  # but not scored
    LIKED = 3  # at or above their mean
    LOVED = 4  # half a standard deviation above it


GAINS = np.array([0, 0, 0.5, 1, 2], np.float32)


@dataclass(frozen=True, slots=True)
class Opinions:
    """Arrays run over the list's entries."""

    watched: Mask
    scored: Mask
    has_opinion: Mask  # scored or dropped
    finished: Mask
    liking: Floats  # in standard deviations; 0 where the list does not say
    outcome: Rows
    mean: float
    spread: float

    @classmethod
    def of(cls, anime_list: AnimeList) -> Self:
        watched = anime_list.seen
        scored = watched & (anime_list.scores > 0)
        dropped = anime_list.statuses == Status.DROPPED.value
        scores = anime_list.scores[scored]
        count, own_mean = len(scores), float(scores.sum(dtype=np.float64)) / max(len(scores), 1)
        squares = float(np.square(scores - own_mean).sum())
        mean = (count * own_mean + USUAL_WEIGHT * USUAL_MEAN) / (count + USUAL_WEIGHT)
        spread = max(((squares + USUAL_WEIGHT * USUAL_SPREAD**2) / (count + USUAL_WEIGHT)) ** 0.5, 0.5)

        liking = np.where(dropped, np.float32(LIKING_OF_A_DROP), np.float32(0))
        liking[scored] = ((scores - mean) / spread).clip(-3, 3)
        finished = anime_list.statuses == Status.COMPLETED.value
        outcome = np.where(finished, Outcome.FINISHED.value, Outcome.TEPID.value)
        deviations = (scores - own_mean) / max((squares / max(count - 1, 1)) ** 0.5, 0.5)
        outcome[scored] = _BY_DEVIATION[np.searchsorted(_DEVIATIONS, deviations, side="right")]
        outcome[dropped] = Outcome.DUD.value
        return cls(watched, scored, scored | dropped, finished, liking, outcome, mean, spread)

    @property
    def gains(self) -> Floats:
        return GAINS[self.outcome]


_DEVIATIONS = np.array([-0.999999, 0, 0.5])
_BY_DEVIATION = np.array([Outcome.DUD, Outcome.TEPID, Outcome.LIKED, Outcome.LOVED])
