import numpy as np

from recommender.model.habits import CHANNELS, Habits
from recommender.training.ratings import fit_ratings

SLOTS = 60
# Half of the franchises please one camp, and half the other. Who watches what says nothing.
SIDES = np.resize([1, -1], SLOTS)


def habits(slots, likings, certainty=1):
    channels = np.zeros((CHANNELS, len(slots)), np.float32)
    channels[0], channels[1] = 1, likings
    return Habits(np.array(slots, int), channels, np.full(len(slots), certainty, np.float32))


def fitted():
    random, people = np.random.default_rng(0), []
    for camp in random.choice([1, -1], 500):
        slots = np.sort(random.choice(SLOTS - 2, 15, replace=False))  # nobody scores the last two
        people.append(habits(slots, camp * SIDES[slots] + random.normal(0, 0.5, len(slots))))
    return fit_ratings(people, SIDES[:, None].astype(np.float32))


RATINGS = fitted()


def evidence(person, slots):
    return RATINGS.evidence(RATINGS.place(person), np.array(slots))


def test_a_few_scores_tell_how_the_rest_would_be_liked():
    expected = evidence(habits(range(8), SIDES[:8]), range(8, SLOTS - 2))[0]
    assert np.abs(expected - SIDES[8:-2]).mean() < 0.25


def test_a_franchise_that_nobody_scored_is_placed_by_its_traits():
    pleasing, displeasing = evidence(habits(range(8), SIDES[:8]), [SLOTS - 2, SLOTS - 1])[0]
    assert pleasing > 0.5 > -0.5 > displeasing


def test_watching_without_scoring_says_nothing():
    unscored, nothing = habits(range(8), 0, certainty=0), habits([], [])
    assert (evidence(unscored, [20, 21]) == evidence(nothing, [20, 21])).all()


def test_doubt_falls_as_scores_are_added():
    none, few, many = (evidence(habits(range(count), SIDES[:count]), [40])[2, 0] for count in (0, 2, 30))
    assert none > few > many


def test_it_is_silent_about_a_franchise_that_it_does_not_know():
    assert not evidence(habits(range(8), SIDES[:8]), [-1]).any()
