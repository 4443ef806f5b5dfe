"""The real catalogue and lists, and lists of a chosen length made from them."""

import gzip
import itertools
from functools import cached_property

import numpy as np

from data.lists import AnimeList, Status
from data.tables.catalog import read_catalog
from data.tables.lists import read_lists
from data.tables.relations import read_relations
from tests.standins.mal_pages import export_xml

GROUP_SIZES = (1, 5, 25)
LIST_SIZES = (10, 300, 10_000)
# Long lists are filled from this many titles, so that even 25 of them leave something to pick.
_BEST_KNOWN = 14_000
# The stand-in writes 5 of the 23 fields that an entry of a real export has, and parsing pays for each.
_OTHER_FIELDS = b"\t\t\t\t\t<my_other_field>0</my_other_field>\n" * 18


def export_of(anime_list):
    """Gzipped, as MAL gives it."""
    return gzip.compress(export_xml(anime_list).replace(b"</anime>", _OTHER_FIELDS + b"</anime>"), 1)


class Tables:
    """People's lists come from the exam table, which no model was trained on."""

    def __init__(self, folder):
        self.folder = folder
        self.catalog_path = folder / "catalog.parquet"
        self.relations_path = folder / "relations.parquet"
        self.people_path = folder / "exam-2018.parquet"
        self.training_paths = [folder / "train-2018.parquet", folder / "train-2023.parquet"]

    def missing(self):
        paths = [self.catalog_path, self.relations_path, self.people_path, *self.training_paths]
        return [path.name for path in paths if not path.is_file()]

    @cached_property
    def titles(self):
        return read_catalog(self.catalog_path)

    @cached_property
    def relations(self):
        return read_relations(self.relations_path)

    @cached_property
    def lists(self):
        return [each.anime_list for each in read_lists(self.people_path)]

    def lists_of(self, size, count):
        """Real lists thinned at random or, if none is so long, filled up with well-known titles."""
        random = np.random.default_rng(size)
        sources = [each for each in self.lists if len(each) >= size] or self.lists
        return [
            self._resized(each, size, random) for each in itertools.islice(itertools.cycle(sources), count)
        ]

    @cached_property
    def _best_known(self):
        titles = sorted(self.titles, key=lambda title: (-(title.members or 0), -(title.score or 0)))
        return [title.anime_id for title in titles[:_BEST_KNOWN]]

    def _resized(self, anime_list, size, random):
        if len(anime_list) >= size:
            return anime_list.where(random.permutation(len(anime_list)) < size)
        unlisted = np.setdiff1d(self._best_known, anime_list.ids)
        ids = random.choice(unlisted, size - len(anime_list), replace=False).tolist()
        scores = random.choice(anime_list.scores, len(ids)).tolist()
        return AnimeList.of([*anime_list.entries(), *zip(ids, scores, itertools.repeat(Status.COMPLETED))])
