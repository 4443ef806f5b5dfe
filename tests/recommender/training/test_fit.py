from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from data.filters import Filters
from recommender.catalog import build_catalog
from recommender.index import build_index
from recommender.model.files import StaleLayerError, load_layer, load_model, save_layer
from recommender.ranking import Ranker
from recommender.training.corpus import Layout, TooFewListsError, gather_people
from recommender.training.fit import train_model
from recommender.training.layer import train_layer
from recommender.training.linear import fit_gains
from tests.support.crowd import CIRCLE_SIZE, FIRST_ID, crowd_lists, crowd_titles

TITLES = crowd_titles()


def share_in_own_circle(model):
    """For people that the model has not met. Of four picks, since a page's fifth is of another kind."""
    ranker, hits = Ranker(model, build_index(TITLES, [], model)), []
    for person in crowd_lists(12, seed=9):
        circle = (person.anime_list.ids[0] - FIRST_ID) // CIRCLE_SIZE
        picks = ranker.rank([person.anime_list], Filters(), today=date(2027, 1, 2), count=4).picks
        hits += [(pick.anime_id - FIRST_ID) // CIRCLE_SIZE == circle for pick in picks]
    return sum(hits) / len(hits)


def test_training_finds_the_circles_and_is_repeatable():
    model, again = (train_model(TITLES, [], crowd_lists(480)) for _ in range(2))
    assert share_in_own_circle(model) > 0.75
    assert model.fingerprint == again.fingerprint


def test_too_few_lists_are_refused():
    with pytest.raises(TooFewListsError, match="at least 50 lists"):
        train_model(TITLES, [], crowd_lists(49))


def test_a_list_is_no_evidence_against_titles_that_aired_after_it():
    late = {title.anime_id for title in TITLES[:5]}
    titles = [replace(one, start_date="2026-06-01") if one.anime_id in late else one for one in TITLES]
    catalog = build_catalog(titles, [])
    newer = gather_people(crowd_lists(180), catalog)
    older = [
        replace(
            one,
            anime_list=one.anime_list.where(one.anime_list.ids >= FIRST_ID + 5),
            fetched_on=date(2025, 9, 1),
        )
        for one in crowd_lists(600, seed=1)
    ]
    layout = Layout.of(newer, catalog)
    columns = layout.column[catalog.rows(sorted(late))]
    alone, mixed = (
        fit_gains(people, [layout.habits(one) for one in people], layout).dense
        for people in (newer, newer + gather_people(older, catalog))
    )
    assert alone[:, columns].any()
    assert (alone[:, columns] == mixed[:, columns]).all()


def test_a_layer_teaches_the_starter_titles_that_it_never_met(tmp_path):
    starter = load_model()
    trial = train_layer(starter, TITLES, [], crowd_lists(400), in_use=None)
    assert trial.after > trial.before
    save_layer(trial.layer, tmp_path / "layer.npz")
    layered = starter.with_layer(load_layer(tmp_path / "layer.npz", starter))
    assert share_in_own_circle(starter) < 0.3
    assert share_in_own_circle(layered) > 0.75
    assert train_layer(starter, TITLES, [], crowd_lists(400), in_use=trial.layer).layer is None
    with pytest.raises(StaleLayerError):
        load_layer(
            tmp_path / "layer.npz", replace(starter, starter=replace(starter.starter, fingerprint="0"))
        )


def test_a_layer_that_has_gone_bad_is_retired_and_sets_no_bar():
    starter = load_model()
    good = train_layer(starter, TITLES, [], crowd_lists(400), in_use=None)
    next_circle = np.roll(good.layer.known.column, CIRCLE_SIZE)
    bad = replace(good.layer, known=replace(good.layer.known, column=next_circle))
    trial = train_layer(starter, TITLES, [], crowd_lists(400), in_use=bad)
    assert trial.retire_old
    assert trial.before == good.before


def test_a_layer_is_silent_about_titles_too_new_for_it():
    late = [title.anime_id for title in TITLES[:5]]
    titles = [replace(one, start_date="2027-01-10") if one.anime_id in late else one for one in TITLES]
    lists = [replace(one, fetched_on=date(2027, 5, 8)) for one in crowd_lists(400)]
    lists += [replace(one, fetched_on=date(2026, 11, 9)) for one in crowd_lists(6, seed=1)]
    layer = train_layer(load_model(), titles, [], lists, in_use=None).layer
    columns = layer.known.column
    assert layer.linear.counts[:, columns[columns >= 0]].any(axis=0).all()
    assert (columns[:5] < 0).all()
