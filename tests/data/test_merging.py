from dataclasses import fields, replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.merging import Source, merge_title
from data.titles import Title

RICH = Title(
    1,
    "Name",
    title_english="English",
    synonyms=("Other",),
    type="TV Special",
    episodes=12,
    duration_min=23.5,
    season="spring",
    year=2018,
    start_date="2018-04-07",
    genres=("Action", "Comedy"),
    studios=("Bones",),
    age_rating="PG-13 - Teens 13 or older",
    score=8.0,
    members=1000,
    synopsis="A long synopsis.",
    relations_known=True,
)

titles = st.builds(
    Title,
    st.just(1),
    st.sampled_from(["A", "B"]),
    genres=st.lists(st.sampled_from(["Action", "Drama", "Hentai"]), unique=True).map(tuple),
    synonyms=st.lists(st.sampled_from("xyz"), unique=True).map(tuple),
    age_rating=st.sampled_from([None, "G - All Ages", "Rx - Hentai"]),
    start_date=st.sampled_from([None, "2018", "2018-04", "2018-04-07", "2019-01"]),
    season=st.sampled_from([None, "spring", "winter"]),
    synopsis=st.sampled_from([None, "Short.", "Rather longer."]),
    score=st.sampled_from([None, 6.0, 8.0]),
    nsfw=st.booleans(),
    relations_known=st.booleans(),
)


@given(titles, titles, st.sampled_from(Source), st.booleans())
def test_merging_erases_nothing_keeps_adult_and_is_repeatable(stored, incoming, source, live):
    merged = merge_title(stored, incoming, source, stored_is_live=live)
    for field in fields(Title):
        if getattr(stored, field.name) or getattr(incoming, field.name):
            assert getattr(merged, field.name)
    assert merged.is_adult == (stored.is_adult or incoming.is_adult)
    assert merge_title(merged, incoming, source, stored_is_live=live) == merged


def test_a_season_page_brings_fresh_figures_and_takes_nothing_away():
    card = Title(
        1, "Name", type="Special", duration_min=23, start_date="2018-04", genres=("Action", "Drama"),
        score=7.5, members=2000, synopsis="Short.",
    )  # fmt: skip
    merged = merge_title(RICH, card, Source.WEBSITE, stored_is_live=True)
    assert merged == replace(RICH, score=7.5, members=2000, genres=("Action", "Comedy", "Drama"))


@pytest.mark.parametrize("source", [Source.WEBSITE, Source.API])
def test_a_postponed_start_moves_the_season(source):
    postponed = Title(1, "Name", start_date="2019-01", season="winter", year=2019)
    merged = merge_title(RICH, postponed, source, stored_is_live=True)
    assert (merged.start_date, merged.season, merged.year) == ("2019-01", "winter", 2019)


def test_the_api_corrects_genres_and_adds_synonyms():
    node = Title(1, "Name", genres=("Drama",), synonyms=("New",))
    merged = merge_title(RICH, node, Source.API, stored_is_live=False)
    assert (merged.genres, merged.synonyms) == (("Drama",), ("Other", "New"))


@pytest.mark.parametrize(
    ("source", "live", "score"),
    [(Source.TABLE, False, 5.0), (Source.TABLE, True, 8.0), (Source.OLD_TABLE, False, 8.0)],
)
def test_a_table_overrules_only_another_table(source, live, score):
    merged = merge_title(RICH, Title(1, "Name", score=5.0, source="Manga"), source, stored_is_live=live)
    assert merged == replace(RICH, score=score, source="Manga")
