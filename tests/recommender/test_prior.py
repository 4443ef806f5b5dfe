import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from recommender.prior import DescentError, TooFewScoresError, fit_line, prior_scores

MEMBERS, SCORES = [10, 100, 1000, 100_000, 1_000_000], [5.2, 5.4, 6.6, 7.4, 8.3]


@given(st.lists(st.tuples(st.integers(1, 4_000_000), st.floats(1, 10)), max_size=30), st.booleans())
def test_descent_finds_the_least_squares_line(points, logarithmic):
    members, scores = np.array([*zip(MEMBERS, SCORES, strict=True), *points]).T
    line = fit_line(members, scores, logarithmic=logarithmic)
    x = np.log10(members) if logarithmic else members
    assert (line.slope, line.intercept) == pytest.approx(np.polyfit(x, scores, 1), rel=1e-5, abs=1e-7)
    assert line.correlation == pytest.approx(np.corrcoef(x, scores)[0, 1], abs=1e-6)
    assert np.diff(line.costs).max() < 1e-12


def test_unrated_titles_are_dropped():
    assert fit_line([*MEMBERS, 50, np.nan, 70], [*SCORES, np.nan, 9, 0]) == fit_line(MEMBERS, SCORES)


@pytest.mark.parametrize(
    ("options", "said"), [({"learning_rate": 2.5}, "diverged"), ({"max_steps": 3}, "converge")]
)
def test_a_failed_descent_says_so(options, said):
    with pytest.raises(DescentError, match=said):
        fit_line(MEMBERS, SCORES, **options)


def test_one_audience_makes_no_line():
    with pytest.raises(TooFewScoresError):
        fit_line([5, 5], [6, 7])


def test_the_smaller_the_audience_the_more_the_line_counts():
    line = fit_line(MEMBERS, SCORES)
    unrated, obscure, famous = prior_scores([20, 20, 2_000_000], [np.nan, 9.5, 9.5], line)
    assert unrated == pytest.approx(line.predict(20))
    assert unrated < obscure < unrated + 0.3
    assert famous == pytest.approx(9.5, abs=0.01)


@pytest.mark.parametrize(("members", "scores"), [([np.nan], [np.nan]), ([np.nan, 9], [8, np.nan])])
def test_a_catalogue_too_thin_for_a_line_still_gets_scores(members, scores):
    assert (prior_scores(members, scores) > 1).all()
