"""A list counted by kinds of entry, which keeps what folding it into franchises loses.

It tells when someone watched, how they score, and whether they keep to hits or finish every special.
"""

import numpy as np

from data.lists import AnimeList, Status
from recommender.catalog import KINDS, Catalog
from recommender.model.arrays import Floats, Mask, Rows
from recommender.model.standing import Standing

# In seasons from 1970: five years each to 1990, then years to 2005, then half years to 2035.
_PERIOD_ENDS = np.array([*range(20, 80, 20), *range(80, 140, 4), *range(140, 260, 2)])
_AUDIENCES, _MERITS = np.geomspace(5_000, 2_000_000, 8), np.linspace(6, 8.8, 8)
# Class 0 is for what is not counted.
_PERIOD, _PLANNED_PERIOD, _AUDIENCE, _MERIT, _KIND, _STATUS, _SCORE, _CLASSES = np.cumsum(
    [
        1,
        *[len(_PERIOD_ENDS) + 1] * 2,
        len(_AUDIENCES) + 1,
        len(_MERITS) + 1,
        2 * len(KINDS),
        max(Status) + 1,
        11,
    ]
).tolist()
CENSUS_SIZE = _CLASSES + 2


def title_classes(catalog: Catalog, standing: Standing, seasons: Rows, is_known: Mask) -> Rows:
    """Rows by four classes. Titles that the model never met have none, so counts do not drift with time."""
    classes = (
        _PERIOD + np.searchsorted(_PERIOD_ENDS, seasons, side="right"),
        _AUDIENCE + np.searchsorted(_AUDIENCES, standing.audience),
        _MERIT + np.searchsorted(_MERITS, standing.score),
        _KIND + 2 * catalog.kind.astype(int) + catalog.is_start,
    )
    return np.where(is_known[:, None], np.column_stack(classes), 0).astype(np.int16)


def entry_classes(anime_list: AnimeList, of_titles: Rows) -> Rows:
    """Entries by six classes, given the classes of their titles. A plan counts for its period alone."""
    classes = np.empty((len(anime_list), 6), np.int16)
    classes[:, :4], classes[:, 4], classes[:, 5] = of_titles, anime_list.statuses, anime_list.scores
    classes[:, 4:] += (_STATUS, _SCORE)
    is_planned = ~anime_list.seen
    classes[is_planned, 0] += _PLANNED_PERIOD - _PERIOD
    classes[is_planned, 1:] = 0
    classes[of_titles[:, 0] == 0] = 0
    return classes


def censuses(classes: Rows, owners: Rows, list_count: int) -> Floats:
    """By list: the logarithm of each class's count, then the length in two ways that suit short lists."""
    cells = (classes + _CLASSES * owners[:, None]).ravel()
    counts = np.bincount(cells, minlength=list_count * _CLASSES).reshape(list_count, _CLASSES)
    counts[:, 0], watched = 0, counts[:, _STATUS:_SCORE].sum(axis=1, keepdims=True)
    return np.hstack((0.3 * np.log1p(counts), np.log1p(watched) / 2 - 2, 4 / (watched + 4)), dtype="f4")
