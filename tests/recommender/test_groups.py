import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from recommender.groups import group_worth, most_promising_first
from recommender.model.appraisal import Appraisal


def worth(chance, dud=0.05, gain=1, shortness=0, wary=True):
    """Members by titles."""
    chance = np.array(chance, np.float32)
    same = np.ones_like(chance)
    appraisal = Appraisal(
        chance, same * gain, same * np.array(dud), 8 * same, np.full(len(chance), shortness)
    )
    return group_worth(appraisal, wary=wary)


def test_a_title_for_all_beats_one_members_sure_thing():
    for_all, for_one = worth([[0.3, 0.88], [0.3, 0.01], [0.3, 0.01]])
    assert for_all > for_one


def test_what_one_member_would_dislike_is_held_back():
    keen, mild = worth([[0.5, 0.3]] * 5, dud=[[0.7, 0.05], *[[0.05, 0.05]] * 4])
    assert keen < mild


def test_risk_costs_less_the_shorter_a_list_is():
    if_long, between, if_short = (
        np.divide(*worth([[0.2, 0.1]], dud=[0.14, 0.04], shortness=shortness)) for shortness in (0, 0.5, 1)
    )
    assert if_long < between < if_short
    assert if_long < 1 < if_short


def test_wariness_is_for_one_person_and_a_group_is_charged_the_same_either_way():
    def risky_over_safe(size, wary):
        return np.divide(*worth([[0.2, 0.1]] * size, dud=[0.14, 0.04], wary=wary))

    assert risky_over_safe(1, wary=True) < 1 < risky_over_safe(1, wary=False) < 2
    assert risky_over_safe(3, wary=True) == risky_over_safe(3, wary=False)


def test_a_risky_title_leads_the_first_ten_only_if_it_is_safe_enough_to_be_among_them():
    safe, gamble, too_risky = [(0.1 - place / 1000, 0.04) for place in range(12)], (0.2, 0.119), (0.3, 0.17)
    chance, dud = np.array([[*safe, gamble, too_risky]], np.float32).transpose(2, 0, 1)
    appraisal = Appraisal(chance, np.ones_like(chance), dud, np.ones_like(chance), np.zeros(1))
    by_worth = np.argsort(-group_worth(appraisal))
    assert by_worth[0] == 0
    assert most_promising_first(by_worth, appraisal).tolist() == [12, *range(12), 13]


def test_risk_costs_more_in_a_large_group_than_in_a_pair():
    in_a_pair, in_eight = (np.divide(*worth([[0.3, 0.3]] * size, dud=[0.15, 0.05])) for size in (2, 8))
    assert 1 > in_a_pair > in_eight


def test_a_heavy_watcher_does_not_outvote_two_light_ones():
    theirs, others = worth([[0.9, 0.5], [0.01, 0.06], [0.01, 0.06]])
    assert others > theirs


@given(st.floats(0, 0.9), st.floats(0.05, 2), st.integers(1, 3))
@example(0.6, 1, 1)
def test_people_who_drop_most_things_are_still_offered_what_draws_them(dud, gain, members):
    drawn_to, indifferent = worth([[0.4, 0.01]] * members, dud, gain)
    assert drawn_to > indifferent


@given(st.floats(0.01, 0.4), st.floats(0.05, 2), st.integers(1, 3))
@example(0.3, 0.5, 1)
def test_of_two_titles_otherwise_alike_the_safer_comes_first(dud, gain, members):
    safer, riskier = worth([[0.1, 0.1, *[0.5] * 5]] * members, [dud, dud + 0.05, *[0.01] * 5], gain)[:2]
    assert safer > riskier


def test_nor_does_one_who_watches_a_hundred_times_as_much():
    theirs, others = worth([[0.9, 0.5], [0.001, 0.006], [0.001, 0.006]])
    assert others > theirs


def test_watching_more_never_lessens_a_members_say():
    def say(chance):
        theirs, others = worth([[chance, 0], [0, 1e-4], [0, 1e-4]])
        return theirs / others

    says = np.array([say(chance) for chance in np.geomspace(1e-4, 1e-2, 9)])
    assert says[-1] > says[0]
    assert (says[1:] > 0.999 * says[:-1]).all()
