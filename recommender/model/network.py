"""The pieces that the autoencoders and the judges share."""

from dataclasses import dataclass

import numpy as np

from recommender.model.arrays import Floats

_FEW_VECTORS = 6


@dataclass(frozen=True, eq=False)
class Blocks:
    """Stacked residual blocks, each of which widens, cuts off at zero, and narrows again."""

    widen: Floats
    bias: Floats
    narrow: Floats

    def run(self, hidden: Floats, trace: list[tuple[Floats, Floats]] | None = None) -> Floats:
        """`trace` collects what training needs to work backwards."""
        for widen, bias, narrow in zip(self.widen, self.bias, self.narrow, strict=True):
            wide = times(hidden, widen)
            wide += bias
            np.maximum(wide, 0, out=wide)
            if trace is not None:
                trace.append((hidden, wide))
            hidden = hidden + times(wide, narrow)
        return hidden


def times(vectors: Floats, matrix: Floats) -> Floats:
    """A matrix product first repacks the matrix, which for a few vectors takes longer than the sums do."""
    product: Floats = np.vecmat(vectors, matrix) if len(vectors) <= _FEW_VECTORS else vectors @ matrix
    return product


def sigmoid(logits: Floats) -> Floats:
    chances: Floats = 0.5 + 0.5 * np.tanh(0.5 * logits)
    return chances


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    shares: Floats = powers / powers.sum(axis=-1, keepdims=True)
    return shares
