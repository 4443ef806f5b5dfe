"""How alike two titles are to a viewer: in who watches them, and in what they are about."""

import numpy as np

from data.genres import LABELS
from recommender.index import Index
from recommender.model.arrays import Floats, Rows, of_length

_LABEL_SHARE = 0.4
# A prize says nothing about what a show is like.
_LABEL_WEIGHTS = np.array([label != "Award Winning" for label in LABELS], np.float32)


def likeness(rows: Rows, others: Rows, index: Index) -> Floats:
    """Rows by others. About 0 for two titles taken at random, and 1 for twins."""
    return likeness_vectors(rows, index) @ likeness_vectors(others, index).T


def likeness_vectors(rows: Rows, index: Index) -> Floats:
    """The product of two is their titles' likeness."""
    taste, labels = index.shelf.taste.take(rows, axis=0), index.catalog.labels[rows] * _LABEL_WEIGHTS
    return np.hstack((of_length(taste, (1 - _LABEL_SHARE) ** 0.5), of_length(labels, _LABEL_SHARE**0.5)))
