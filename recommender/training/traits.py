"""What the catalogue says of each title, as a prior for weights that few lists speak about."""

import numpy as np

from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows
from recommender.model.shelf import catalog_traits, seasons_of
from recommender.model.standing import Standing

_SEASONS_APART = 3


def describe(catalog: Catalog, standing: Standing, rows: Rows) -> Floats:
    """These rows by centred traits: labels, nearness to seasons, standing and length."""
    seasons, facts = seasons_of(catalog)[rows], catalog_traits(catalog, standing)[rows]
    nearness = near_marks(seasons, np.quantile(seasons, 0.08), seasons.max() + 1, _SEASONS_APART)
    traits = np.hstack((0.5 * catalog.labels[rows], 0.5 * nearness, 0.3 * facts / (facts.std(axis=0) + 0.3)))
    centred: Floats = (traits - traits.mean(axis=0)).astype(np.float32)
    return centred


def near_marks(seasons: Rows, start: float, stop: float, apart: int) -> Floats:
    """Seasons by evenly spaced marks, so that a line over these can follow any slow drift in time."""
    nearness: Floats = np.exp(-0.5 * ((seasons[:, None] - np.arange(start, stop, apart)) / apart) ** 2)
    return nearness
