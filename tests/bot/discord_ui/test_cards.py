from dataclasses import replace
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord_ui.cards import pick_card, title_card, title_label
from bot.discord_ui.text import length
from bot.wording import facts
from data.limits import MAX_MEMBERS, PICKS_PER_PAGE
from data.picks import Pick
from data.results import Seat
from data.tables.catalog import read_catalog
from data.titles import Title
from tests.real_data import SHARED, needs_real_data
from tests.standins.discord_limits import message_problems

SHOW = Title(
    1,
    "Sousou no Frieren",
    "Frieren: Beyond Journey's End",
    type="TV",
    episodes=28,
    duration_min=24,
    year=2023,
    genres=("Adventure", "Drama"),
    score=9.3,
    image_url="https://cdn.myanimelist.net/images/anime/1015/138006.jpg",
    synopsis="An elf outlives her friends.\n\n[Written by MAL Rewrite]",
)
TITLES = {1: SHOW, 2: Title(2, "Mushishi"), 3: Title(3, "Monster")}
LONGEST_SEAT = Seat("anilist:" + "_" * 20, stale_since=datetime(2027, 1, 1, tzinfo=UTC))


def fields(card):
    return {field.name: field.value.replace("\N{NO-BREAK SPACE}", " ") for field in card.fields}


def test_a_card_has_the_facts_and_each_members_score_and_reason():
    pick = Pick(1, (8.74, 7.0, 9.0), ((2, 3), (2,), (3,)), planned_by=(1,), seen_by=(2,))
    card = pick_card(pick, [Seat("ann"), Seat("bob"), Seat("cy", 77)], TITLES)
    assert (card.title, card.url, card.thumbnail.url) == (SHOW.title, SHOW.url, SHOW.image_url)
    assert card.description.splitlines() == [
        "*Frieren: Beyond Journey's End*",
        "TV · 2023 · 28 episodes · 11.2 h · ★ 9.30",
        "Adventure, Drama",
        "> An elf outlives her friends.",
    ]
    assert fields(card) == {
        "Predicted score": "ann **8.7** · bob **7.0** · <@77> **9.0**",
        "Because you liked": "Mushishi (ann and bob)\nMonster (<@77>)",
        "Planned by": "bob",
        "Already seen by": "<@77>",
    }


def test_above_five_members_a_card_gives_the_average_and_the_lowest():
    pick = Pick(1, (9, 9, 9, 6, 9, 9), ((),) * 6)
    card = pick_card(pick, [Seat(name) for name in "abcdef"], TITLES)
    assert fields(card) == {"Predicted score": "Average **8.5** · lowest **6.0** (d)"}


@pytest.mark.parametrize(("viewer", "shown"), [(None, False), (8, False), (7, True)])
def test_only_its_owner_sees_what_a_private_list_holds(viewer, shown):
    pick = Pick(1, (8,), ((2,),), planned_by=(0,), seen_by=(0,))
    card = pick_card(pick, [Seat("", 7, private=True)], TITLES, viewer)
    assert len(fields(card)) == (4 if shown else 1)


@pytest.mark.parametrize(
    ("title", "line"),
    [
        (Title(1, "a"), ""),
        (
            Title(1, "a", type="Movie", episodes=1, duration_min=106, start_date="2016-08"),
            "Movie · 2016 · 1.8 h",
        ),
        (Title(1, "a", type="OVA", episodes=1, duration_min=25), "OVA · 1 episode · 25 min"),
    ],
)
def test_unknown_facts_are_left_out(title, line):
    assert facts(title) == line


@pytest.mark.parametrize(
    "address", ["", "N/A", "javascript:alert(1)", "https://cdn.test/a b.jpg", "https:///a.jpg"]
)
def test_a_malformed_cover_address_is_left_out(address):
    assert "thumbnail" not in title_card(replace(SHOW, image_url=address), 0).to_dict()


def assert_five_fit(title, size):
    """Every member plans it, has seen it, and has a reason of their own with the same long name."""
    everyone = tuple(range(size))
    titles = dict.fromkeys(range(size + 1), title)
    pick = Pick(size, (10.0,) * size, tuple((seat, 0) for seat in everyone), everyone, everyone)
    card = pick_card(pick, [LONGEST_SEAT] * size, titles).to_dict()
    page = [card | {"url": f"{card['url']}{number}"} for number in range(PICKS_PER_PAGE)]
    assert not list(message_problems({"embeds": page})), title
    assert 0 < length(title_label(title)) <= 100


long_text = st.builds(str.__mul__, st.sampled_from(["*", "😀", "word ", "_a"]), st.integers(1, 600))


@given(long_text, long_text, long_text, st.sampled_from([1, 2, 5, 6, MAX_MEMBERS]))
def test_five_cards_fit_whatever_the_title(name, other_text, label, size):
    title = replace(
        SHOW, title=name, title_english=other_text, synopsis=other_text, type=label, themes=(label,)
    )
    assert_five_fit(title, size)


@needs_real_data
def test_five_cards_fit_for_every_real_title():
    for title in read_catalog(SHARED / "data" / "catalog.parquet"):
        assert_five_fit(title, 5 if title.anime_id % 2 else MAX_MEMBERS)
