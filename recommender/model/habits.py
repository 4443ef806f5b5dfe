"""A list folded into franchises, as the collaborative models read it. A franchise counts once."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.model.arrays import Floats, Mask, Rows
from recommender.model.opinions import Opinions

CHANNELS = 4
SUMMARIES = 3


@dataclass(frozen=True, slots=True)
class Habits:
    """Arrays run over `slots`: the model's numbers for the franchises on the list."""

    slots: Rows
    watched: Floats  # 0 or 1
    liking: Floats
    planned: Floats  # 1 where nothing of it was watched
    depth: Floats  # how far they followed it into its lesser-known parts

    @classmethod
    def of(cls, entry_slots: Rows, opinions: Opinions, entry_weights: Floats) -> Self:
        """`entry_slots` is -1 for a title that the model does not know."""
        known = entry_slots >= 0
        slots, place = np.unique(entry_slots[known], return_inverse=True)
        weights = (entry_weights * opinions.watched)[known]
        total = np.bincount(place, weights, len(slots))
        liking = np.bincount(place, weights * opinions.liking[known], len(slots)) / np.maximum(total, 1e-9)
        watched = (total > 0).astype(np.float32)
        depth = np.log1p(np.bincount(place, opinions.watched[known] - weights, len(slots)))
        return cls(slots, watched, liking.astype(np.float32), 1 - watched, depth.astype(np.float32))

    def where(self, keep: Mask) -> Self:
        parts = (self.watched, self.liking, self.planned, self.depth)
        return type(self)(self.slots[keep], *(part[keep] for part in parts))

    @property
    def interest(self) -> Floats:
        """One number a franchise, for the linear model."""
        interest: Floats = self.watched + 0.35 * self.liking + 0.3 * self.planned
        return interest

    def network_inputs(self, slot_count: int) -> tuple[Rows, Floats]:
        """The autoencoder's inputs that are not zero. A long list speaks louder, but not in proportion."""
        watched, listed = float(self.watched.sum()), len(self.slots)
        scale = (watched + 2) ** -0.25
        summaries = (np.log1p(watched) / 2 - 2, 4 / (watched + 4), np.log1p(listed - watched) / 4)
        places = [self.slots + channel * slot_count for channel in range(CHANNELS)]
        values = (
            self.watched * scale,
            self.liking * scale,
            self.planned * (listed + 2) ** -0.25,
            self.depth * scale * 0.7,
            summaries,
        )
        all_places = np.concatenate((*places, CHANNELS * slot_count + np.arange(SUMMARIES)))
        all_values = np.concatenate(values, dtype=np.float32)
        used = all_values != 0
        return all_places[used], all_values[used]
