import numpy as np

from recommender.groups import group_worth
from recommender.model.appraisal import Appraisal


def worth(chance, dud=0.05):
    """Members by titles."""
    chance = np.array(chance, np.float32)
    same = np.ones_like(chance)
    return group_worth(Appraisal(chance, same, same * np.array(dud), 8 * same))


def test_a_title_for_all_beats_one_members_sure_thing():
    for_all, for_one = worth([[0.3, 0.88], [0.3, 0.01], [0.3, 0.01]])
    assert for_all > for_one


def test_what_one_member_would_dislike_is_held_back():
    keen, mild = worth([[0.5, 0.3]] * 5, dud=[[0.7, 0.05], *[[0.05, 0.05]] * 4])
    assert keen < mild


def test_a_heavy_watcher_does_not_outvote_two_light_ones():
    theirs, others = worth([[0.9, 0.5], [0.01, 0.06], [0.01, 0.06]])
    assert others > theirs


def test_someone_who_drops_most_things_is_still_offered_what_draws_them():
    drawn_to, indifferent = worth([[0.4, 0.01]], dud=0.6)
    assert drawn_to > indifferent
