from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.titles import Relation
from recommender.catalog import Catalog, build_catalog
from recommender.links import MOST_PARTS, SAME_FRANCHISE
from tests.recommender.made_up import chain, franchises, ids_where, title


def starts(titles, relations=(), lineage=None):
    catalog = build_catalog(titles, relations, lineage)
    return ids_where(catalog, catalog.is_start)


def unfetched(titles, but=()):
    return [replace(each, relations_known=each.anime_id in but) for each in titles]


def test_a_prequel_that_aired_later_leaves_the_original_a_start():
    assert starts([title(1, year=1999), title(2, year=2010)], chain(2, 1)) == {1, 2}


@pytest.mark.parametrize(
    ("kinds", "expected"),
    [
        (["TV", "Special", "TV"], {1}),
        (["TV", "OVA", "Movie"], {1}),
        (["OVA", "Movie", "TV"], {1, 2, 3}),
        (["Movie", "OVA", "Movie"], {1, 2}),
    ],
)
def test_a_chain_of_prequels_counts_when_it_reaches_a_series_or_the_own_type(kinds, expected):
    titles = [title(number, kind=kind, year=2000 + number) for number, kind in enumerate(kinds, 1)]
    assert starts(titles, chain(1, 2, 3)) == expected


def test_side_stories_and_recaps_are_no_starts_but_a_spin_off_series_is():
    titles = [
        title(1),
        title(2, kind="OVA", year=2001),
        title(3, year=2002),
        title(4, kind="Movie", year=2003),
    ]
    catalog = build_catalog(
        titles, [Relation(2, 1, "parent"), Relation(3, 1, "parent"), Relation(1, 4, "summary")]
    )
    assert ids_where(catalog, catalog.is_start) == {1, 3}
    assert ids_where(catalog, catalog.is_sequel) == {2}


def test_a_franchise_spans_the_graph_without_character_and_other_links():
    links = [
        (1, 2, "spin_off"),
        (3, 2, "alternative"),
        (3, 4, "character"),
        (4, 5, "other"),
        (5, 99, "sequel"),
    ]
    catalog = build_catalog([title(number) for number in range(1, 6)], [Relation(*link) for link in links])
    assert franchises(catalog) == [[1, 2, 3], [4], [5]]


@pytest.mark.parametrize("adult", [{"nsfw": True}, {"age_rating": "Rx - Hentai"}, {"genres": ("Erotica",)}])
def test_an_adult_title_is_neither_start_nor_sequel(adult):
    catalog = build_catalog([title(1, **adult), title(2, year=2001, **adult)], chain(1, 2))
    assert not (catalog.is_start | catalog.is_sequel).any()


SAGA = [
    title(1),
    title(2, kind="OVA", year=2001),
    title(3, kind="Movie", year=2002),
    title(4, "Film", "Movie"),
]
SAGA_LINKS = [*chain(1, 2, 3), Relation(1, 4, "summary")]


@pytest.mark.parametrize("fetched", [(), (1,), (3,), (4,), (2, 3), (3, 4), (1, 2, 3, 4)])
def test_the_lineage_holds_however_few_relations_are_fetched(fetched):
    lineage = build_catalog(SAGA, SAGA_LINKS).lineage()
    catalog = build_catalog(
        unfetched(SAGA, but=fetched), [link for link in SAGA_LINKS if link.anime_id in fetched], lineage
    )
    assert franchises(catalog) == [[1, 2, 3, 4]]
    assert ids_where(catalog, catalog.is_start) == {1}
    assert ids_where(catalog, catalog.is_sequel) == {2, 3}


def test_fetched_relations_override_the_lineage_both_ways():
    titles = [title(1), title(2, year=2001), title(3, year=2002)]
    lineage = build_catalog(titles, chain(1, 2)).lineage()
    catalog = build_catalog(titles, chain(1, 3), lineage)
    assert franchises(catalog) == [[1, 3], [2]]
    assert ids_where(catalog, catalog.is_start) == {1, 2}


def test_the_lineage_freezes_no_guess():
    titles = unfetched(
        [title(1, "Moon Harbor"), title(2, "Moon Harbor: Tides", year=2001), title(3)], but=[1, 3]
    )
    assert starts(titles) == {1, 3}
    assert build_catalog(titles, []).lineage().ids.tolist() == [1, 3]

    lineage = build_catalog(titles, [Relation(3, 2, "spin_off")]).lineage()
    renamed = build_catalog(
        [titles[0], replace(titles[1], title="Tides"), *unfetched(titles[2:])], [], lineage
    )
    assert ids_where(renamed, renamed.is_start) == {1, 2, 3}
    assert franchises(renamed) == [[1], [2, 3]]


def test_a_prequel_that_is_not_stored_yet_leaves_it_to_the_name():
    titles = [title(2, "Moon Harbor 2nd Season"), title(3, "Moon Harbor")]
    assert starts(titles, [Relation(2, 1, "prequel"), Relation(3, 9, "prequel")]) == {3}


@pytest.mark.parametrize("ids", [[], [5, 1], [5, 2**31 - 1]])
def test_rows_are_found_for_any_ids_and_survive_a_file(ids, tmp_path):
    built = build_catalog([title(anime_id) for anime_id in ids], [])
    np.savez(tmp_path / "c.npz", **{field.name: getattr(built, field.name) for field in fields(built)})
    with np.load(tmp_path / "c.npz", allow_pickle=False) as arrays:
        catalog = Catalog(**arrays)
    assert catalog.rows(sorted(ids)).tolist() == list(range(len(ids)))
    assert catalog.rows([-7, 0, 3, 6, 2**40]).tolist() == [-1] * 5
    assert catalog.row_by_id.nbytes < 100


any_titles = st.lists(st.tuples(st.sampled_from(["TV", "Movie", "OVA", "Special"]), st.integers(2000, 2003)))
any_links = st.builds(Relation, st.integers(1, 7), st.integers(1, 7), st.sampled_from(sorted(SAME_FRANCHISE)))


@given(any_titles, st.lists(any_links, max_size=12))
def test_a_new_host_draws_the_same_lines_as_the_one_that_made_its_lineage(kinds_and_years, links):
    titles = [title(number, None, *each) for number, each in enumerate(kinds_and_years, 1)]
    full = build_catalog(titles, links)
    new = build_catalog(unfetched(titles), [], full.lineage())
    assert franchises(new) == franchises(full)
    assert ids_where(new, new.is_start) == ids_where(full, full.is_start)
    assert set(new.franchise) == set(range(len(franchises(new))))


def test_a_franchise_starts_at_the_head_of_the_titles_own_chain():
    titles = [
        *SAGA,
        title(5, "Remake", year=2001, members=10),
        title(6, "Orphan 2nd Season", relations_known=False),
    ]
    catalog = build_catalog(titles, [*SAGA_LINKS, Relation(1, 5, "alternative")])
    assert [catalog.start_of(row) for row in range(6)] == [0, 0, 0, 0, 4, None]


def test_an_endless_chain_of_sequels_grows_no_faster_than_its_length():
    titles = [title(number, year=1000 + number) for number in range(1, 601)]
    assert len(build_catalog(titles, chain(*range(1, 601))).need_rows) <= 600 * MOST_PARTS
