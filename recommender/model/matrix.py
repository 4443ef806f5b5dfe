"""Weights kept as small integers, which is what lets the starter model fit in the package."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from recommender.model.arrays import Floats, Rows

# Few enough to stay in the processor's cache once unpacked.
_CACHED_ROWS = 32


@dataclass(frozen=True, eq=False)
class Matrix:
    """Each column is a whole number of its own steps."""

    counts: NDArray[np.int8]
    steps: Floats

    @classmethod
    def of(cls, values: Floats, steps_per_deviation: float = 127) -> Self:
        """Fewer steps compress better. No value is ever cut off to get them."""
        deviation = np.sqrt(np.square(values).sum(axis=0) / max(len(values), 1))
        widest = np.abs(values).max(axis=0, initial=1e-12)
        steps = np.maximum(deviation / steps_per_deviation, widest / 127).astype(np.float32)
        return cls(np.rint(values / steps).astype(np.int8), steps)

    @cached_property
    def dense(self) -> Floats:
        return self.counts * self.steps

    def weigh(self, rows: Rows, weights: Floats) -> Floats:
        """Weighted sums of a few rows, without unpacking the others."""
        total = np.zeros((*weights.shape[:-1], len(self.steps)), np.float32)
        for start in range(0, len(rows), _CACHED_ROWS):
            part = slice(start, start + _CACHED_ROWS)
            total += weights[..., part] @ self.counts.take(rows[part], axis=0).astype(np.float32)
        return total * self.steps
