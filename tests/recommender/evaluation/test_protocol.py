import numpy as np
import pytest

from recommender.catalog import build_catalog
from recommender.evaluation.protocol import Question, ask, mark
from tests.recommender.made_up import listing, scoring, title

CATALOG = build_catalog([title(number) for number in range(1, 21)], [])
LOW_IDS_FIRST = -np.arange(20.0)


def test_half_of_what_was_watched_is_shown():
    question = ask(CATALOG, listing(*range(1, 11), 99, plan_to_watch=[11]), np.random.default_rng(0))
    assert len(question.shown) == len(question.hidden) == 5
    assert {*question.shown.ids, *question.hidden.ids} == set(range(1, 11))


def test_marks_worked_out_by_hand():
    # With 1 shown, the picks are 2 to 11: a gain of 1 in second place and of 3 in third. 20 is missed.
    marks = mark(CATALOG, Question(listing(1), scoring({3: 5, 4: 9, 20: 7})), LOW_IDS_FIRST)
    second = 1 / np.log2(3)
    found = second + 3 / 2
    assert marks == pytest.approx((1 / 2, found / (3 + second), found / (3 + 2 * second + 1 / 2)))


def test_finding_nothing_earns_nothing():
    assert mark(CATALOG, Question(listing(1), listing(20)), LOW_IDS_FIRST) == (0, 0, 0)
