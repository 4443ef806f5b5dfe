import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.pages import varied_order


def likeness_of(kinds):
    return np.equal.outer(kinds, kinds).astype(np.float32)


def test_a_page_makes_room_for_another_kind():
    assert varied_order(likeness_of([0, 0, 0, 0, 0, 0, 1, 2]), 8) == [0, 1, 2, 3, 6, 4, 5, 7]


def test_a_varied_ranking_is_left_alone():
    assert varied_order(likeness_of([0, 1, 0, 2, 0, 3, 1]), 7) == list(range(7))


@given(st.lists(st.integers(0, 3), max_size=40), st.integers(1, 50))
def test_no_title_is_lost_or_repeated(kinds, count):
    order = varied_order(likeness_of(kinds), count)
    assert len(set(order)) == len(order) == min(count, len(kinds))
