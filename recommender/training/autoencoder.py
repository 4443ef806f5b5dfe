"""Teaches a network to find the franchises that were hidden from a list, and how much each was liked."""

import numpy as np

from recommender.model.arrays import Floats, Rows
from recommender.model.autoencoder import Autoencoder, Encoder
from recommender.model.census import CENSUS_SIZE
from recommender.model.habits import CHANNELS
from recommender.model.matrix import Matrix
from recommender.model.network import Blocks, sigmoid
from recommender.model.opinions import HIDDEN_SHARE
from recommender.training.descent import Adam, new_blocks, noise, rounded, weights_of, work_back
from recommender.training.designs import Design
from recommender.training.puzzles import Puzzles, PuzzleSetter

_DEPTH = 2
_STEPS_PER_DEVIATION = 4


class _Table:
    """A vector for each title: its own, plus what titles with the same traits share."""

    def __init__(self, random: np.random.Generator, traits: Floats, width: int, spread: float) -> None:
        self._traits = traits
        self._own = noise(random, spread, len(traits), width)
        self._by_trait = noise(random, spread / 4, traits.shape[1], width)

    def vectors(self) -> Floats:
        vectors: Floats = self._traits @ self._by_trait
        vectors += self._own
        return vectors

    def plan(self, design: Design) -> list[tuple[Floats, float, float]]:
        return [
            (self._own, design.own_rate, design.decay),
            (self._by_trait, design.shared_rate, design.decay),
        ]

    def gradients(self, at_vectors: Floats) -> tuple[Floats, Floats]:
        return at_vectors, self._traits.T @ at_vectors


class AutoencoderTrainer:
    """Can go on learning from more people after a network has been taken from it."""

    def __init__(self, design: Design, traits: tuple[Floats, Floats], watch_rates: Floats, seed: int) -> None:
        """`traits` are those of the slots and of the columns, and `watch_rates` run over the columns."""
        self._design, self._random = design, (random := np.random.default_rng(seed))
        width, of_columns = design.width, traits[1][: design.most_columns]
        self._franchises = _Table(random, traits[0], width, 0.05)
        widths = (width, *(head.width for head in design.heads))
        self._heads = [_Table(random, of_columns, one, 0.01) for one in widths]
        alike = [np.eye(width, dtype=np.float32) / 2] * (CHANNELS - 1)
        mix = np.vstack((*alike, noise(random, 0.03, CENSUS_SIZE, width)))
        self._encoder = Encoder(mix, new_blocks(random, width, _DEPTH))
        self._biases = np.zeros((len(widths), len(of_columns)), np.float32)
        self._biases[0] = np.log(HIDDEN_SHARE * watch_rates[: len(of_columns)] + 1e-4)

    def fit(self, setter: PuzzleSetter, who: Rows, epochs: int) -> Autoencoder:
        design, batches = self._design, -(-len(who) // self._design.batch)
        adam = Adam(self.plan(), steps=epochs * batches, epsilon=design.epsilon)
        for _ in range(epochs):
            for batch in np.array_split(self._random.permutation(who), batches):
                puzzles = setter.set(batch, design.short_share, design.most_columns, self._random)
                adam.move(self.gradients(puzzles))
        mix, *blocks = map(rounded, (self._encoder.mix, *weights_of(self._encoder.blocks)))
        return Autoencoder(
            Matrix.of(self._franchises.vectors(), _STEPS_PER_DEVIATION),
            Encoder(mix, Blocks(*blocks)),
            tuple(Matrix.of(head.vectors().T.copy(), _STEPS_PER_DEVIATION) for head in self._heads),
            self._biases.copy(),
        )

    def plan(self) -> list[tuple[Floats, float, float]]:
        """Each array of weights with its rate and its decay, in the order of the gradients."""
        design, shared = self._design, (self._encoder.mix, *weights_of(self._encoder.blocks))
        return [
            *(step for table in (self._franchises, *self._heads) for step in table.plan(design)),
            *((one, design.shared_rate, design.decay) for one in shared),
            (self._biases, design.own_rate, 0),
        ]

    def gradients(self, puzzles: Puzzles) -> tuple[Floats, ...]:
        """Of a cross-entropy for watching and for shares, and of half a square error for the rest."""
        encoder, heads, width = self._encoder, [head.vectors() for head in self._heads], self._design.width
        sums = (puzzles.shown @ self._franchises.vectors()).reshape(-1, CHANNELS, width)
        trace: list[tuple[Floats, Floats]] = []
        hidden = encoder.run(sums, puzzles.censuses, trace)
        errors = self._errors([hidden[:, : head.shape[1]] @ head.T for head in heads], puzzles)

        at_hidden, at_heads = np.zeros_like(hidden), list[Floats]()
        for table, head, error in zip(self._heads, heads, errors, strict=True):
            at_hidden[:, : head.shape[1]] += error @ head
            at_heads += table.gradients(error.T @ hidden[:, : head.shape[1]])
        at_mixed, at_blocks = work_back(encoder.blocks, trace, at_hidden)
        at_sums = np.hstack((at_mixed, at_mixed @ encoder.mix[:-CENSUS_SIZE].T)).reshape(-1, width)
        return (
            *self._franchises.gradients(puzzles.shown.T @ at_sums),
            *at_heads,
            encoder.beside_watched(sums, puzzles.censuses).T @ at_mixed,
            *at_blocks,
            np.array([error.sum(axis=0) for error in errors]),
        )

    def _errors(self, outputs: list[Floats], puzzles: Puzzles) -> list[Floats]:
        """For each head, lists by columns. The outputs lack their biases."""
        cells = puzzles.lists * self._biases.shape[1] + puzzles.columns
        watching = sigmoid(outputs[0] + self._biases[0] + puzzles.shifts[:, None])
        watching.ravel()[cells] -= puzzles.labels
        watching *= puzzles.weights
        errors, weights = [watching], puzzles.labels * puzzles.weights.take(cells)
        for head, output, biases in zip(self._design.heads, outputs[1:], self._biases[1:], strict=True):
            said = output.take(cells) + biases[puzzles.columns]
            missed = (sigmoid(said) if head.is_share else said) - head.answers(puzzles)
            errors.append(np.zeros_like(output))
            errors[-1].put(cells, np.nan_to_num(missed) * weights * head.weight)
        return errors
