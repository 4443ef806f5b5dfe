"""The shipped starter on the bundled sample."""

from dataclasses import replace

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from data.lists import AnimeList, Status
from data.sample.load import sample_relations, sample_titles
from recommender.index import build_index
from recommender.model.files import load_model
from recommender.model.reading import Reading, ask_autoencoders

TITLES, MODEL = list(sample_titles()), load_model()
CROWD, NEW, ABSENT = MODEL.starter.crowd, 800_000, 999_999
INDEX = build_index([*TITLES, replace(TITLES[0], anime_id=NEW, title="Mirai")], sample_relations(), MODEL)
BEBOP, CHAMPLOO = 1, 205

entries = st.lists(
    st.tuples(st.sampled_from([one.anime_id for one in TITLES]), st.integers(0, 10), st.sampled_from(Status)),
    max_size=40,
)


def read(*entries):
    return Reading.of(AnimeList.of(entries), INDEX.catalog, INDEX.shelf, CROWD)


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
    together, alone = ask_autoencoders(readings, CROWD)[-1], ask_autoencoders(readings[-1:], CROWD)[0]
    assert np.isfinite(alone).all()
    assert np.allclose(together, alone, atol=1e-3)


def test_a_kindred_title_is_pulled_beyond_what_broad_tastes_explain():
    columns = np.append(INDEX.shelf.column[INDEX.catalog.rows([CHAMPLOO])], -1)
    kindred, unknown = CROWD.linear.evidence(read((BEBOP, 9, Status.COMPLETED)).habits, columns).T
    assert kindred[3] > kindred[0] > 0
    assert not unknown.any()
