from datetime import date

import numpy as np
import pytest

from data.errors import InputError
from data.lists import TrainingList
from data.sample.load import sample_lists, sample_relations, sample_titles
from recommender.evaluation import run
from recommender.evaluation.run import OUR_MODEL, evaluate
from recommender.model.files import load_model
from tests.recommender.made_up import listing, scoring

FETCHED_ON = date(2026, 1, 1)


def crowd(size):
    """Each person watches within one genre, and gives it high scores."""
    rng, titles = np.random.default_rng(0), sample_titles()
    pools = [
        [each.anime_id for each in titles if genre in each.genres] for genre in ("Action", "Comedy", "Drama")
    ]
    chosen = (rng.choice(pools[number % 3], 20, replace=False).tolist() for number in range(size))
    return [
        TrainingList(scoring({each: int(rng.integers(7, 11)) for each in ids}), FETCHED_ON) for ids in chosen
    ]


def evaluated(lists, **options):
    return evaluate(sample_titles(), sample_relations(), lists, progress=lambda _: None, **options)


def test_people_who_are_split_off_never_reach_training(monkeypatch):
    lists, trained_on, asked, ask = crowd(60), [], [], run.ask
    monkeypatch.setattr(
        run, "train_model", lambda _t, _r, some, progress: trained_on.extend(some) or load_model()
    )
    monkeypatch.setattr(
        run, "ask", lambda catalog, person, rng: asked.append(person) or ask(catalog, person, rng)
    )
    evaluation = evaluated(lists + lists, people=10)
    assert evaluation.people == len(asked) == 10
    assert evaluation.training_lists == len(trained_on) >= 100
    assert not any(each.anime_list in asked for each in trained_on)


def test_a_model_trained_on_the_rest_beats_most_popular():
    marks = evaluated(crowd(300)).marks
    assert len(marks) == 5
    assert marks[OUR_MODEL].true_ndcg > marks["Most popular"].true_ndcg


def test_a_given_model_is_scored_on_given_lists_with_none_stored():
    held_out = [TrainingList(each, FETCHED_ON) for each in sample_lists().values()]
    evaluation = evaluated([], model=load_model(), held_out=held_out)
    assert list(evaluation.marks) == ["Most popular", "Content (cosine)", OUR_MODEL]
    assert 0 < evaluation.rmse < 3
    assert evaluation == evaluated([], model=load_model(), held_out=held_out)


@pytest.mark.parametrize("lists", [[], [TrainingList(listing(1, 5), FETCHED_ON)] * 50])
def test_too_few_usable_lists_are_refused(lists):
    with pytest.raises(InputError, match="too few lists"):
        evaluated(lists)
