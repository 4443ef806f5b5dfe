"""How much of what aired around each season one member watches."""

import numpy as np

from recommender.model.arrays import Floats, Rows
from recommender.model.history import History
from recommender.model.network import times
from recommender.model.shelf import Shelf, season_nearness


class Seasonal:
    """Every figure is relative to the member's own list, so none goes stale as the years pass."""

    def __init__(self, history: History, surprise: Floats, planned_rows: Rows, shelf: Shelf) -> None:
        """`surprise` is by franchise: how much more they liked it than was to be expected."""
        self._season, seasons = shelf.season, shelf.audience_near_season.shape[1]
        seen_seasons = shelf.season[history.rows]
        watched = np.bincount(seen_seasons, minlength=seasons).astype(np.float32)
        planned = np.bincount(shelf.season[planned_rows], minlength=seasons).astype(np.float32)
        later = np.cumsum(watched[::-1])[::-1] - watched
        newest = np.flatnonzero(watched).max(initial=0)
        # Whether they keep to the hits of those years, and how well they like, score and finish them.
        facts = (
            np.log(shelf.standing.audience[history.rows]) - 12.5,
            shelf.standing.score[history.rows] - 7.7,
            history.liking,
            history.has_opinion,
            history.stalling,
        )
        sums = np.array([np.bincount(seen_seasons, fact, seasons) for fact in facts], np.float32)
        near, audience = season_nearness(seasons), shelf.audience_near_season
        watched_near = near @ watched
        rates = (watched_near + 0.3) / audience
        self.rate: Floats = rates[1]  # titles watched for each million of audience
        surprises = np.bincount(shelf.season[history.leads], surprise, seasons).astype(np.float32)
        kinds = (
            *(times(sums, near[2]) / (watched_near[2] + 2)),
            *(times(np.vstack((sums[2:], surprises)), near[1]) / (watched_near[1] + 2)),
            np.log(audience[1]),
            *np.log(rates),
            np.log1p(near[1] @ planned),
            np.log1p(later),
            np.log1p(watched.sum() - later),
            np.arcsinh((np.arange(seasons) - newest).clip(-60, 12) / 2),
        )
        self._by_season = np.array(kinds, np.float32)

    def evidence(self, rows: Rows) -> Floats:
        return self._by_season.take(self._season[rows], axis=1)
