"""Fits the factor model of scores by variational Bayes, in which people and franchises take turns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from recommender.model.arrays import Floats
from recommender.model.habits import Habits
from recommender.model.ratings import Ratings
from recommender.training.corpus import by_slot, chunks
from recommender.training.descent import noise, rounded

FACTORS, ROUNDS = 48, 11
# A franchise's vector starts with its usual liking, and a person's with the 1 that multiplies it.
_SIZE = 1 + FACTORS
# A franchise's noise is drawn toward the usual, as if by this many more scores.
_USUAL_NOISE, _PRIOR_SCORES = 0.45, 30
_TRAIT_PENALTY = 2


class _Scores(NamedTuple):
    """People by slots."""

    certainty: csr_array
    weighed: csr_array  # the liking times that


def fit_ratings(habits: Sequence[Habits], traits: Floats) -> Ratings:
    """`traits` runs over the slots. A franchise that few scored is taken to be like others of its kind."""
    slots = len(traits)
    counts, scored, sums, squares = totals = np.zeros((4, slots), np.float32)
    for one in habits:
        weighed = one.certainty * one.liking
        totals[:, one.slots] += np.array((one.certainty, one.certainty > 0, weighed, weighed * one.liking))
    parts = [
        _Scores(
            by_slot(part, [one.certainty for one in part], slots),
            by_slot(part, [one.certainty * one.liking for one in part], slots),
        )
        for part in chunks(habits)
    ]
    traits, trust = np.column_stack((traits, np.ones(slots, np.float32))), (counts + 1) / (counts + 100)
    penalty = _TRAIT_PENALTY * np.eye(traits.shape[1], dtype=np.float32)
    to_trait_weights = np.linalg.solve((traits.T * trust) @ traits + penalty, traits.T * trust)

    # The first factor starts as how generous someone is.
    expected, precision = np.zeros((slots, _SIZE), np.float32), 50 * np.eye(_SIZE, dtype=np.float32)
    expected[:, 1] = 0.4
    means = expected + noise(np.random.default_rng(4), 0.05, slots, _SIZE)
    means[:, 0] = sums / (counts + 5)
    seconds, variance = _outer(means), np.full(slots, _USUAL_NOISE, np.float32)
    for _ in range(ROUNDS):
        grams, pulls, overall = _place_people(
            parts, means / variance[:, None], seconds / variance[:, None, None]
        )
        # Turning the space so that people are a unit normal again is a step that the turns alone make slowly.
        back = np.linalg.cholesky(overall / len(habits))
        turn = np.linalg.inv(back)
        grams, pulls = turn @ grams @ turn.T, pulls @ turn.T
        expected, precision = expected @ back, turn @ precision @ turn.T

        covariances = np.linalg.inv(grams / variance[:, None, None] + precision)
        means = np.matvec(covariances, pulls / variance[:, None] + expected @ precision)
        seconds = covariances + _outer(means)
        errors = squares - 2 * np.vecdot(means, pulls) + (grams * seconds).sum(axis=(1, 2))
        variance = (errors + _PRIOR_SCORES * _USUAL_NOISE) / (scored + _PRIOR_SCORES)
        expected = traits @ (to_trait_weights @ means)
        scatter = np.tensordot(trust, covariances + _outer(means - expected), 1)
        precision = np.linalg.inv(scatter / trust.sum())
    return Ratings(rounded(means[:, 1:]), rounded(means[:, 0]), variance)


def _place_people(parts: Sequence[_Scores], means: Floats, seconds: Floats) -> tuple[Floats, Floats, Floats]:
    """Sums up people's moments, given those of the franchises divided by their noise.

    By slot: their second moments, and their means times their likings. Then everyone's second moments.
    """
    grams, pulls, overall = np.zeros_like(seconds), np.zeros_like(means), np.zeros_like(seconds[0])
    for certainty, weighed in parts:
        seen = (certainty @ seconds.reshape(len(means), -1)).reshape(-1, _SIZE, _SIZE)
        covariances = np.linalg.inv(seen[:, 1:, 1:] + np.eye(FACTORS, dtype=np.float32))
        places = np.insert(np.matvec(covariances, (weighed @ means - seen[:, 0])[:, 1:]), 0, 1, axis=1)
        moments = _outer(places)
        moments[:, 1:, 1:] += covariances
        grams += (certainty.T @ moments.reshape(len(places), -1)).reshape(grams.shape)
        pulls += weighed.T @ places
        overall += moments.sum(axis=0)
    return grams, pulls, overall


def _outer(vectors: Floats) -> Floats:
    return vectors[:, :, None] * vectors[:, None, :]
