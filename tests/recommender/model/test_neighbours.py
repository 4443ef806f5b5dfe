"""The shipped starter on the bundled sample."""

import numpy as np
import pytest

from data.lists import Status
from recommender.model.candidates import Candidates
from recommender.model.history import History
from recommender.model.neighbours import Neighbours
from tests.recommender.model.sample_shelf import BEBOP, CHAMPLOO, CROWD, INDEX, NEW, read

TORADORA, CLANNAD, AFTER_STORY = 4224, 2167, 4181
CATALOG, SHELF = INDEX.catalog, INDEX.shelf
COUNT, SURPRISE, STALLING, BEYOND_EXPECTED = 0, 1, 2, -1
BY_SCORES = 3


def evidence(surprises, asked, parts=(), dropped=()):
    """`surprises` are by the id of each franchise's best-known title."""
    statuses = dict.fromkeys((*surprises, *parts), Status.COMPLETED) | dict.fromkeys(dropped, Status.DROPPED)
    reading = read(*((anime_id, 8, status) for anime_id, status in statuses.items()))
    history = History(reading.rows, reading.opinions, CATALOG, SHELF)
    surprise = np.array([surprises[anime_id] for anime_id in CATALOG.ids[history.leads]], np.float32)
    neighbours = Neighbours(
        history, surprise, np.ones(len(SHELF.landmarks), np.float32), SHELF, CROWD.ratings
    )
    return neighbours.evidence(Candidates.of(CATALOG.rows(asked), CATALOG, SHELF))


@pytest.mark.parametrize("kind", [0, BY_SCORES])
def test_a_title_takes_after_the_nearest_one_on_the_list(kind):
    found = evidence({BEBOP: 1, CLANNAD: -1}, [CHAMPLOO, TORADORA], dropped=[CLANNAD])[kind:]
    assert found[SURPRISE, 0] > 0 > found[SURPRISE, 1]
    assert found[STALLING, 0] < 0 < found[STALLING, 1]


def test_watched_neighbours_count_for_a_title_and_strangers_do_not():
    found = evidence({BEBOP: 0}, [CHAMPLOO, TORADORA])
    assert found[COUNT, 0] > found[COUNT, 1]
    assert found[BEYOND_EXPECTED, 0] > 0 > found[BEYOND_EXPECTED, 1]


def test_a_title_that_nobody_scored_has_no_neighbours_by_scores():
    assert not evidence({BEBOP: 1, CLANNAD: -1}, [NEW])[BY_SCORES + SURPRISE].any()
    assert not evidence({NEW: 1}, [NEW, BEBOP])[BY_SCORES + SURPRISE].any()


def test_a_franchise_counts_once():
    assert np.allclose(evidence({CLANNAD: 1}, [TORADORA]), evidence({CLANNAD: 1}, [TORADORA], [AFTER_STORY]))


def test_a_title_is_near_other_landmarks_but_not_its_own_franchise():
    [near] = Candidates.of(CATALOG.rows([AFTER_STORY]), CATALOG, SHELF).near_landmarks
    by_id = dict(zip(CATALOG.ids[SHELF.landmarks].tolist(), near, strict=True))
    assert by_id[TORADORA] > by_id[CLANNAD] == 0
    assert CATALOG.is_start[SHELF.landmarks].all()
