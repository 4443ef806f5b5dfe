from dataclasses import replace

import numpy as np
import pytest

from recommender.catalog import build_catalog
from recommender.model.arrays import of_length
from recommender.model.standing import Standing
from recommender.training.corpus import Layout, gather_people
from recommender.training.crowd import CrowdTrainer
from recommender.training.taste import TasteTrainer
from tests.support.crowd import CIRCLE_SIZE, CIRCLES, crowd_lists, crowd_titles

# No genre belongs to one circle alone, but each pair of them does.
GENRES = [(one, other) for one in ("Action", "Drama") for other in ("Comedy", "Fantasy", "Romance")]
TITLES = [replace(one, genres=GENRES[row // CIRCLE_SIZE]) for row, one in enumerate(crowd_titles())]
CATALOG = build_catalog(TITLES, [])
PEOPLE = gather_people(crowd_lists(360), CATALOG)
LAYOUT = Layout.of(PEOPLE, CATALOG)
CIRCLE, IS_KNOWN = np.arange(len(TITLES)) // CIRCLE_SIZE, np.arange(len(TITLES)) % 5 > 0
TRAINER = TasteTrainer(TITLES, LAYOUT, Standing.of(CATALOG), np.full(len(TITLES), 0.13, np.float32))


@pytest.fixture(scope="module")
def taste():
    crowd = CrowdTrainer(TITLES, LAYOUT, PEOPLE)
    return TRAINER.fit_taste([crowd.twin(0).fit(crowd.setter, np.arange(len(PEOPLE)), 60)]).dense


def nearest_circles(places, taste):
    centres = np.array(
        [taste[LAYOUT.slot[IS_KNOWN & (one == CIRCLE)]].mean(axis=0) for one in range(CIRCLES)]
    )
    return (places @ of_length(centres).T).argmax(axis=1)


def test_titles_with_the_same_fans_lie_close(taste):
    assert (nearest_circles(taste[LAYOUT.slot[~IS_KNOWN]], taste) == CIRCLE[~IS_KNOWN]).all()


def test_a_title_never_met_is_placed_by_what_its_card_says(taste):
    places = TRAINER.fit_content(taste, IS_KNOWN).embed(TRAINER.read)
    assert (nearest_circles(places[~IS_KNOWN], taste) == CIRCLE[~IS_KNOWN]).all()


def test_answers_that_favour_a_circle_point_to_its_place(taste):
    answers = CIRCLE[LAYOUT.column_rows] == np.arange(CIRCLES)[:, None]
    directions = answers @ TRAINER.fit_content(taste, IS_KNOWN).by_column.dense
    assert nearest_circles(directions, taste).tolist() == list(range(CIRCLES))


def test_forgotten_titles_leave_no_trace_in_the_maps(taste):
    changed = taste.copy()
    changed[LAYOUT.slot[~IS_KNOWN]] *= -1
    before, after = (TRAINER.fit_content(one, IS_KNOWN) for one in (taste, changed))
    assert (before.by_term.counts == after.by_term.counts).all()
    assert (before.by_column.counts == after.by_column.counts).all()
    assert not before.by_column.counts[~IS_KNOWN[LAYOUT.column_rows]].any()
