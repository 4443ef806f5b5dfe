"""The linear model, split into what broad tastes explain and what only particular franchises do."""

from dataclasses import dataclass

import numpy as np

from recommender.model.arrays import Floats, Rows
from recommender.model.matrix import Matrix

_USUAL_PULL = 3


@dataclass(frozen=True, eq=False)
class Linear:
    """The autoencoders know broad tastes better, so the judges are told the two parts apart."""

    gains: Matrix  # slots by columns: interest in a franchise to expected gain
    # The product of these two is the broad part of `gains.counts`.
    to_tastes: Matrix
    from_tastes: Matrix

    def evidence(self, slots: Rows, levelled: Floats, columns: Rows) -> Floats:
        """The pull on each column of what was watched, liked and planned: the broad part, then the rest."""
        inputs = levelled[:3]
        whole = inputs @ self.gains.counts.take(slots, axis=0).take(columns, axis=1).astype(np.float32)
        broad = inputs @ self.to_tastes.dense[slots] @ self.from_tastes.dense.take(columns, axis=1)
        evidence: Floats = np.arcsinh(np.vstack((broad, whole - broad)) / _USUAL_PULL) * (columns >= 0)
        return evidence
