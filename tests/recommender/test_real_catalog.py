"""The pick rules, the search and the prior on the real tables."""

import runpy
from dataclasses import replace

import numpy as np
import pytest

from data.tables.catalog import read_catalog
from data.tables.relations import read_relations
from recommender.catalog import KINDS, build_catalog
from recommender.prior import fit_line
from recommender.search import TitleSearch
from tests.real_data import SHARED, needs_real_data

pytestmark = needs_real_data


@pytest.fixture(scope="module")
def titles():
    return sorted(read_catalog(SHARED / "data/catalog.parquet"), key=lambda title: title.anime_id)


@pytest.fixture(scope="module")
def relations():
    return read_relations(SHARED / "data/relations.parquet")


@pytest.fixture(scope="module")
def catalog(titles, relations):
    return build_catalog(titles, relations)


@pytest.fixture(scope="module")
def truth():
    """An independent reading of the same relations."""
    return runpy.run_path(str(SHARED / "bench/exam.py"))["load_titles"]()


@pytest.fixture(scope="module")
def from_season_pages(titles):
    unknown = {"title_english": None, "synonyms": (), "status": None, "age_rating": None}
    return [replace(title, relations_known=False, **unknown) for title in titles]


def assert_agrees(catalog, truth):
    assert not truth.title[catalog.is_start & ~truth.is_start].tolist()
    assert truth.assign(ours=catalog.franchise).groupby("franchise").ours.nunique().max() == 1
    known_starts = truth.is_start & truth.relations_known
    assert catalog.is_start[known_starts].mean() > 0.995


def test_starts_and_franchises_agree_with_the_relations(catalog, truth):
    assert_agrees(catalog, truth)


@pytest.mark.parametrize("share", [0, 0.5])
def test_they_also_agree_on_a_host_that_has_fetched_few(
    share, titles, from_season_pages, relations, catalog, truth
):
    fetched = set(truth[truth.relations_known].sample(frac=share, random_state=1).index)
    mixed = [
        full if full.anime_id in fetched else bare
        for full, bare in zip(titles, from_season_pages, strict=True)
    ]
    links = [link for link in relations if link.anime_id in fetched]
    assert_agrees(build_catalog(mixed, links, catalog.lineage()), truth)


def test_names_and_synopses_alone_catch_most_continuations_and_hide_few_firsts(from_season_pages, truth):
    guessed = build_catalog(from_season_pages, [])
    is_story = (guessed.kind != KINDS.index("other")) & ~guessed.is_adult
    measured = truth.relations_known & is_story & (guessed.year >= 2019) & (guessed.members >= 20_000)
    is_first = truth.start_date == truth.groupby("franchise").start_date.transform("min")
    caught = ~guessed.is_start[measured & ~truth.is_start]
    hidden = ~guessed.is_start[measured & truth.is_start & is_first]
    print(f"caught {caught.sum()} of {len(caught)}, hid {hidden.sum()} of {len(hidden)}")  # noqa: T201
    assert caught.mean() >= 0.9
    assert hidden.mean() <= 0.05


def test_search_knows_what_fans_type(catalog):
    wanted = {"aot": 16498, "fma brotherhood": 5114, "freiren": 52991, "demon slayer": 38000, "86": 41457}
    assert {text: TitleSearch(catalog).find(text)[0] for text in wanted} == wanted


def test_the_line_through_kaggles_table_is_the_least_squares_one():
    titles = read_catalog(SHARED / "data/kaggle-anime.csv")
    members, scores = np.array([(title.members, title.score) for title in titles], float).T
    line, rated = fit_line(members, scores, logarithmic=False), ~np.isnan(scores)
    assert (line.count, round(line.correlation, 6)) == (12_064, 0.387979)
    assert (line.slope, line.intercept) == pytest.approx(
        np.polyfit(members[rated], scores[rated], 1), rel=1e-6
    )
    assert fit_line(members, scores).costs[-1] < line.costs[-1]
