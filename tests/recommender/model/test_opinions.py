from hypothesis import given
from hypothesis import strategies as st

from data.lists import AnimeList, Status
from recommender.model.opinions import Opinions, Outcome


def outcomes(*entries):
    anime_list = AnimeList.of((number, *entry) for number, entry in enumerate(entries))
    return [Outcome(outcome) for outcome in Opinions.of(anime_list).outcome]


def test_outcomes_are_relative_to_the_owner():
    scored = [(score, Status.COMPLETED) for score in (2, 4, 5, 5, 7)]
    assert outcomes(*scored) == [Outcome.DUD, Outcome.TEPID, Outcome.LIKED, Outcome.LIKED, Outcome.LOVED]


def test_statuses_speak_where_scores_do_not():
    listed = [(0, Status.COMPLETED), (0, Status.ON_HOLD), (0, Status.DROPPED), (10, Status.DROPPED)]
    assert outcomes(*listed) == [Outcome.FINISHED, Outcome.TEPID, Outcome.DUD, Outcome.DUD]


@given(st.lists(st.integers(1, 10), min_size=1, max_size=30), st.integers(1, 10))
def test_the_score_of_a_planned_title_is_ignored(scores, hope):
    watched = [(score, Status.COMPLETED) for score in scores]
    assert outcomes(*watched, (hope, Status.PLAN_TO_WATCH))[:-1] == outcomes(*watched)


@given(st.integers(10, 100), st.integers(1, 40))
def test_equal_scores_are_all_liked_whatever_their_rounding(points, count):
    assert set(outcomes(*[(points / 10, Status.COMPLETED)] * count)) == {Outcome.LIKED}


def test_rounding_tells_whether_the_usual_score_falls_just_above_or_just_below_the_mean():
    def bar_for_liked(*scores):
        listed = AnimeList.of((number, score, Status.COMPLETED) for number, score in enumerate(scores))
        return Opinions.of(listed).rounding[1]

    usual = [7, 8, 8, 9] * 20
    assert bar_for_liked(*usual, 5) < -0.3 < 0.3 < bar_for_liked(*usual, 10, 10)
    assert abs(bar_for_liked(7, 8, 8)) < 0.1
    assert bar_for_liked() == 0
