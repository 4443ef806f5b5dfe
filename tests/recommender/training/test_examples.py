import random
from dataclasses import replace
from datetime import date

import numpy as np

from data.lists import AnimeList, Status, TrainingList
from recommender.catalog import build_catalog
from recommender.training.corpus import Layout, gather_people
from recommender.training.crowd import CrowdTrainer
from recommender.training.examples import examine, join
from tests.recommender.training.made_up_crowd import fitted_crowd
from tests.support.crowd import FIRST_ID, crowd_titles

# A list's summary ends the evidence, and starts with the logarithm of how many titles were shown.
LOG_OF_SHOWN = -22


def test_what_was_watched_is_thinned_only_where_the_judge_can_see_that_the_list_is_long():
    chance, ids = random.Random(0), range(FIRST_ID, FIRST_ID + 800)
    pattern = crowd_titles()[0]
    titles = [replace(pattern, anime_id=one, title=f"{chance.getrandbits(48):x}") for one in ids]
    lists = [
        TrainingList(
            AnimeList.of((one, 8, Status.COMPLETED) for one in chance.sample(ids, 600)), date(2026, 12, 1)
        )
        for _ in range(30)
    ]
    catalog = build_catalog(titles, [])
    people, everyone = gather_people(lists, catalog), np.arange(len(lists))
    trainer = CrowdTrainer(titles, Layout.of(people, catalog), people)
    examples = join(examine(trainer, fitted_crowd(trainer, everyone), people[:10], seed=0))
    is_short, is_watched = examples.evidence[:, LOG_OF_SHOWN] < np.log(20), examples.outcome >= 0
    assert is_watched[is_short].mean() > 0.7
    assert is_watched[~is_short].mean() < 0.6
