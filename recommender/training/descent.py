"""What it takes to train the networks: first weights, gradients through the blocks, and Adam."""

from collections.abc import Sequence

import numpy as np

from recommender.model.arrays import Floats
from recommender.model.network import Blocks

_WARM_UP_STEPS = 30


def noise(random: np.random.Generator, spread: float, *shape: int) -> Floats:
    return random.standard_normal(shape, np.float32) * np.float32(spread)


def rounded(weights: Floats) -> Floats:
    """To about a sixteenth of their spread. As the step is a power of two, they compress to a quarter."""
    step = np.float32(2 ** np.round(np.log2(weights.std() / 16 + 1e-9)))
    coarse: Floats = np.rint(weights / step) * step
    return coarse


def new_blocks(random: np.random.Generator, width: int, depth: int) -> Blocks:
    return Blocks(
        noise(random, width**-0.5, depth, width, 2 * width),
        np.zeros((depth, 2 * width), np.float32),
        noise(random, 0.01, depth, 2 * width, width),
    )


def weights_of(blocks: Blocks) -> tuple[Floats, Floats, Floats]:
    return blocks.widen, blocks.bias, blocks.narrow


def work_back(
    blocks: Blocks, trace: Sequence[tuple[Floats, Floats]], at_hidden: Floats
) -> tuple[Floats, tuple[Floats, ...]]:
    """From the gradient at the blocks' output to those at their input and at their weights."""
    widen, bias, narrow = map(np.empty_like, weights_of(blocks))
    for block, (before, wide) in reversed(list(enumerate(trace))):
        at_wide = (at_hidden @ blocks.narrow[block].T) * (wide > 0)
        widen[block], bias[block], narrow[block] = before.T @ at_wide, at_wide.sum(0), wide.T @ at_hidden
        at_hidden = at_hidden + at_wide @ blocks.widen[block].T
    return at_hidden, (widen, bias, narrow)


class Adam:
    """Moves weights in place, each at a rate that falls to nothing in `steps` steps."""

    def __init__(self, plan: Sequence[tuple[Floats, float, float]], *, steps: int, epsilon: float) -> None:
        """The plan gives each array of weights with its rate and its decay."""
        self._step, self._steps, self._epsilon = 0, steps, epsilon
        self._parts = [
            (one, rate, decay, np.zeros_like(one), np.zeros_like(one)) for one, rate, decay in plan
        ]

    def move(self, gradients: Sequence[Floats]) -> None:
        """Uses each gradient as scratch space: these passes cost as much as the products do."""
        self._step += 1
        pace = min(self._step / _WARM_UP_STEPS, 1) * (1.01 - self._step / self._steps)
        unbiased = pace * (1 - 0.99**self._step) ** 0.5 / (1 - 0.9**self._step)
        for (weights, rate, decay, mean, square), scratch in zip(self._parts, gradients, strict=True):
            # Both averages are kept unscaled: ten and a hundred times their usual size.
            mean *= 0.9
            mean += scratch
            scratch *= scratch
            square *= 0.99
            square += scratch
            np.sqrt(square, out=scratch)
            scratch += 10 * self._epsilon
            np.divide(mean, scratch, out=scratch)
            scratch *= rate * unbiased
            weights *= 1 - rate * pace * decay
            weights -= scratch
