"""A small network that weighs all the evidence on one member and one title."""

from dataclasses import dataclass

from recommender.model.arrays import Floats
from recommender.model.network import Blocks


@dataclass(frozen=True, eq=False)
class Judge:
    """A linear layer, the blocks, and a linear layer."""

    first: Floats
    first_bias: Floats
    blocks: Blocks
    last: Floats
    last_bias: Floats

    def ponder(self, evidence: Floats, trace: list[tuple[Floats, Floats]] | None = None) -> Floats:
        return self.blocks.run(evidence @ self.first + self.first_bias, trace)

    def decide(self, hidden: Floats) -> Floats:
        """Columns: the log odds of watching, liking in standard deviations, then each Outcome's logit."""
        return hidden @ self.last + self.last_bias
