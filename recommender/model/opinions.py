"""What a list says about each of its titles, on its owner's own scale."""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self, TypeVar

import numpy as np

from data.lists import AnimeList, Status
from recommender.model.arrays import Floats, Mask, Rows

# A few scores say little about someone's scale, so it is drawn toward the usual one.
USUAL_MEAN, USUAL_SPREAD, USUAL_WEIGHT = 7.6, 1.3, 2
LIKING_OF_A_DROP = -1.5
_SCORES_FOR_BARS = 20
# A chance of watching means: that of a title being on a list, yet not shown, if this share of it is hidden.
HIDDEN_SHARE = 0.3
_Number = TypeVar("_Number", float, Floats)


class Outcome(IntEnum):
    """How watching a title turned out."""

    DUD = 0  # dropped, or a standard deviation below their mean
    TEPID = 1
    FINISHED = 2  # but not scored
    LIKED = 3  # at or above their mean
    LOVED = 4  # half a standard deviation above it


GAINS = np.array([0, 0, 0.5, 1, 2], np.float32)


def own_scale(count: _Number, own_mean: _Number, squares: _Number) -> tuple[_Number, _Number]:
    """The mean and spread of one person's scores, or of several people's. `squares` are about `own_mean`."""
    mean = (count * own_mean + USUAL_WEIGHT * USUAL_MEAN) / (count + USUAL_WEIGHT)
    variance = (squares + USUAL_WEIGHT * USUAL_SPREAD**2) / (count + USUAL_WEIGHT)
    return mean, np.maximum(variance**0.5, 0.5)


@dataclass(frozen=True, slots=True)
class Reactions:
    """Arrays run over entries, which may be those of several lists."""

    watched: Mask
    scored: Mask
    has_opinion: Mask  # scored or dropped
    finished: Mask
    liking: Floats  # in standard deviations; 0 where the list does not say

    @classmethod
    def on_scale(cls, entries: AnimeList, mean: _Number, spread: _Number) -> "Reactions":
        watched, dropped = entries.seen, entries.statuses == Status.DROPPED.value
        scored = watched & (entries.scores > 0)
        deviations = ((entries.scores - mean) / spread).clip(-3, 3)
        liking = np.where(scored, deviations, dropped * LIKING_OF_A_DROP).astype(np.float32)
        return Reactions(
            watched, scored, scored | dropped, entries.statuses == Status.COMPLETED.value, liking
        )


@dataclass(frozen=True, slots=True)
class Opinions(Reactions):
    """Those of one list."""

    outcome: Rows
    mean: float
    spread: float

    @classmethod
    def of(cls, anime_list: AnimeList) -> Self:
        scores = anime_list.scores[anime_list.seen & (anime_list.scores > 0)]
        count, own_mean = len(scores), float(scores.sum(dtype=np.float64)) / max(len(scores), 1)
        squares = float(np.square(scores - own_mean).sum())
        mean, spread = map(float, own_scale(float(count), own_mean, squares))
        felt = Reactions.on_scale(anime_list, mean, spread)
        outcome = np.where(felt.finished, Outcome.FINISHED.value, Outcome.TEPID.value)
        deviations = (scores - own_mean) / max((squares / max(count - 1, 1)) ** 0.5, 0.5)
        outcome[felt.scored] = _BY_DEVIATION[np.searchsorted(_DEVIATIONS, deviations, side="right")]
        outcome[anime_list.statuses == Status.DROPPED.value] = Outcome.DUD.value
        return cls(
            felt.watched, felt.scored, felt.has_opinion, felt.finished, felt.liking, outcome, mean, spread
        )

    @property
    def gains(self) -> Floats:
        return GAINS[self.outcome]

    @property
    def rounding(self) -> Floats:
        """How far whole scores move the bars between dud, tepid, liked and loved, in standard deviations.

        An 8 counts as liked for someone who averages 7.9, but not at 8.1. The bars are estimated for all
        that they watch, so they are drawn toward the usual scale, and a few scores count for little.
        """
        bars, count = self.mean + self.spread * _DEVIATIONS, np.count_nonzero(self.scored)
        moved: Floats = (np.ceil(bars) - 0.5 - bars) / self.spread * (count / (count + _SCORES_FOR_BARS))
        return moved


_DEVIATIONS = np.array([-0.999999, 0, 0.5])
_BY_DEVIATION = np.array([Outcome.DUD, Outcome.TEPID, Outcome.LIKED, Outcome.LOVED])
