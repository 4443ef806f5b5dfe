"""One list, lined up with the catalogue and with the model's franchises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from data.lists import AnimeList
from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows
from recommender.model.autoencoder import Autoencoder
from recommender.model.census import censuses, entry_classes
from recommender.model.habits import Habits
from recommender.model.model import Crowd
from recommender.model.opinions import Opinions
from recommender.model.shelf import Shelf

# A list counts as wholly short up to the first length, and as partly so up to the second.
_WHOLLY_SHORT, LONGEST_SHORT_LIST = 6, 12


@dataclass(frozen=True, slots=True)
class Reading:
    """`rows` and `slots` run over the entries, with -1 where the catalogue or the model lacks the title."""

    anime_list: AnimeList
    opinions: Opinions
    rows: Rows
    slots: Rows
    habits: Habits
    levelled: Floats  # of the habits
    census: Floats

    @classmethod
    def of(cls, anime_list: AnimeList, catalog: Catalog, shelf: Shelf, crowd: Crowd) -> Self:
        opinions, rows = Opinions.of(anime_list), catalog.rows(anime_list.ids)
        stored = rows >= 0
        slots, weights = np.empty(len(rows), np.int64), np.empty(len(rows), np.float32)
        slots[stored], weights[stored] = shelf.slot[rows[stored]], shelf.weight[rows[stored]]
        if not stored.all():  # titles that the catalogue still lacks count too, if the model knows them
            slots[~stored], _, weights[~stored] = crowd.known.lookup(anime_list.ids[~stored])
        classes = entry_classes(anime_list.where(stored), shelf.classes.take(rows[stored], axis=0))
        habits = Habits.of(slots, opinions, weights)
        [census] = censuses(classes, np.zeros(len(classes), np.intp), 1)
        return cls(anime_list, opinions, rows, slots, habits, habits.levelled(), census)

    @property
    def shortness(self) -> float:
        """From 1, for a new account or a handful of favourites, down to 0 by even steps."""
        first_long = LONGEST_SHORT_LIST + 1
        return min(max((first_long - len(self.rows)) / (first_long - _WHOLLY_SHORT), 0), 1)


def ask(autoencoder: Autoencoder, readings: Sequence[Reading]) -> Floats:
    """Lists by heads by columns."""
    sums = np.array([autoencoder.franchises.weigh(one.habits.slots, one.levelled) for one in readings])
    return autoencoder.run(sums, np.array([one.census for one in readings]))


def ask_twins(readings: Sequence[Reading], crowd: Crowd) -> Floats:
    """Lists by two by columns: their mean log odds of watching, and liking. A column of -1 reads zeros."""
    table = np.zeros((len(readings), *np.add(crowd.twins[0].biases.shape, (0, 1))), np.float32)
    for twin in crowd.twins:
        table[..., :-1] += ask(twin, readings)
    return table / len(crowd.twins)
