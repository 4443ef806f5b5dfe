"""A small corpus, laid out for training."""

from dataclasses import replace

import numpy as np

from data.lists import AnimeList, Status
from data.titles import Relation
from recommender.catalog import build_catalog
from recommender.training.corpus import Layout, gather_people
from recommender.training.crowd import CrowdTrainer
from tests.support.crowd import crowd_lists, crowd_titles


def _with_every_status(training_list, random):
    ids, scores = training_list.anime_list.ids, training_list.anime_list.scores
    statuses = random.choice(list(Status), len(ids), p=(0.1, 0.6, 0.1, 0.1, 0.1)).astype(np.uint8)
    return replace(
        training_list, anime_list=AnimeList(ids, scores * (random.random(len(ids)) < 0.8), statuses)
    )


# The first ten titles are too new for the first hundred lists, and each odd title continues the one before.
TITLES = [
    replace(one, start_date=f"{2026 if place < 10 else 2025}-0{4 + place % 2}-01")
    for place, one in enumerate(crowd_titles())
]
RELATIONS = [Relation(one.anime_id, one.anime_id - 1, "prequel") for one in TITLES[1::2]]
CATALOG = build_catalog(TITLES, RELATIONS)
LISTS = [_with_every_status(one, np.random.default_rng(seed)) for seed, one in enumerate(crowd_lists(400))]
LISTS[:100] = (replace(one, fetched_on=one.fetched_on.replace(year=2025)) for one in LISTS[:100])
PEOPLE = gather_people(LISTS, CATALOG)
LAYOUT = Layout.of(PEOPLE, CATALOG)
TRAINER = CrowdTrainer(TITLES, LAYOUT, PEOPLE)
EVERYONE = np.arange(len(PEOPLE))


def fitted_crowd(trainer, who):
    twins = [trainer.twin(0).fit(trainer.setter, who, 1)]
    return trainer.fit(who, twins, trainer.fit_taste(twins))
