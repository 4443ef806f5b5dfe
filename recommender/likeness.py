"""How alike two titles are to a viewer: in who watches them, and in what they are about."""

import numpy as np

from data.genres import LABELS
from recommender.index import Index
from recommender.model.arrays import Floats, Rows

_LABEL_SHARE = 0.4
# A prize says nothing about what a show is like.
_LABEL_WEIGHTS = np.array([label != "Award Winning" for label in LABELS], np.float32)


def likeness(rows: Rows, others: Rows, index: Index) -> Floats:
    """Rows by others. About 0 for two titles taken at random, and 1 for twins."""
    return _features(rows, index) @ _features(others, index).T


def _features(rows: Rows, index: Index) -> Floats:
    taste, labels = index.shelf.taste.take(rows, axis=0), index.catalog.labels[rows] * _LABEL_WEIGHTS
    return np.hstack((_of_length(taste, (1 - _LABEL_SHARE) ** 0.5), _of_length(labels, _LABEL_SHARE**0.5)))


def _of_length(vectors: Floats, length: float) -> Floats:
    scaled: Floats = vectors * (length / np.sqrt(np.einsum("ij,ij->i", vectors, vectors) + 1e-6))[:, None]
    return scaled
