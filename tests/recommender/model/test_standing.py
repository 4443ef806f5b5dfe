from recommender.catalog import build_catalog
from recommender.model.standing import Standing
from tests.recommender.made_up import title


def audiences(*years):
    titles = [title(number + 1, year=year, members=10_000, score=7.5) for number, year in enumerate(years)]
    return Standing.of(build_catalog(titles, [])).audience.tolist()


def test_only_young_titles_are_expected_to_grow():
    old, young, _ = audiences(2010, 2026, 2026)
    assert old == 10_000 < young


def test_undated_titles_are_not_taken_for_new():
    assert audiences(None, None) == [10_000, 10_000]
