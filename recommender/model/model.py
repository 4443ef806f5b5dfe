"""The parts of a fitted model. docs/model-card.md explains how they work together."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np

from recommender.catalog import Lineage
from recommender.model.arrays import Floats, Rows, positions
from recommender.model.autoencoder import Autoencoder
from recommender.model.content import Content
from recommender.model.judge import Judge
from recommender.model.linear import Linear
from recommender.model.matrix import Matrix
from recommender.model.ratings import Ratings

# Raised whenever the evidence changes, since judges can weigh only the kinds that they learnt from.
EVIDENCE_VERSION = 1


@dataclass(frozen=True, eq=False)
class Known:
    """The titles that the training lists could speak about. Arrays run over `ids`, which are sorted."""

    ids: Rows
    slot: Rows  # its franchise's number among the models' inputs, or -1
    column: Rows  # its own number among their outputs, else that of its franchise's best-known start, or -1
    weight: Floats  # its watchers over those of the best-known part of its franchise

    def lookup(self, ids: Rows) -> tuple[Rows, Rows, Floats]:
        """Slots, columns and weights for any ids."""
        places = positions(self.ids, ids)
        return (
            np.append(self.slot, -1)[places],
            np.append(self.column, -1)[places],
            np.append(self.weight, np.float32(1))[places],
        )


@dataclass(frozen=True, eq=False)
class Crowd:
    """All that is learnt about titles from lists."""

    known: Known
    records: Matrix  # known titles by how often they were watched, liked and dropped
    linear: Linear
    twins: tuple[Autoencoder, ...]
    ratings: Ratings
    taste: Matrix  # slots by the dimensions of the taste space
    content: Content


@dataclass(frozen=True, eq=False)
class Specialists:
    """Autoencoders for the best-known titles alone, whose heads give watching, gain and the risk of a dud."""

    ids: Rows  # of their columns, which are the first of the crowd's
    of_short_lists: Autoencoder
    of_long_lists: Autoencoder


@dataclass(frozen=True, eq=False)
class Starter:
    """A whole model, as one file holds it."""

    fingerprint: str
    list_count: int
    last_day: int
    lineage: Lineage
    crowd: Crowd
    judges: tuple[Judge, ...]
    specialists: Specialists
    evidence_version: int = EVIDENCE_VERSION


@dataclass(frozen=True, eq=False)
class Layer:
    """A linear model of a host's own lists, whose expected gains are mixed into the starter's."""

    fingerprint: str
    starter_fingerprint: str
    list_count: int
    last_day: int
    known: Known
    linear: Matrix
    share_of_new: float  # its part in the mix for titles that the starter does not know
    share_of_old: float


@dataclass(frozen=True, eq=False)
class Model:
    """The starter, and the local layer if there is one."""

    starter: Starter
    layer: Layer | None = None

    @property
    def fingerprint(self) -> str:
        return (self.layer or self.starter).fingerprint

    @property
    def list_count(self) -> int:
        return self.starter.list_count + (self.layer.list_count if self.layer else 0)

    @property
    def lists_until(self) -> date:
        return date.fromordinal(max(self.starter.last_day, (self.layer or self.starter).last_day))

    def with_layer(self, layer: Layer | None) -> Self:
        return replace(self, layer=layer)
