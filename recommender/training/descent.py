"""Trains a residual network by Adam, given the gradient of any loss at its outputs."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import csr_array

from recommender.model.arrays import Floats
from recommender.model.matrix import Matrix
from recommender.model.network import Blocks, Network

_WARM_UP_STEPS = 30


class Learner:
    """A network's weights while they can still change."""

    def __init__(
        self, inputs: int, width: int, depth: int, last_bias: Floats, input_spread: float, seed: int
    ) -> None:
        self._random = np.random.default_rng(seed)
        self._first, self._first_bias = self._noise(input_spread, inputs, width), np.zeros(width, np.float32)
        self._blocks = Blocks(
            self._noise(width**-0.5, depth, width, 2 * width),
            np.zeros((depth, 2 * width), np.float32),
            self._noise(0.01, depth, 2 * width, width),
        )
        self._last, self._last_bias = self._noise(0.01, width, len(last_bias)), last_bias.astype(np.float32)
        blocks = (self._blocks.widen, self._blocks.bias, self._blocks.narrow)
        self._weights = (self._first, self._first_bias, *blocks, self._last, self._last_bias)

    def _noise(self, spread: float, *shape: int) -> Floats:
        return self._random.standard_normal(shape, np.float32) * np.float32(spread)

    def begin(self, steps: int, *, rate: float, decay: float, dropout: float, epsilon: float) -> None:
        """Starts a run whose learning rate falls to nothing in `steps` steps."""
        self._step, self._steps = 0, steps
        self._rate, self._decay, self._dropout, self._epsilon = rate, decay, dropout, epsilon
        self._means = [np.zeros_like(weights) for weights in self._weights]
        self._squares = [np.zeros_like(weights) for weights in self._weights]

    def learn(self, inputs: Floats | csr_array, output_gradient: Callable[[Floats], Floats]) -> None:
        trace: list[tuple[Floats, Floats]] = []
        hidden = self._blocks.run(inputs @ self._first + self._first_bias, trace)
        kept: Floats = np.ones(1, np.float32)
        if self._dropout:
            kept = (self._random.random(hidden.shape, np.float32) > self._dropout) / np.float32(
                1 - self._dropout
            )
        hidden = hidden * kept
        at_outputs = output_gradient(hidden @ self._last + self._last_bias) / len(hidden)
        at_hidden = (at_outputs @ self._last.T) * kept
        widen, bias, narrow = (np.empty_like(weights) for weights in self._weights[2:5])
        for block, (before, wide) in reversed(list(enumerate(trace))):
            at_wide = (at_hidden @ self._blocks.narrow[block].T) * (wide > 0)
            widen[block], bias[block], narrow[block] = before.T @ at_wide, at_wide.sum(0), wide.T @ at_hidden
            at_hidden = at_hidden + at_wide @ self._blocks.widen[block].T
        first, last = inputs.T @ at_hidden, hidden.T @ at_outputs
        self._move((first, at_hidden.sum(0), widen, bias, narrow, last, at_outputs.sum(0)))

    def _move(self, gradients: tuple[Floats, ...]) -> None:
        """In place, using each gradient as scratch space: these passes cost as much as the products do."""
        self._step += 1
        rate = self._rate * min(self._step / _WARM_UP_STEPS, 1) * (1.01 - self._step / self._steps)
        unbiased = rate * (1 - 0.99**self._step) ** 0.5 / (1 - 0.9**self._step)
        for weights, mean, square, scratch in zip(
            self._weights, self._means, self._squares, gradients, strict=True
        ):
            # Both averages are kept unscaled: ten and a hundred times their usual size.
            mean *= 0.9
            mean += scratch
            scratch *= scratch
            square *= 0.99
            square += scratch
            np.sqrt(square, out=scratch)
            scratch += 10 * self._epsilon
            np.divide(mean, scratch, out=scratch)
            scratch *= unbiased
            if weights.ndim > 1:
                weights *= 1 - rate * self._decay
            weights -= scratch

    def network(self, steps_per_deviation: float = 127) -> Network:
        # Rounded to half precision, they compress to half the size.
        blocks = Blocks(*(weights.astype(np.float16).astype(np.float32) for weights in self._weights[2:5]))
        first, last = Matrix.of(self._first, steps_per_deviation), Matrix.of(self._last, steps_per_deviation)
        return Network(first, self._first_bias.copy(), blocks, last, self._last_bias.copy())
