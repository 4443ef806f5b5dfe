import numpy as np
import pytest

from recommender.catalog import build_catalog
from recommender.evaluation.baselines import Baselines
from tests.recommender.made_up import listing, scoring, title

TITLES = [
    title(n, genres=("Action" if n <= 3 else "Romance",), members=n, score=5 + n / 2) for n in range(1, 7)
]
CATALOG = build_catalog(TITLES, [])


def test_each_baseline_follows_its_own_evidence():
    lists = [listing(1, 4)] * 3 + [listing(5, 6)] * 9 + [listing(6, n) for n in (2, 3)] + [listing()]
    scores = Baselines(CATALOG, TITLES, lists).scores(listing(1))
    best = {name: int(CATALOG.ids[1:][each[1:].argmax()]) for name, each in scores.items()}
    assert (best["Most popular"], best["Content (cosine)"]) == (6, 2)
    assert len(scores) == 4


def test_the_svd_finds_what_like_minded_people_watched():
    titles = [title(number) for number in range(1, 19)]
    camps = [listing(first, first + 1, first + 2) for first in range(1, 19, 3)]
    scores = Baselines(build_catalog(titles, []), titles, camps * 2).scores(listing(4))
    assert np.flatnonzero(scores["Collaborative (truncated SVD)"] > 0.1).tolist() == [3, 4, 5]


def test_the_predicted_score_is_the_persons_mean_plus_the_titles_offset():
    baselines = Baselines(CATALOG, TITLES, [scoring({1: 9, 2: 5})] * 300)
    assert baselines.predict(scoring({3: 6}), np.array([1, 2, 4])) == pytest.approx([8, 4, 6], abs=0.03)


def test_without_lists_the_sites_figures_stand_in():
    baselines = Baselines(CATALOG, TITLES, [])
    assert list(baselines.scores(listing(1))) == ["Most popular", "Content (cosine)"]
    assert baselines.scores(listing(1))["Most popular"].argmax() == 5
    assert np.isfinite(baselines.predict(scoring({3: 6}), CATALOG.ids)).all()
