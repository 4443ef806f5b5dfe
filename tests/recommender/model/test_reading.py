"""The shipped starter on the bundled sample."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from data.lists import Status
from recommender.model.reading import ask_twins
from tests.recommender.model.sample_shelf import ABSENT, BEBOP, CHAMPLOO, CROWD, INDEX, NEW, entries, read


@given(entries, st.sampled_from(Status))
def test_titles_that_the_model_never_met_leave_the_census_alone(known, status):
    assert (read(*known).census == read(*known, (NEW, 9, status), (ABSENT, 9, status)).census).all()


def test_the_census_tells_scores_and_statuses_apart_but_not_the_score_of_a_plan():
    ways = [(score, status) for score in (0, 1, 10) for status in Status]
    assert len({read((BEBOP, *way)).census.tobytes() for way in ways}) == len(ways) - 2


def test_only_a_score_or_a_drop_is_an_opinion():
    ways = [(8, Status.COMPLETED), (0, Status.DROPPED), (0, Status.COMPLETED), (8, Status.PLAN_TO_WATCH)]
    assert [read((BEBOP, *way)).habits.certainty[0] for way in ways] == [1, 1, 0, 0]


@given(st.lists(entries, min_size=2, max_size=4))
def test_a_list_is_read_the_same_in_company_as_alone(lists):
    readings = [read(*one) for one in lists]
    together, alone = ask_twins(readings, CROWD)[-1], ask_twins(readings[-1:], CROWD)[0]
    assert np.isfinite(alone).all()
    assert np.allclose(together, alone, atol=1e-3)


def test_a_kindred_title_is_pulled_beyond_what_broad_tastes_explain():
    columns = np.append(INDEX.shelf.column[INDEX.catalog.rows([CHAMPLOO])], -1)
    reading = read((BEBOP, 9, Status.COMPLETED))
    kindred, unknown = CROWD.linear.evidence(reading.habits.slots, reading.levelled, columns).T
    assert kindred[3] > kindred[0] > 0
    assert not unknown.any()
