"""How alike people's tastes are, and the titles on which they most agree and disagree."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import correlation

import numpy as np
from numpy.typing import NDArray

from data.lists import AnimeList
from recommender.catalog import Catalog

# With fewer shared franchises, a correlation is mostly chance.
LEAST_OVERLAP = 10
SHOWN_TITLES = 5
# In standard deviations from a person's own mean.
_LOVED, _DISLIKED, _LEAST_SPREAD = 0.5, -0.5, 0.5
# In points.
_ALWAYS_LOVED, _LEAST_GAP = 9, 3


@dataclass(frozen=True, slots=True)
class Pair:
    """Two members, by their positions in the group."""

    first: int
    second: int
    overlap: int  # franchises in which both scored the same title
    affinity: float | None  # the correlation of their scores; None when it cannot be told


@dataclass(frozen=True, slots=True)
class Opinions:
    """A title, with the members who stand out on it and their scores, highest first."""

    anime_id: int
    scores: tuple[tuple[int, float], ...]


@dataclass(frozen=True, slots=True)
class Comparison:
    """Only the affinities draw on private lists."""

    pairs: tuple[Pair, ...]
    favourites: tuple[Opinions, ...]
    disagreements: tuple[Opinions, ...]
    shared_scores: tuple[tuple[float, float], ...]  # for two members: both scores of each title


def compare_lists(catalog: Catalog, lists: Sequence[AnimeList], private: Collection[int] = ()) -> Comparison:
    """`private` holds the positions of the members whose titles and scores must not be shown."""
    rows, scores = _score_table(catalog, lists)
    franchise = catalog.franchise[rows]
    pairs = tuple(
        Pair(first, second, *_affinity(scores[first], scores[second], franchise))
        for first, second in combinations(range(len(lists)), 2)
    )
    scores[list(private)] = np.nan
    standing = np.array([_on_own_scale(member) for member in scores])
    is_shared = np.isfinite(scores).sum(axis=0) >= 2
    rows, scores, standing = rows[is_shared], scores[:, is_shared], standing[:, is_shared]
    return Comparison(
        pairs,
        _favourites(catalog, rows, scores, standing),
        _disagreements(catalog, rows, scores, standing),
        tuple(zip(*scores.tolist(), strict=True)) if len(lists) == 2 else (),
    )


def _score_table(
    catalog: Catalog, lists: Sequence[AnimeList]
) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """The rows that anyone scored, and members by those rows. A title that is not stored might be adult."""
    table = np.full((len(lists), len(catalog) + 1), np.nan, np.float32)
    for member, anime_list in enumerate(lists):
        scored = anime_list.where(anime_list.seen & (anime_list.scores > 0))
        table[member, catalog.rows(scored.ids)] = scored.scores
    rows = np.flatnonzero(np.isfinite(table[:, :-1]).any(axis=0) & ~catalog.is_adult)
    return rows, table[:, rows]


def _affinity(
    first: NDArray[np.float32], second: NDArray[np.float32], franchise: NDArray[np.int32]
) -> tuple[int, float | None]:
    """A franchise counts once, or ten seasons of one show would decide it."""
    shared = np.isfinite(first + second)
    groups = franchise[shared]
    counts = np.bincount(groups)
    used = counts > 0
    means = [np.bincount(groups, scores[shared])[used] / counts[used] for scores in (first, second)]
    overlap = int(used.sum())
    if overlap < LEAST_OVERLAP or min(np.ptp(means, axis=1)) < 1e-6:
        return overlap, None
    return overlap, correlation(*(each.tolist() for each in means))


def _on_own_scale(scores: NDArray[np.float32]) -> NDArray[np.float32]:
    given = scores[np.isfinite(scores)]
    if not len(given):
        return scores
    return (scores - np.float32(given.mean())) / np.float32(max(float(given.std()), _LEAST_SPREAD))


def _favourites(
    catalog: Catalog, rows: NDArray[np.intp], scores: NDArray[np.float32], standing: NDArray[np.float32]
) -> tuple[Opinions, ...]:
    loves = (standing >= _LOVED) | ((scores >= _ALWAYS_LOVED) & (standing > _DISLIKED))
    support = loves.sum(axis=0) - (standing <= _DISLIKED).sum(axis=0)
    warmth = np.where(loves, scores, 10).min(axis=0) + np.nansum(standing, axis=0) / (10 * len(scores))
    found = []
    for column in _one_a_franchise(catalog, rows, np.where(support >= 2, 20 * support + warmth, 0)):
        fans = [
            (member, float(scores[member, column])) for member in np.flatnonzero(loves[:, column]).tolist()
        ]
        found.append(Opinions(int(catalog.ids[rows[column]]), tuple(sorted(fans, key=lambda fan: -fan[1]))))
    return tuple(found)


def _disagreements(
    catalog: Catalog, rows: NDArray[np.intp], scores: NDArray[np.float32], standing: NDArray[np.float32]
) -> tuple[Opinions, ...]:
    """A 9 from a generous scorer and a 6 from a harsh one may mean the same, so each side must be felt."""
    columns = np.arange(len(rows))
    fan = np.nan_to_num(standing, nan=-np.inf).argmax(axis=0)
    critic = np.nan_to_num(standing, nan=np.inf).argmin(axis=0)
    high, low = scores[fan, columns], scores[critic, columns]
    is_felt = (
        (standing[fan, columns] >= 0) & (standing[critic, columns] <= _DISLIKED) & (high - low >= _LEAST_GAP)
    )
    sharpness = np.where(is_felt, high - low + standing[fan, columns], 0)
    return tuple(
        Opinions(
            int(catalog.ids[rows[column]]),
            ((int(fan[column]), float(high[column])), (int(critic[column]), float(low[column]))),
        )
        for column in _one_a_franchise(catalog, rows, sharpness)
    )


def _one_a_franchise(catalog: Catalog, rows: NDArray[np.intp], merit: NDArray[np.floating]) -> list[int]:
    """The columns of the greatest positive merit. A tie goes to the better known title."""
    order = np.lexsort((-np.nan_to_num(catalog.members[rows]), -merit))
    order = order[merit[order] > 0]
    firsts = np.unique(catalog.franchise[rows[order]], return_index=True)[1]
    return [int(order[first]) for first in sorted(firsts)[:SHOWN_TITLES]]
