"""The shipped starter on the bundled sample."""

import numpy as np

from data.lists import Status
from recommender.model.candidates import Candidates
from recommender.model.history import History
from recommender.model.neighbours import Neighbours
from tests.recommender.model.sample_shelf import BEBOP, CHAMPLOO, INDEX, read

TORADORA, CLANNAD, AFTER_STORY = 4224, 2167, 4181
CATALOG, SHELF = INDEX.catalog, INDEX.shelf


def evidence(surprises, asked, parts=()):
    """`surprises` are by the id of each franchise's best-known title."""
    reading = read(*((anime_id, 8, Status.COMPLETED) for anime_id in (*surprises, *parts)))
    history = History(reading.rows, reading.opinions, CATALOG, SHELF)
    surprise = np.array([surprises[anime_id] for anime_id in CATALOG.ids[history.leads]], np.float32)
    neighbours = Neighbours(history, surprise, np.ones(len(SHELF.landmarks), np.float32), SHELF)
    return neighbours.evidence(Candidates.of(CATALOG.rows(asked), CATALOG, SHELF))


def test_a_title_takes_after_the_nearest_one_on_the_list():
    _, _, surprise = evidence({BEBOP: 1, CLANNAD: -1}, [CHAMPLOO, TORADORA])
    assert surprise[0] > 0 > surprise[1]


def test_watched_neighbours_count_for_a_title_and_strangers_do_not():
    count, beyond_expected, _ = evidence({BEBOP: 0}, [CHAMPLOO, TORADORA])
    assert count[0] > count[1]
    assert beyond_expected[0] > 0 > beyond_expected[1]


def test_a_franchise_counts_once():
    assert np.allclose(evidence({CLANNAD: 1}, [TORADORA]), evidence({CLANNAD: 1}, [TORADORA], [AFTER_STORY]))


def test_a_title_is_near_other_landmarks_but_not_its_own_franchise():
    [near] = Candidates.of(CATALOG.rows([AFTER_STORY]), CATALOG, SHELF).near_landmarks
    by_id = dict(zip(CATALOG.ids[SHELF.landmarks].tolist(), near, strict=True))
    assert by_id[TORADORA] > by_id[CLANNAD] == 0
    assert CATALOG.is_start[SHELF.landmarks].all()
