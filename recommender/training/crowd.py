"""Fits the collaborative models to any part of the people."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data.titles import Title
from recommender.model.arrays import Floats, Mask, Rows
from recommender.model.census import title_classes
from recommender.model.content import Content
from recommender.model.matrix import Matrix
from recommender.model.model import Crowd
from recommender.model.shelf import Shelf, build_facets, build_shelf, seasons_of
from recommender.model.standing import Standing
from recommender.training.autoencoder import AutoencoderTrainer
from recommender.training.corpus import Layout, Person
from recommender.training.linear import fit_linear
from recommender.training.puzzles import Pupil
from recommender.training.ratings import fit_ratings
from recommender.training.records import count_records
from recommender.training.taste import choose_vocabulary, fit_content, fit_taste
from recommender.training.traits import describe


class CrowdTrainer:
    """What the rounds of training share. Nothing in it changes, so threads can share it too."""

    def __init__(self, titles: Sequence[Title], layout: Layout, people: Sequence[Person]) -> None:
        self._layout, self.catalog = layout, (catalog := layout.catalog)
        self._standing = standing = Standing.of(catalog)
        self._facets = build_facets(titles, catalog, standing)
        self._vocabulary = choose_vocabulary([titles[row] for row in layout.slot_rows])
        self._read = self._vocabulary.read(titles)
        self._rates = count_records(people, catalog, standing).watch_rate
        self._traits = describe(catalog, standing, np.concatenate((layout.slot_rows, layout.column_rows)))
        classes = title_classes(catalog, standing, seasons_of(catalog), layout.is_known)
        self._pupils = [Pupil.of(person, layout, classes) for person in people]

    def pupils(self, who: Rows) -> list[Pupil]:
        return [self._pupils[one] for one in who]

    def autoencoder(self, seed: int) -> AutoencoderTrainer:
        return AutoencoderTrainer(self._layout, self._traits, self._rates, seed)

    def fit(self, who: Rows) -> Crowd:
        """All but the autoencoders, which go on learning from one round to the next."""
        layout, pupils = self._layout, self.pupils(who)
        people, habits = [one.person for one in pupils], [one.habits for one in pupils]
        records = count_records(people, self.catalog, self._standing)
        taste = fit_taste(people, layout, records.watch_rate, self._standing.terms)
        return Crowd(
            known=layout.known(),
            records=Matrix.of(records.table[layout.is_known]),
            linear=fit_linear(people, habits, layout),
            autoencoders=(),
            ratings=fit_ratings(habits, np.hstack((self._traits[: len(taste.counts)], taste.dense))),
            taste=taste,
            content=self._fit_content(taste.dense, np.ones(len(layout.slot_rows), np.bool_)),
        )

    def as_of(self, crowd: Crowd, last_day: int) -> tuple[Crowd, Shelf]:
        """The crowd without the titles that started after that day, and the shelf that goes with it."""
        layout, is_old = self._layout, self.catalog.start_day <= last_day
        old_slots = is_old[layout.slot_rows]
        if old_slots.any() and not is_old[layout.is_known].all():
            is_kept = is_old & np.append(old_slots, True)[layout.slot]
            records = replace(crowd.records, counts=crowd.records.counts[is_kept[layout.is_known]])
            known = replace(layout, is_known=layout.is_known & is_kept).known()
            content = self._fit_content(crowd.taste.dense, old_slots)
            crowd = replace(crowd, known=known, records=records, content=content)
        described = crowd.content.embed(self._read)
        return crowd, build_shelf(self.catalog, self._standing, self._facets, described, crowd)

    def _fit_content(self, taste: Floats, slots: Mask) -> Content:
        rows = self._layout.slot_rows[slots]
        # The taste of a little-watched franchise is mostly noise.
        trust = self._rates[rows] / (self._rates[rows] + 0.15)
        read = [self._read[row] for row in rows]
        return fit_content(self._vocabulary, read, taste[slots], trust)
