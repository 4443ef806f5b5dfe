"""A title's audience and score, made comparable between old titles and new."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from recommender.catalog import Catalog
from recommender.model.arrays import Floats
from recommender.prior import prior_scores

# The share of its final audience that a show has at each age in days: the median of each season's twelve
# biggest new TV series, against that of the seasons more than five years old, in counts of mid-2026.
_AGES = (0, 90, 365, 730, 1100, 1800)
_GROWN = (0.17, 0.25, 0.36, 0.52, 0.65, 1)
# A hit gathers its audience early, so the curve would overrate it.
_LARGEST_PROJECTION = 1_200_000
_UNCOUNTED_AUDIENCE = 800


@dataclass(frozen=True, eq=False)
class Standing:
    """Arrays run over the catalogue's rows."""

    audience: Floats  # what it will have once it is no longer new
    score: Floats

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        members = np.nan_to_num(catalog.members, nan=_UNCOUNTED_AUDIENCE).clip(min=50)
        # MAL scores a title only once it airs, so the newest scored titles date the counts.
        scored_days = catalog.start_day[catalog.score > 0]
        counted_on = np.quantile(scored_days, 0.998, method="lower") if len(scored_days) else np.inf
        grown = np.where(catalog.start_day > 1, np.interp(counted_on - catalog.start_day, _AGES, _GROWN), 1)
        projected = np.maximum(members, np.minimum(members / grown, _LARGEST_PROJECTION))
        audience = np.where(catalog.members > 0, projected, members).astype(np.float32)
        return cls(audience, prior_scores(catalog.members, catalog.score))

    @property
    def terms(self) -> Floats:
        """A constant, then audience and score scaled to about one."""
        size, merit = (np.log(self.audience) - 11) / 2, self.score - 7
        return np.column_stack((np.ones_like(size), size, merit, np.maximum(size, 0) ** 2))
