"""The shipped starter on the bundled sample."""

from dataclasses import replace
from itertools import cycle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.lists import AnimeList, Status
from recommender.model.appraisal import appraise
from recommender.model.model import Model
from recommender.model.second_opinion import with_second_opinion
from recommender.model.viewer import viewers_of
from tests.recommender.model.sample_shelf import ABSENT, BEBOP, CHAMPLOO, INDEX, MODEL, NEW, entries, read

SPECIALISTS = MODEL.starter.specialists
ROWS = np.arange(len(INDEX.catalog))
VERDICT = np.float32(0.25)


def mixed(*lists):
    verdicts = np.full((len(lists), 3, len(ROWS)), VERDICT)
    return with_second_opinion(verdicts, [read(*one) for one in lists], ROWS, INDEX, SPECIALISTS)


def moved_ids(entries):
    return set(INDEX.catalog.ids[(mixed(entries)[0] != VERDICT).any(axis=0)].tolist())


@given(entries)
def test_only_their_own_titles_move_and_none_of_a_listed_franchise(entries):
    catalog = INDEX.catalog
    is_listed = np.isin(catalog.franchise, catalog.franchise[catalog.rows(AnimeList.of(entries).ids)])
    assert moved_ids(entries) <= set(SPECIALISTS.ids.tolist()) & set(catalog.ids[~is_listed].tolist())


def test_they_have_no_say_on_a_list_of_titles_that_they_never_met():
    assert CHAMPLOO in moved_ids([(BEBOP, 9, Status.COMPLETED)])
    assert not moved_ids([(NEW, 9, Status.COMPLETED), (ABSENT, 9, Status.COMPLETED)])


@given(st.lists(entries, min_size=2, max_size=4))
def test_short_and_long_lists_are_each_answered_as_they_would_be_alone(lists):
    together = mixed(*lists)
    assert (together > 0).all()
    assert (together < [[1], [2], [1]]).all()
    assert np.allclose(together, [mixed(one)[0] for one in lists], atol=1e-4)


@pytest.mark.parametrize(("length", "shortness"), [(0, 1), (6, 1), (9, 4 / 7), (12, 1 / 7), (13, 0)])
def test_each_specialist_has_a_say_as_far_as_the_list_is_of_its_length(length, shortness):
    def appraised(**sure):
        """Each named specialist is made sure that everything would be watched, loved and dropped."""
        biased = {name: replace(getattr(SPECIALISTS, name), biases=biases) for name, biases in sure.items()}
        model = Model(replace(MODEL.starter, specialists=replace(SPECIALISTS, **biased)))
        return appraise(model, INDEX, viewers, INDEX.catalog.rows([CHAMPLOO]))

    ids = SPECIALISTS.ids[np.isin(SPECIALISTS.ids, INDEX.catalog.ids) & (SPECIALISTS.ids != CHAMPLOO)][
        :length
    ]
    anime_list = AnimeList.of(
        zip(ids.tolist(), cycle((7, 8)), cycle((Status.COMPLETED, Status.PLAN_TO_WATCH)))
    )
    viewers = viewers_of([anime_list], INDEX.catalog, INDEX.shelf, MODEL.starter.crowd)
    sure = np.full_like(SPECIALISTS.of_short_lists.biases, 50)
    usual, by_short, by_long = appraised(), appraised(of_short_lists=sure), appraised(of_long_lists=sure)
    assert usual.shortness == pytest.approx([shortness])
    for swayed, share in ((by_short, shortness), (by_long, 1 - shortness)):
        moved = np.subtract(swayed[:3], usual[:3])
        assert (moved >= 0.1 * share).all()
        assert (moved <= 2 * share).all()
