from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.filters import Filters
from data.lists import AnimeList, Status
from data.titles import Relation
from recommender.catalog import build_catalog
from recommender.rules import eligible, filter_to_loosen
from tests.recommender.made_up import TODAY, chain, ids_where, listing, title

TITLES = [
    title(
        1, "Moon Harbor", genres=("Comedy",), themes=("School",), episodes=12, duration_min=24, members=900
    ),
    title(2, "Moon Harbor OVA", "OVA", 2001),
    title(3, "Moon Harbor 2nd Season", year=2002),
    title(4, "Moon Harbor 3rd Season", year=2003),
    title(5, "Harbor Remade", year=2020, members=50),
    title(6, "Lone Film", "Movie", 2010, genres=("Comedy",), episodes=1, duration_min=72, members=100),
    title(7, "Beach", genres=("Ecchi", "Comedy")),
]
LINKS = [*chain(1, 2, 3, 4), Relation(1, 5, "alternative")]
CATALOG = build_catalog(TITLES, LINKS)
NEW_HOST = build_catalog([replace(each, relations_known=False) for each in TITLES], [], CATALOG.lineage())


def offered(*lists, catalog=CATALOG, vetoed=(), **filters):
    return ids_where(catalog, eligible(catalog, lists, Filters.parse(filters), TODAY, vetoed))


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        ({}, {1, 5, 6}),
        ({"genres": "comedy, school"}, {1}),
        ({"exclude": "school"}, {5, 6}),
        ({"format": "movie"}, {6}),
        ({"max_episodes": 12}, {1, 6}),
        ({"max_episodes": 11}, {6}),
        ({"max_hours": 1.2}, {6}),
        ({"from_year": 2010, "to_year": 2010}, {6}),
        ({"max_members": 100, "ecchi": "show"}, {5, 6, 7}),
        ({"genres": "ecchi"}, {7}),
    ],
)
def test_filters(filters, expected):
    assert offered(listing(), **filters) == expected


@pytest.mark.parametrize("status", ["watching", "completed", "on_hold", "dropped"])
def test_having_seen_any_part_rules_out_the_franchise(status):
    assert offered(listing(), listing(**{status: [4, 999]})) == {6}


def test_planned_titles():
    lists = listing(plan_to_watch=[1]), listing()
    assert [offered(*lists, planned=each) for each in ("show", "hide", "only")] == [{1, 5, 6}, {6}, {1}]


def test_seen_by_counts_people_and_never_brings_back_a_dropped_title():
    assert offered(listing(1, 3, 4), listing(dropped=[6]), listing(), seen_by=1) == {1, 5}
    assert offered(listing(1), listing(5), listing(), seen_by=1) == {6}


@pytest.mark.parametrize("catalog", [CATALOG, NEW_HOST], ids=["relations", "lineage"])
@pytest.mark.parametrize(
    ("lists", "ready"),
    [
        ([listing(1), listing(1), listing()], {2, 3}),
        ([listing(1, 3), listing(1, 2, 3)], {4}),
        ([listing(1, 3), listing(1)], {2}),
        ([listing(1), listing(dropped=[1])], set()),
        ([listing(1), listing(watching=[1])], set()),
        ([listing(1), listing(6)], set()),
        ([listing(3)], set()),
        ([listing(5)], set()),
        ([listing()], set()),
    ],
)
def test_a_sequel_is_ready_once_everyone_with_a_list_completed_what_came_before(catalog, lists, ready):
    assert offered(*lists, catalog=catalog, sequels="only") == ready
    assert offered(*lists, catalog=catalog, sequels="ready") == ready | offered(*lists, catalog=catalog)


def test_either_telling_of_an_earlier_part_will_do():
    titles = [title(1), title(2, kind="Movie", year=2001), title(3, year=2002), title(4, year=2003)]
    catalog = build_catalog(titles, [*chain(1, 2, 4), *chain(1, 3, 4), Relation(2, 3, "alternative")])
    has_finale = [
        4 in offered(seen, catalog=catalog, sequels="only") for seen in map(listing, [1, 1, 1], [1, 2, 3])
    ]
    assert has_finale == [False, True, True]


def test_without_relations_a_sequel_follows_the_start_with_its_name():
    names = ["Fruits", "Fruits 1st Season", "Fruits 2nd Season"]
    titles = [title(number, name, year=2000 + number) for number, name in enumerate(names, 1)]
    lineage = build_catalog(titles, [*chain(2, 3), Relation(1, 2, "alternative")]).lineage()
    catalog = build_catalog([replace(each, relations_known=False) for each in titles], [], lineage)
    assert offered(listing(1), catalog=catalog, sequels="only") == set()
    assert offered(listing(2), catalog=catalog, sequels="only") == {3}


def test_a_seen_title_that_is_not_stored_yet_still_rules_out_its_franchise():
    catalog = build_catalog(
        [replace(each, relations_known=False) for each in TITLES[4:]], [], CATALOG.lineage()
    )
    assert offered(listing(1), catalog=catalog) == {6}
    assert offered(listing(plan_to_watch=[1]), catalog=catalog) == {5, 6}


def test_a_veto_covers_the_remake_too():
    assert offered(listing(), vetoed={1, 999}) == {6}
    assert offered(listing(1), vetoed={2}, sequels="only") == {3}


@pytest.mark.parametrize(
    ("fields", "has_aired"),
    [
        ({"start_date": "2027-01-02"}, True),
        ({"start_date": "2027-01-03"}, False),
        ({"start_date": "2026-10-04", "status": "Not yet aired"}, True),
        ({"start_date": "2027-01-01", "status": "Not yet aired"}, False),
        ({"start_date": "2027-01"}, False),
        ({"start_date": "2027-01", "status": "Currently Airing"}, True),
        ({"start_date": "2027"}, False),
        ({"start_date": "2026"}, True),
        ({"start_date": "2026-13-45"}, False),
        ({"year": 2026, "season": "fall", "start_date": None}, True),
        ({"year": None}, False),
        ({"year": None, "score": 7.5}, True),
    ],
)
def test_only_what_has_surely_aired_is_offered(fields, has_aired):
    assert bool(offered(listing(), catalog=build_catalog([title(1, **fields)], []))) == has_aired


def test_the_filter_to_loosen_is_the_one_that_adds_the_most():
    def loosen(*lists, **filters):
        return filter_to_loosen(CATALOG, lists, Filters.parse(filters), TODAY)

    assert loosen(listing(), genres="comedy", max_hours=0.5) == "max_hours"
    assert loosen(listing(6), listing()) == "seen_by"
    assert loosen(listing(6), to_year=2025) is None


entries = st.lists(st.tuples(st.integers(1, 9), st.just(0), st.sampled_from(Status)), max_size=4)


@given(st.lists(entries.map(AnimeList.of), min_size=1, max_size=25), st.integers(0, 3))
def test_no_more_members_have_seen_a_pick_than_is_allowed(lists, seen_by):
    picks = offered(*lists, seen_by=seen_by, sequels="ready")
    for pick in picks:
        assert sum(pick in each.ids[each.seen] for each in lists) <= seen_by
        assert not any((pick, 0, Status.DROPPED) in each.entries() for each in lists)
    assert picks <= offered(*lists, seen_by=seen_by + 1, sequels="ready")
