"""The titles that are to be judged, with all about them that is the same for every member."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows, of_length
from recommender.model.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Candidates:
    """Arrays run over `rows`."""

    rows: Rows
    taste: Floats
    direction: Floats  # the taste, at a length of 1
    near_landmarks: Floats  # closeness to each of the shelf's landmarks, but 0 to its own franchise

    @classmethod
    def of(cls, rows: Rows, catalog: Catalog, shelf: Shelf) -> Self:
        taste = shelf.taste.take(rows, axis=0)
        direction = of_length(taste)
        near = closeness(direction, shelf.landmark_directions)
        near[catalog.franchise[rows][:, None] == catalog.franchise[shelf.landmarks]] = 0
        return cls(rows, taste, direction, near)


def closeness(directions: Floats, others: Floats) -> Floats:
    """Directions by others: 1 for twins, and next to nothing for all but near neighbours."""
    close = directions @ others.T
    np.maximum(close, 0, out=close)
    close *= close
    close *= close
    return close
