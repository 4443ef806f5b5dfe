"""One list, lined up with the catalogue and with the model's franchises."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from data.lists import AnimeList
from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Rows
from recommender.model.census import census, entry_classes
from recommender.model.habits import Habits
from recommender.model.model import Crowd
from recommender.model.opinions import Opinions
from recommender.model.shelf import Shelf


@dataclass(frozen=True, slots=True)
class Reading:
    """`rows` and `slots` run over the entries, with -1 where the catalogue or the model lacks the title."""

    anime_list: AnimeList
    opinions: Opinions
    rows: Rows
    slots: Rows
    habits: Habits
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
        return cls(anime_list, opinions, rows, slots, Habits.of(slots, opinions, weights), census(classes))


def ask_autoencoders(readings: Sequence[Reading], crowd: Crowd) -> Floats:
    """Lists by two by columns: their mean log odds of watching, and liking. A column of -1 reads zeros."""
    shown = [(one.habits.slots, one.habits.levelled) for one in readings]
    censuses = np.array([one.census for one in readings])
    table = np.zeros((len(readings), 2, len(crowd.linear.gains.steps) + 1), np.float32)
    for autoencoder in crowd.autoencoders:
        sums = np.array([autoencoder.franchises.weigh(*one) for one in shown])
        table[..., :-1] += autoencoder.run(sums, censuses)
    return table / len(crowd.autoencoders)
