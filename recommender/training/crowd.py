"""Fits the collaborative models to any part of the people."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data.titles import Title
from recommender.model.arrays import Rows
from recommender.model.autoencoder import Autoencoder
from recommender.model.census import title_classes
from recommender.model.matrix import Matrix
from recommender.model.model import Crowd
from recommender.model.shelf import Shelf, build_facets, build_shelf, seasons_of
from recommender.model.standing import Standing
from recommender.training.autoencoder import AutoencoderTrainer
from recommender.training.corpus import Layout, Person
from recommender.training.designs import TWIN, Design
from recommender.training.linear import fit_linear
from recommender.training.puzzles import PuzzleSetter
from recommender.training.ratings import fit_ratings
from recommender.training.records import count_records
from recommender.training.taste import TasteTrainer
from recommender.training.traits import describe

_TRAIT_WEIGHT = 0.5


class CrowdTrainer:
    """What the rounds of training share. Nothing in it changes, so threads can share it too."""

    def __init__(self, titles: Sequence[Title], layout: Layout, people: Sequence[Person]) -> None:
        self._layout, self.catalog = layout, (catalog := layout.catalog)
        self._standing = standing = Standing.of(catalog)
        self._facets = build_facets(titles, catalog, standing)
        self._rates = count_records(people, catalog, standing).watch_rate
        self._taste = TasteTrainer(titles, layout, standing, self._rates)
        traits = describe(catalog, standing, np.concatenate((layout.slot_rows, layout.column_rows)))
        self._traits = traits[: len(layout.slot_rows)], traits[len(layout.slot_rows) :]
        self._people, self._habits = people, [layout.habits(person) for person in people]
        classes = title_classes(catalog, standing, seasons_of(catalog), layout.is_known)
        self.setter = PuzzleSetter(people, layout, classes)

    def twin(self, seed: int) -> AutoencoderTrainer:
        return AutoencoderTrainer(TWIN, self._traits, self._rates[self._layout.column_rows], seed)

    def specialist(self, design: Design, taste: Matrix, seed: int) -> AutoencoderTrainer:
        """It is told each title's place in the taste space, and so starts from what the twins found."""
        layout = self._layout
        tastes = taste.dense, taste.dense[layout.slot[layout.column_rows]]
        of_slots, of_columns = (
            np.column_stack((_TRAIT_WEIGHT * traits, places, np.ones(len(places), np.float32)))
            for traits, places in zip(self._traits, tastes, strict=True)
        )
        return AutoencoderTrainer(design, (of_slots, of_columns), self._rates[layout.column_rows], seed)

    def fit_taste(self, twins: Sequence[Autoencoder]) -> Matrix:
        return self._taste.fit_taste(twins)

    def fit(self, who: Rows, twins: Sequence[Autoencoder], taste: Matrix) -> Crowd:
        """The twins are given, since they go on learning from one round to the next."""
        layout = self._layout
        people, habits = [self._people[one] for one in who], [self._habits[one] for one in who]
        return Crowd(
            known=layout.known(),
            records=Matrix.of(count_records(people, self.catalog, self._standing).table[layout.is_known]),
            linear=fit_linear(people, habits, layout),
            twins=tuple(twins),
            ratings=fit_ratings(habits, np.hstack((self._traits[0], taste.dense))),
            taste=taste,
            content=self._taste.fit_content(taste.dense, layout.is_known),
        )

    def as_of(self, crowd: Crowd, last_day: int) -> tuple[Crowd, Shelf]:
        """The crowd without the titles that started after that day, and the shelf that goes with it."""
        layout, is_old = self._layout, self.catalog.start_day <= last_day
        old_slots = is_old[layout.slot_rows]
        if old_slots.any() and not is_old[layout.is_known].all():
            is_kept = is_old & np.append(old_slots, True)[layout.slot]
            records = replace(crowd.records, counts=crowd.records.counts[is_kept[layout.is_known]])
            known = replace(layout, is_known=layout.is_known & is_kept).known()
            content = self._taste.fit_content(crowd.taste.dense, is_kept)
            crowd = replace(crowd, known=known, records=records, content=content)
        described = crowd.content.embed(self._taste.read)
        return crowd, build_shelf(self.catalog, self._standing, self._facets, described, crowd)
