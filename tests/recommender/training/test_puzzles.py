from dataclasses import replace

import numpy as np
import pytest

from data.titles import Relation
from recommender.catalog import build_catalog
from recommender.model.census import census
from recommender.model.habits import CHANNELS
from recommender.training.corpus import Layout, gather_people
from recommender.training.crowd import CrowdTrainer
from recommender.training.puzzles import set_puzzles
from tests.support.crowd import FIRST_ID, crowd_lists, crowd_titles

# The first ten titles are too new for the first hundred lists, and each odd title continues the one before.
TITLES = [
    replace(one, start_date=f"{2026 if place < 10 else 2025}-0{4 + place % 2}-01")
    for place, one in enumerate(crowd_titles())
]
RELATIONS = [Relation(one.anime_id, one.anime_id - 1, "prequel") for one in TITLES[1::2]]
CATALOG = build_catalog(TITLES, RELATIONS)
LISTS = crowd_lists(400)
LISTS[:100] = (replace(one, fetched_on=one.fetched_on.replace(year=2025)) for one in LISTS[:100])
PEOPLE = gather_people(LISTS, CATALOG)
LAYOUT = Layout.of(PEOPLE, CATALOG)
PUPILS = CrowdTrainer(TITLES, LAYOUT, PEOPLE).pupils(np.arange(len(PEOPLE)))


@pytest.fixture(params=range(3))
def puzzles(request):
    return set_puzzles(PUPILS, LAYOUT, np.random.default_rng(request.param))


def test_a_franchise_is_never_both_shown_and_asked_about(puzzles):
    is_shown = puzzles.shown.toarray()[::CHANNELS, LAYOUT.slot[LAYOUT.column_rows]] > 0
    assert is_shown.any()
    assert not puzzles.weights[is_shown].any()
    assert len(puzzles.people) > len(PEOPLE)
    assert not is_shown[puzzles.people, puzzles.columns].any()


def test_a_list_is_no_evidence_against_titles_that_aired_after_it(puzzles):
    late = CATALOG.ids[LAYOUT.column_rows] < FIRST_ID + 10
    assert not puzzles.weights[:100, late].any()
    assert puzzles.weights[100:, late].any()


def test_the_census_does_not_give_hidden_titles_away(puzzles):
    shown = puzzles.shown.toarray()[::CHANNELS]
    from_long_lists = np.flatnonzero(puzzles.shifts)
    assert len(from_long_lists) > len(PEOPLE) / 2
    for place in from_long_lists:
        is_shown = shown[place, LAYOUT.slot[PEOPLE[place].rows]] > 0
        assert (puzzles.censuses[place] == census(PUPILS[place].classes[is_shown])).all()
