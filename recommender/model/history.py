"""The titles that one member has watched, by franchise."""

import numpy as np

from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Mask, Rows, positions
from recommender.model.opinions import Opinions
from recommender.model.shelf import Shelf


class History:
    """Arrays run over the watched titles that the catalogue has, or else over their `franchises`."""

    def __init__(self, list_rows: Rows, opinions: Opinions, catalog: Catalog, shelf: Shelf) -> None:
        self._catalog, self._audience = catalog, shelf.standing.audience
        seen = (list_rows >= 0) & opinions.watched
        self.rows, self.liking = list_rows[seen], opinions.liking[seen]
        self.has_opinion = opinions.has_opinion[seen]
        self.franchises, self._place = np.unique(catalog.franchise[self.rows], return_inverse=True)
        audience = self._audience[self.rows]
        self._franchise_audience = np.bincount(self._place, audience)
        # A franchise counts once, so its parts share one vote.
        self.share: Floats = (audience / self._franchise_audience[self._place]).astype(np.float32)
        unfinished = ~opinions.finished[seen]
        # Whether it is unfinished (dropped, on hold or still being watched), less how usual that is for them.
        self.stalling: Floats = unfinished - self.share @ unfinished / (len(self.franchises) + 1)
        self.liking_by_franchise = self.by_franchise(self.liking)
        self.judged_by_franchise = self.by_franchise(self.has_opinion)
        self.leads = np.empty_like(self.franchises)  # by franchise: the best-known row that they watched
        by_audience = audience.argsort()
        self.leads[self._place[by_audience]] = self.rows[by_audience]

    def by_franchise(self, values: Floats | Mask) -> Floats:
        """The mean over each franchise's parts, by their shares."""
        return np.bincount(self._place, self.share * values).astype(np.float32)

    def evidence(self, rows: Rows) -> Floats:
        """How they took to the other parts of each title's franchise: all zero if they have seen none."""
        catalog, place, audience = self._catalog, self._place, self._audience
        evidence = np.zeros((7, len(rows)), np.float32)
        places = positions(self.franchises, catalog.franchise[rows])
        followed = np.flatnonzero(places >= 0)
        if not len(followed):
            return evidence
        places, rows = places[followed], rows[followed]
        latest = np.zeros(len(self.franchises), np.int32)
        np.maximum.at(latest, place, catalog.start_day[self.rows])
        smallest = np.full(len(self.franchises), np.inf, np.float32)
        np.minimum.at(smallest, place, audience[self.rows])
        evidence[:, followed] = (
            np.ones(len(rows)),
            np.log(np.bincount(place))[places],
            self.liking_by_franchise[places],
            self.judged_by_franchise[places],
            np.arcsinh((latest[places] - catalog.start_day[rows]).clip(-4000, 4000) / 200),
            np.log(smallest[places] / audience[rows]),
            np.log(self._franchise_audience[places] / audience[rows]),
        )
        return evidence
