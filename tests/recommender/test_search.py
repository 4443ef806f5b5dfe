import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from recommender.catalog import build_catalog
from recommender.search import TitleSearch
from tests.recommender.made_up import title

TITLES = [
    title(
        1,
        "Shingeki no Kyojin",
        title_english="Attack on Titan",
        title_japanese="進撃の巨人",
        members=4_000_000,
    ),
    title(2, "Shingeki no Kyojin Season 2", title_english="Attack on Titan Season 2", members=3_000_000),
    title(3, "Fullmetal Alchemist", members=1_500_000),
    title(4, "Fullmetal Alchemist: Brotherhood", members=3_500_000),
    title(5, "Sousou no Frieren", members=1_000_000),
    title(6, "Pokémon", synonyms=("Pocket Monsters",), members=700_000),
    title(7, "Monster", members=300_000),
    title(8, "Aotu World", members=3000),
    title(9, "Forbidden Monster", nsfw=True, members=9_000_000),
]
SEARCH = TitleSearch(build_catalog(TITLES, []))


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("aot", 1),
        ("進撃", 1),
        ("titan 2", 2),
        ("full metal alchemist", 3),
        ("fma brotherhood", 4),
        ("freiren", 5),
        ("freir", 5),
        ("rfieren", 5),
        (" POKEMON ", 6),
        ("pocket mon", 6),
        ("monster", 7),
        ("", 1),
    ],
)
def test_the_title_meant_comes_first(text, first):
    assert SEARCH.find(text)[0] == first


@pytest.mark.parametrize("text", ["zzzzqq", "?!", "forbidden"])
def test_what_matches_nothing_finds_nothing(text):
    assert SEARCH.find(text) == []


def test_an_empty_catalogue_finds_nothing():
    assert TitleSearch(build_catalog([], [])).find("monster") == []


@given(st.text(), st.integers(1, 25))
@example("Forbidden Monster", 25)
@example("monster " * 1000, 1)
def test_any_text_gives_at_most_the_limit_and_nothing_adult(text, limit):
    found = SEARCH.find(text, limit)
    assert len(set(found)) == len(found) <= limit
    assert 9 not in found
