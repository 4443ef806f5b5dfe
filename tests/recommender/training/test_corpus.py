import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from recommender.model.reading import LONGEST_SHORT_LIST
from recommender.training.corpus import a_few_of


@given(st.lists(st.integers(0, 40), max_size=6), st.integers(0, 100))
def test_a_short_list_holds_a_few_of_its_owners_titles_once_each(lengths, seed):
    lengths = np.array(lengths, np.int64)
    places, owners = a_few_of(lengths, np.random.default_rng(seed))
    assert ((places >= 0) & (places < lengths[owners])).all()
    assert len(set(zip(owners, places, strict=True))) == len(places)
    assert np.bincount(owners).max(initial=0) <= LONGEST_SHORT_LIST


def test_short_lists_come_in_every_length_and_from_all_over_the_long_one():
    places, owners = a_few_of(np.full(500, 100), np.random.default_rng(0))
    assert set(np.bincount(owners)) == set(range(LONGEST_SHORT_LIST + 1))
    assert set(places) == set(range(100))
