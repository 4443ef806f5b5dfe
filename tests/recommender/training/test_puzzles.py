from datetime import date

import numpy as np
import pytest

from recommender.model.habits import CHANNELS
from recommender.model.opinions import HIDDEN_SHARE
from recommender.model.reading import LONGEST_SHORT_LIST, Reading
from tests.recommender.training.made_up_crowd import CATALOG, EVERYONE, LAYOUT, PEOPLE, TRAINER, fitted_crowd
from tests.support.crowd import FIRST_ID

COLUMNS = len(LAYOUT.column_rows)


def set_puzzles(short_share, seed=0, who=EVERYONE, columns=COLUMNS):
    return TRAINER.setter.set(who, short_share, columns, np.random.default_rng(seed))


def by_list(puzzles):
    return puzzles.shown.toarray().reshape(len(puzzles.shifts), CHANNELS, -1)


@pytest.fixture(params=(0, 0.2, 1))
def puzzles(request):
    return set_puzzles(request.param)


def test_a_franchise_is_never_both_shown_and_asked_about(puzzles):
    is_shown = by_list(puzzles).any(axis=1)[:, LAYOUT.slot[LAYOUT.column_rows]]
    assert is_shown.any()
    assert not puzzles.weights[is_shown].any()
    assert len(puzzles.lists) > len(PEOPLE)
    assert not is_shown[puzzles.lists, puzzles.columns].any()


def test_a_list_is_no_evidence_against_titles_that_aired_after_it(puzzles):
    late = CATALOG.ids[LAYOUT.column_rows] < FIRST_ID + 10
    assert not puzzles.weights[:100, late].any()
    assert puzzles.weights[100:, late].any()


@pytest.mark.parametrize("seed", range(3))
def test_the_answers_are_what_each_person_made_of_the_titles_asked_about(seed):
    who = np.random.default_rng(seed).permutation(EVERYONE)[:50]
    puzzles = set_puzzles(0.5, seed, who, columns=40)
    for place, person in enumerate(PEOPLE[one] for one in who):
        outcomes = dict(zip(person.seen_rows, person.opinions.outcome[person.opinions.watched], strict=True))
        asked = LAYOUT.column_rows[np.flatnonzero(puzzles.weights[place])]
        theirs = puzzles.lists == place
        given = dict(zip(LAYOUT.column_rows[puzzles.columns[theirs]], puzzles.outcomes[theirs], strict=True))
        assert given == {row: outcomes[row] for row in asked if row in outcomes}
        opinions, rows = person.opinions, LAYOUT.column_rows[puzzles.columns[theirs]]
        likings = np.where(opinions.has_opinion, opinions.liking, np.nan)[person.rows.searchsorted(rows)]
        assert np.array_equal(puzzles.likings[theirs], likings, equal_nan=True)


def test_the_shift_says_how_much_of_a_long_list_was_hidden():
    batches, lengths = (
        [set_puzzles(0, seed) for seed in range(20)],
        [len(LAYOUT.habits(one).slots) for one in PEOPLE],
    )
    hidden = np.concatenate([1 - by_list(one).any(axis=1).sum(axis=1) / lengths for one in batches])
    said = HIDDEN_SHARE * np.exp(np.concatenate([one.shifts for one in batches]))
    assert np.polyfit(said, hidden, 1) == pytest.approx((1, 0), abs=0.05)
    assert (batches[0].labels == 1).all()


def test_a_title_missing_from_a_short_list_counts_as_one_that_might_have_been_hidden():
    short = set_puzzles(1)
    assert not short.shifts.any()
    assert np.allclose(short.labels, HIDDEN_SHARE)


def test_a_puzzle_reads_as_the_shown_part_would_on_its_own_so_nothing_hidden_leaks():
    crowd, shelf = TRAINER.as_of(fitted_crowd(TRAINER, EVERYONE), date.max.toordinal())
    puzzles = set_puzzles(0)
    for person, channels, census in zip(PEOPLE, by_list(puzzles), puzzles.censuses, strict=True):
        shown = person.anime_list.where(channels.any(axis=0)[LAYOUT.slot[person.rows]])
        reading = Reading.of(shown, CATALOG, shelf, crowd)
        assert np.allclose(channels[:, reading.habits.slots], reading.levelled, atol=1e-5)
        assert (census == reading.census).all()
    assert (
        0.5 < by_list(puzzles).any(axis=1).sum() / sum(len(LAYOUT.habits(one).slots) for one in PEOPLE) < 0.7
    )


def test_a_short_puzzle_shows_a_few_of_the_titles_that_its_owner_watched():
    shown = by_list(set_puzzles(1))
    counts = shown.any(axis=1).sum(axis=1)
    assert counts.min() == 0
    assert 5 < counts.max() <= LONGEST_SHORT_LIST
    for person, channels in zip(PEOPLE, shown, strict=True):
        assert set(np.flatnonzero(channels.any(axis=0))) <= set(LAYOUT.slot[person.seen_rows])
