"""Trains a whole model. The same tables give the same model."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from multiprocessing.pool import ThreadPool

import numpy as np
from threadpoolctl import threadpool_limits

from data.lists import TrainingList
from data.titles import Relation, Title
from recommender.catalog import build_catalog, in_catalog_order
from recommender.model.autoencoder import Autoencoder
from recommender.model.files import fingerprint
from recommender.model.model import Model, Specialists, Starter
from recommender.training.corpus import gather_people, lay_out
from recommender.training.crowd import CrowdTrainer
from recommender.training.designs import LONG_SPECIALIST, SHORT_SPECIALIST, SPECIALIST_COLUMNS, Design
from recommender.training.examples import Examples, examine
from recommender.training.judge import fit_judge

# The large autoencoder and the judge are each trained twice, on a thread each. Twins err differently, so
# their mean beats either.
_TWINS = 2
_DRAFT_EPOCHS, _FINAL_EPOCHS = 30, 26
_SHORT_EPOCHS, _LONG_EPOCHS = 140, 36
_JUDGED_SHARE = 0.36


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
    everyone = np.random.default_rng(0).permutation(len(people))
    judged = np.array_split(everyone[: int(_TWINS * _JUDGED_SHARE * len(people))], _TWINS)
    # One thread for each sum gives the same result on any number of cores. This kind of pool lets Ctrl+C
    # end the program without waiting for its work.
    with threadpool_limits(1), ThreadPool(_TWINS) as pool:
        layout = lay_out(people, catalog)
        trainer = CrowdTrainer(in_catalog_order(titles), layout, people)
        learners = [trainer.twin(seed) for seed in range(_TWINS)]

        def try_a_draft(twin: int) -> list[Examples]:
            """A judge must see how the other parts fare on people whom they have never met."""
            others = np.setdiff1d(everyone, judged[twin])
            alone = [learners[twin].fit(trainer.setter, others, _DRAFT_EPOCHS)]
            draft = trainer.fit(others, alone, trainer.fit_taste(alone))
            return examine(trainer, draft, [people[one] for one in judged[twin]], seed=twin)

        def fit_specialist(design: Design, epochs: int) -> Autoencoder:
            return trainer.specialist(design, taste, seed=2).fit(trainer.setter, everyone, epochs)

        progress("Fitting drafts to most of the lists, and trying them on the rest")
        examples = [part for parts in pool.map(try_a_draft, range(_TWINS)) for part in parts]
        progress("Fitting the judges")
        judges = pool.map(lambda seed: fit_judge(examples, seed), range(_TWINS))
        examples.clear()
        progress("Fitting the collaborative models to all the lists")
        twins = pool.map(lambda one: one.fit(trainer.setter, everyone, _FINAL_EPOCHS), learners)
        taste = trainer.fit_taste(twins)
        progress("Fitting the specialists")
        of_short = pool.apply_async(fit_specialist, (SHORT_SPECIALIST, _SHORT_EPOCHS))
        of_long = fit_specialist(LONG_SPECIALIST, _LONG_EPOCHS)
        crowd = trainer.fit(everyone, twins, taste)
        ids = catalog.ids[layout.column_rows[:SPECIALIST_COLUMNS]]
        specialists = Specialists(ids, of_short.get(), of_long)
    last_day = max(one.fetched_on for one in lists).toordinal()
    starter = Starter("", len(people), last_day, catalog.lineage(), crowd, tuple(judges), specialists)
    return Model(replace(starter, fingerprint=fingerprint(starter)))
