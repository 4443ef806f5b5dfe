"""The shapes of the autoencoders, what each is asked, and how it learns."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from recommender.model.arrays import Floats
from recommender.model.opinions import GAINS, Outcome
from recommender.training.corpus import MOST_FRANCHISES
from recommender.training.puzzles import Puzzles


class Head(NamedTuple):
    """Something to say about a title, given that it was watched."""

    answers: Callable[[Puzzles], Floats]  # NaN where there is none
    is_share: bool  # from 0 to 1, which the head gives as log odds
    weight: float  # of its errors, where those about watching have 1
    width: int


class Design(NamedTuple):
    """Its columns are the first of the layout's, which are the best known."""

    width: int
    most_columns: int
    heads: tuple[Head, ...]  # after the one for watching
    short_share: float  # of the puzzles, which show only a few titles
    batch: int
    own_rate: float  # of the weights of one title
    shared_rate: float
    decay: float
    epsilon: float


def _gains(puzzles: Puzzles) -> Floats:
    return np.take(GAINS / GAINS.max(), puzzles.outcomes)


def _duds(puzzles: Puzzles) -> Floats:
    return np.equal(puzzles.outcomes, Outcome.DUD.value).astype(np.float32)


TWIN = Design(
    width=352,
    most_columns=MOST_FRANCHISES,
    heads=(Head(lambda puzzles: puzzles.likings, is_share=False, weight=1.5, width=64),),
    short_share=0.2,
    batch=384,
    own_rate=1e-2,
    shared_rate=4e-3,
    decay=0.55,
    epsilon=3e-3,
)
SPECIALIST_COLUMNS = 600
_OUTCOME_HEADS = (
    Head(_gains, is_share=True, weight=2, width=128),
    Head(_duds, is_share=True, weight=1, width=128),
)
SHORT_SPECIALIST = Design(
    width=192,
    most_columns=SPECIALIST_COLUMNS,
    heads=_OUTCOME_HEADS,
    short_share=1,
    batch=1024,
    own_rate=5e-3,
    shared_rate=5e-3,
    decay=0.5,
    epsilon=3e-4,
)
LONG_SPECIALIST = SHORT_SPECIALIST._replace(short_share=0, batch=512, own_rate=6e-3, decay=1, epsilon=1e-3)
