"""Trains a whole model. The same tables give the same model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from data.lists import TrainingList
from data.titles import Relation, Title
from recommender.catalog import build_catalog, in_catalog_order
from recommender.model.arrays import Floats, Mask
from recommender.model.content import Content
from recommender.model.files import fingerprint
from recommender.model.matrix import Matrix
from recommender.model.model import Crowd, Model, Starter
from recommender.model.shelf import build_facets, build_shelf
from recommender.model.standing import Standing
from recommender.training.autoencoder import AutoencoderTrainer
from recommender.training.corpus import Layout, Person, gather_people, lay_out
from recommender.training.examples import Examples, View, ask, join
from recommender.training.judge import fit_judge
from recommender.training.linear import fit_gains
from recommender.training.records import count_records
from recommender.training.taste import choose_vocabulary, fit_content, fit_taste

_EPOCHS = 40
_JUDGED_SHARE = 0.33
_QUESTIONS_PER_PERSON, _MOST_QUESTIONS = 12, 50_000
_FORGOTTEN_YEARS = (2, 4, 6)


def train_model(
    titles: Sequence[Title],
    relations: Sequence[Relation],
    lists: Sequence[TrainingList],
    *,
    progress: Callable[[str], None] = lambda _: None,
) -> Model:
    progress("Reading the lists")
    catalog = build_catalog(titles, relations)
    people = gather_people(lists, catalog)
    # The judge must see how the other parts fare on people whom they have never met.
    order = np.random.default_rng(0).permutation(len(people))
    judged, others = (
        [people[one] for one in part] for part in np.split(order, [int(_JUDGED_SHARE * len(order))])
    )
    # One thread gives the same sums on any number of cores, and does not stall when the others are busy.
    with threadpool_limits(1):
        trainer = Trainer(in_catalog_order(titles), lay_out(people, catalog), people)
        progress("Fitting the collaborative models to most of the lists")
        draft = trainer.fit_crowd(others, _EPOCHS)
        progress("Fitting the judge to the rest")
        judge = fit_judge(trainer.examine(draft, judged))
        progress("Fitting the collaborative models to all the lists")
        crowd = trainer.fit_crowd(people, _EPOCHS)
    last_day = max(one.fetched_on for one in lists).toordinal()
    starter = Starter("", len(people), last_day, catalog.lineage(), crowd, judge)
    return Model(replace(starter, fingerprint=fingerprint(starter)))


class Trainer:
    """What the rounds of training share."""

    def __init__(self, titles: Sequence[Title], layout: Layout, people: Sequence[Person]) -> None:
        self._layout, self._catalog = layout, layout.catalog
        self._standing = Standing.of(self._catalog)
        self._facets = build_facets(titles, self._catalog, self._standing)
        self._vocabulary = choose_vocabulary([titles[row] for row in layout.slot_rows])
        self._read = self._vocabulary.read(titles)
        self._rates = count_records(people, self._catalog, self._standing).watch_rate
        self._autoencoder = AutoencoderTrainer(layout, self._rates)

    def fit_crowd(self, people: Sequence[Person], epochs: int) -> Crowd:
        layout = self._layout
        records = count_records(people, self._catalog, self._standing)
        taste = fit_taste(people, layout, records.watch_rate, self._standing.terms)
        return Crowd(
            known=layout.known(),
            records=Matrix.of(records.table[layout.is_known]),
            linear=fit_gains(people, layout),
            autoencoder=self._autoencoder.fit(people, epochs),
            taste=taste,
            content=self._fit_content(taste.dense, np.ones(len(layout.slot_rows), np.bool_)),
        )

    def _fit_content(self, taste: Floats, slots: Mask) -> Content:
        rows = self._layout.slot_rows[slots]
        # The taste of a little-watched franchise is mostly noise.
        trust = self._rates[rows] / (self._rates[rows] + 0.15)
        read = [self._read[row] for row in rows]
        return fit_content(self._vocabulary, read, taste[slots], trust)

    def examine(self, crowd: Crowd, people: Sequence[Person]) -> Examples:
        """Some questions go to a model that has forgotten its last years, as any model in use soon has."""
        random = np.random.default_rng(3)
        days = np.array([person.settled_day for person in people])
        eras = days // 1000
        # Each era of lists is asked about as often as the root of its size, so that a small new one counts.
        chances = np.bincount(eras)[eras] ** -0.5
        count = min(_QUESTIONS_PER_PERSON * len(people), _MOST_QUESTIONS)
        asked = random.choice(len(people), count, p=chances / chances.sum())
        years = np.where(random.random(count) < 0.55, 0, random.choice(_FORGOTTEN_YEARS, count))
        era_ends = {era: int(days[eras == era].max()) for era in set(eras.tolist())}
        ends = np.array([era_ends[era] for era in eras[asked].tolist()])
        last_days = np.where(years > 0, ends - 365 * years, days.max())
        examples = []
        for last_day in np.unique(last_days).tolist():
            view = self.view(crowd, last_day)
            examples += [
                ask(people[one], self._catalog, view, random) for one in asked[last_days == last_day]
            ]
        return join(examples)

    def view(self, crowd: Crowd, last_day: int) -> View:
        layout, is_old = self._layout, self._catalog.start_day <= last_day
        old_slots = is_old[layout.slot_rows]
        if old_slots.any() and not is_old[layout.is_known].all():
            is_kept = is_old & np.append(old_slots, True)[layout.slot]
            records = replace(crowd.records, counts=crowd.records.counts[is_kept[layout.is_known]])
            known = replace(layout, is_known=layout.is_known & is_kept).known()
            content = self._fit_content(crowd.taste.dense, old_slots)
            crowd = replace(crowd, known=known, records=records, content=content)
        described = crowd.content.embed(self._read)
        return View(
            crowd, build_shelf(self._catalog, self._standing, self._facets, described, crowd), last_day
        )
