"""The classic protocol: show a random half of what someone watched, and look for the other half."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data.lists import AnimeList
from recommender.catalog import Catalog

TOP = 10
LEAST_WATCHED = 10
_DISCOUNT = 1 / np.log2(np.arange(TOP) + 2)


@dataclass(frozen=True, slots=True)
class Question:
    """Both halves hold only watched titles that the catalogue has."""

    shown: AnimeList
    hidden: AnimeList


class Marks(NamedTuple):
    """Each from 0 to 1, for the ten best-scored titles that were not shown."""

    mrr: float
    ndcg: float  # against the same ten, sorted at their best
    true_ndcg: float  # against the best ten that could have been picked


def watched(catalog: Catalog, anime_list: AnimeList) -> AnimeList:
    return anime_list.where(anime_list.seen & (catalog.rows(anime_list.ids) >= 0))


def ask(catalog: Catalog, anime_list: AnimeList, rng: np.random.Generator) -> Question:
    whole = watched(catalog, anime_list)
    is_shown = rng.permutation(len(whole)) < len(whole) / 2
    return Question(whole.where(is_shown), whole.where(~is_shown))


def mark(catalog: Catalog, question: Question, scores: NDArray[np.floating]) -> Marks:
    """`scores` has one value a row of the catalogue."""
    given = question.hidden.scores
    gains = np.zeros(len(catalog))
    gains[catalog.rows(question.hidden.ids)] = np.select([given >= 9, given >= 6, given > 0], [3, 2, 1], 0.5)
    rows = np.delete(np.arange(len(catalog)), catalog.rows(question.shown.ids))
    best = rows[np.argpartition(-scores[rows], min(TOP, len(rows) - 1))[:TOP]]
    found = gains[best[np.argsort(-scores[best], kind="stable")]]
    if not found.any():
        return Marks(0, 0, 0)
    return Marks(
        mrr=1 / (int(found.nonzero()[0][0]) + 1),
        ndcg=_discounted(found) / _discounted(np.sort(found)[::-1]),
        true_ndcg=_discounted(found) / _discounted(np.sort(gains[gains > 0])[::-1][:TOP]),
    )


def _discounted(gains: NDArray[np.float64]) -> float:
    return float(gains @ _DISCOUNT[: len(gains)])
