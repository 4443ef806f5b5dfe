"""A network that reads a list, and says what else its owner would watch and how much they would like it."""

from dataclasses import dataclass

import numpy as np

from recommender.model.arrays import Floats
from recommender.model.matrix import Matrix
from recommender.model.network import Blocks, times


@dataclass(frozen=True, eq=False)
class Encoder:
    """From a list's franchises, summed up once for each channel, and its census, to one vector."""

    mix: Floats
    blocks: Blocks

    @staticmethod
    def beside_watched(sums: Floats, censuses: Floats) -> Floats:
        """`sums` is lists by channels by width."""
        return np.hstack((sums[:, 1:].reshape(len(sums), -1), censuses))

    def run(self, sums: Floats, censuses: Floats, trace: list[tuple[Floats, Floats]] | None = None) -> Floats:
        return self.blocks.run(sums[:, 0] + times(self.beside_watched(sums, censuses), self.mix), trace)


@dataclass(frozen=True, eq=False)
class Autoencoder:
    """All channels share one vector a franchise, since there are too few lists to learn one for each."""

    franchises: Matrix  # slots by width
    encoder: Encoder
    heads: tuple[Matrix, ...]  # each is width by columns, and may read only the first of the width
    biases: Floats  # heads by columns

    def run(self, sums: Floats, censuses: Floats) -> Floats:
        """Lists by heads by columns. The first head gives the log odds of watching."""
        hidden = self.encoder.run(sums, censuses)
        return np.stack([hidden[:, : len(head.counts)] @ head.dense for head in self.heads], 1) + self.biases
