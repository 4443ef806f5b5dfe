"""Teaches a network to find the franchises that were hidden from a list, and how much each was liked."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from recommender.model.arrays import Floats
from recommender.model.autoencoder import Autoencoder, Encoder
from recommender.model.census import CENSUS_SIZE
from recommender.model.habits import CHANNELS
from recommender.model.matrix import Matrix
from recommender.model.network import Blocks, sigmoid
from recommender.model.opinions import HIDDEN_SHARE
from recommender.training.corpus import Layout
from recommender.training.descent import Adam, new_blocks, noise, rounded, weights_of, work_back
from recommender.training.puzzles import Pupil, Puzzles, set_puzzles

WIDTH, LIKING_WIDTH, DEPTH, BATCH = 352, 64, 2, 384
# Weights that all titles share learn more slowly than those of one title.
OWN_RATE, SHARED_RATE, DECAY = 1e-2, 4e-3, 0.55
LIKING_WEIGHT = 1.5
_STEPS_PER_DEVIATION = 6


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

    def plan(self) -> list[tuple[Floats, float, float]]:
        return [(self._own, OWN_RATE, DECAY), (self._by_trait, SHARED_RATE, DECAY)]

    def gradients(self, at_vectors: Floats) -> tuple[Floats, Floats]:
        return at_vectors, self._traits.T @ at_vectors


class AutoencoderTrainer:
    """Can go on learning from more people after a network has been taken from it."""

    def __init__(self, layout: Layout, traits: Floats, watch_rates: Floats, seed: int) -> None:
        """`traits` runs over the slots, then the columns."""
        self._layout, self._random = layout, (random := np.random.default_rng(seed))
        of_slots, of_columns = np.split(traits, [len(layout.slot_rows)])
        self._franchises = _Table(random, of_slots, WIDTH, 0.05)
        self._watching = _Table(random, of_columns, WIDTH, 0.01)
        self._liking = _Table(random, of_columns, LIKING_WIDTH, 0.01)
        alike = [np.eye(WIDTH, dtype=np.float32) / 2] * (CHANNELS - 1)
        mix = np.vstack((*alike, noise(random, 0.03, CENSUS_SIZE, WIDTH)))
        self._encoder = Encoder(mix, new_blocks(random, WIDTH, DEPTH))
        odds = np.log(HIDDEN_SHARE * watch_rates[layout.column_rows] + 1e-4)
        self._biases = np.array([odds, np.zeros_like(odds)], np.float32)

    def fit(self, pupils: Sequence[Pupil], epochs: int) -> Autoencoder:
        tables, batches = (self._franchises, self._watching, self._liking), -(-len(pupils) // BATCH)
        plan = [
            *(step for table in tables for step in table.plan()),
            *((one, SHARED_RATE, DECAY) for one in (self._encoder.mix, *weights_of(self._encoder.blocks))),
            (self._biases, OWN_RATE, 0),
        ]
        adam = Adam(plan, steps=epochs * batches, epsilon=3e-3)
        for _ in range(epochs):
            for batch in np.array_split(self._random.permutation(len(pupils)), batches):
                puzzles = set_puzzles([pupils[one] for one in batch], self._layout, self._random)
                adam.move(self._gradients(puzzles))
        franchises, watching, liking = (table.vectors() for table in tables)
        mix, *blocks = map(rounded, (self._encoder.mix, *weights_of(self._encoder.blocks)))
        return Autoencoder(
            Matrix.of(franchises, _STEPS_PER_DEVIATION),
            Encoder(mix, Blocks(*blocks)),
            Matrix.of(np.ascontiguousarray(watching.T), _STEPS_PER_DEVIATION),
            Matrix.of(np.ascontiguousarray(liking.T), _STEPS_PER_DEVIATION),
            self._biases.copy(),
        )

    def _gradients(self, puzzles: Puzzles) -> tuple[Floats, ...]:
        """Of a cross-entropy for watched or not, and a square error for the liking of what was."""
        watching, liking, encoder = self._watching.vectors(), self._liking.vectors(), self._encoder
        sums = (puzzles.shown @ self._franchises.vectors()).reshape(-1, CHANNELS, WIDTH)
        trace: list[tuple[Floats, Floats]] = []
        hidden = encoder.run(sums, puzzles.censuses, trace)

        at_watching = sigmoid(hidden @ watching.T + self._biases[0] + puzzles.shifts[:, None])
        at_watching[puzzles.people, puzzles.columns] -= puzzles.labels
        at_watching *= puzzles.weights
        lists, columns = puzzles.people, puzzles.columns
        expected = (
            np.einsum("ij,ij->i", hidden[lists, :LIKING_WIDTH], liking[columns]) + self._biases[1, columns]
        )
        errors = np.nan_to_num(expected - puzzles.likings) * puzzles.labels * puzzles.weights[lists, columns]
        at_liking = csr_array((LIKING_WEIGHT * errors, (lists, columns)), at_watching.shape)

        at_hidden = at_watching @ watching
        at_hidden[:, :LIKING_WIDTH] += at_liking @ liking
        at_mixed, at_blocks = work_back(encoder.blocks, trace, at_hidden)
        at_sums = np.hstack((at_mixed, at_mixed @ encoder.mix[:-CENSUS_SIZE].T)).reshape(-1, WIDTH)
        return (
            *self._franchises.gradients(puzzles.shown.T @ at_sums),
            *self._watching.gradients(at_watching.T @ hidden),
            *self._liking.gradients(at_liking.T @ hidden[:, :LIKING_WIDTH]),
            encoder.beside_watched(sums, puzzles.censuses).T @ at_mixed,
            *at_blocks,
            np.array([at_watching.sum(axis=0), at_liking.sum(axis=0)]),
        )
