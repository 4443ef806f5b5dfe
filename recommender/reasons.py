"""Finds the titles that a member liked and that did most to bring a pick up."""

from collections.abc import Sequence

import numpy as np

from recommender.index import Index
from recommender.likeness import likeness_vectors
from recommender.model.arrays import Floats, Rows, first_of_each
from recommender.model.model import Crowd
from recommender.model.opinions import Outcome
from recommender.model.viewer import Viewer

_MOST_REASONS = 2
_MOST_LIKED = 200
# With a smaller share of what they watched scored, finishing counts as liking. It is low, so that titles
# ticked as seen beside a few favourites do not count.
_SELDOM_SCORED = 0.02
# A title that they scored well is always the better reason.
_PULL_IF_UNSCORED = 1e-4
# Below this likeness, a shared audience is a coincidence that nobody would accept as a reason.
_LEAST_LIKENESS = 0.25


def reasons(
    viewers: Sequence[Viewer], picks: Rows, index: Index, crowd: Crowd
) -> list[list[tuple[int, ...]]]:
    """For each member and pick, up to two ids. It is better to give none than a weak one."""
    vectors = likeness_vectors(picks, index)
    return [_own_reasons(viewer, picks, vectors, index, crowd) for viewer in viewers]


def _own_reasons(
    viewer: Viewer, picks: Rows, vectors: Floats, index: Index, crowd: Crowd
) -> list[tuple[int, ...]]:
    catalog, shelf = index.catalog, index.shelf
    entries = _liked_entries(viewer, index)
    if not len(entries):
        return [()] * len(picks)
    liked, slots, columns = viewer.rows[entries], viewer.slots[entries], shelf.column[picks]
    alike = vectors @ likeness_vectors(liked, index).T
    # Where the linear model knows both titles, its weight is the liked one's part in the pick's score.
    # Elsewhere the model itself goes by likeness.
    weights = crowd.linear.gains.counts.take(slots, axis=0).take(columns, axis=1).T
    is_learnt = (columns >= 0)[:, None] & (slots >= 0)
    pull = np.where(is_learnt, weights / 4, alike) * alike * (1 + 0.3 * viewer.opinions.liking[entries])
    pull[:, ~viewer.opinions.scored[entries]] *= _PULL_IF_UNSCORED
    pull[alike < _LEAST_LIKENESS] = 0
    pull[catalog.franchise[picks][:, None] == catalog.franchise[liked]] = 100
    pull[picks[:, None] == liked] = 0

    found, every = [], np.arange(len(picks))
    for _ in range(_MOST_REASONS):
        best = pull.argmax(axis=1)
        found.append(np.where(pull[every, best] > 0, catalog.ids[liked[best]], 0).tolist())
        pull[every, best] = 0
    return [tuple(filter(None, ids)) for ids in zip(*found, strict=True)]


def _liked_entries(viewer: Viewer, index: Index) -> Rows:
    """The best-known liked part of each franchise, and a scored one if there is any."""
    opinions = viewer.opinions
    is_scorer = opinions.scored.sum() >= _SELDOM_SCORED * opinions.watched.sum()
    least = Outcome.LIKED if is_scorer else Outcome.FINISHED
    # Half of a harsh rater's scores are above their mean, but nobody calls a 5 liked.
    is_liked = (opinions.outcome >= least.value) & ~(opinions.scored & (viewer.anime_list.scores < 6))
    entries = np.flatnonzero(is_liked & opinions.watched & (viewer.rows >= 0))
    entries = entries[~index.catalog.is_adult[viewer.rows[entries]]]
    audience = index.shelf.standing.audience[viewer.rows[entries]]
    entries = entries[np.lexsort((-audience, ~opinions.scored[entries]))]
    entries = entries[first_of_each(index.catalog.franchise[viewer.rows[entries]])]
    return entries[np.argsort(-opinions.liking[entries], kind="stable")[:_MOST_LIKED]]
