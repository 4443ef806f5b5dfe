"""A factor model of scores alone. To it, an unwatched title is unknown, where the others see a zero."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recommender.model.arrays import Floats, Rows, of_length
from recommender.model.habits import Habits


@dataclass(frozen=True, eq=False)
class Ratings:
    """Arrays run over slots. A liking is `usual`, plus `factors` times the person's place, plus noise."""

    factors: Floats
    usual: Floats
    noise: Floats  # its variance

    @cached_property
    def directions(self) -> Floats:
        """Alike for franchises that the same people like more than others do. A slot of -1 reads zeros."""
        # The first factor is mostly how generous someone is, which all franchises share.
        return of_length(np.pad(self.factors[:, 1:], ((0, 1), (0, 0))))

    def place(self, habits: Habits) -> tuple[Floats, Floats]:
        """The mean and covariance of where this person stands, given that everyone's is a unit normal."""
        factors = self.factors[habits.slots]
        weighed = factors.T * (habits.certainty / self.noise[habits.slots])
        covariance = np.linalg.inv(weighed @ factors + np.eye(len(weighed), dtype=np.float32))
        return covariance @ (weighed @ (habits.liking - self.usual[habits.slots])), covariance

    def liking(self, place: tuple[Floats, Floats], slots: Rows) -> Floats:
        return self.usual[slots] + self.factors[slots] @ place[0]

    def evidence(self, place: tuple[Floats, Floats], slots: Rows) -> Floats:
        """The expected liking, the usual one, and two doubts: about the person, and in the title itself."""
        factors, (_, covariance) = self.factors[slots], place
        doubt = np.einsum("ij,ij->i", factors @ covariance, factors)
        kinds = (self.liking(place, slots), self.usual[slots], doubt**0.5, self.noise[slots] ** 0.5)
        evidence: Floats = np.array(kinds) * (slots >= 0)
        return evidence
