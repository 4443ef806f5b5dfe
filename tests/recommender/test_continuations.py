import pytest

from recommender.catalog import build_catalog
from tests.recommender.made_up import title


def after(first, name, kind="TV", first_kind="TV", **fields):
    earlier = title(1, first, first_kind, 2020, studios=("Studio A",), relations_known=False)
    return build_catalog([earlier, title(2, name, kind, 2022, relations_known=False, **fields)], [])


@pytest.mark.parametrize(
    ("first", "name"),
    [
        ("Moon Harbor", "Moon Harbor 2nd Season"),
        ("Moon Harbor", "Moon Harbor III"),
        ("Moon Harbor", "Moon Harbor 2"),
        ("Moon Harbor!", "Moon Harbor!!"),
        ("Moon Harbor", "Shin Moon Harbor"),
        ("Moon Harbor: Low Tide", "Moon Harbor: High Tide"),
        ("Orb", "Orb: The Return"),
        ("Pokémon", "Pokemon Movie 01: Mewtwo"),
        ("Tsuki no Minato Monogatari", "Tsuki no Minato Monogatari Returns"),
    ],
)
def test_an_extended_name_continues_and_joins_the_earlier_title(first, name):
    catalog = after(first, name)
    assert catalog.is_start.tolist() == [True, False]
    assert catalog.is_sequel[1]
    assert catalog.franchise.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("first", "name"),
    [
        ("Monster", "Monster Musume no Iru Nichijou"),
        ("Kanojo", "Kanojo mo Kanojo"),
        ("Mahou Shoujo", "Mahou Shoujo ni Akogarete"),
        ("Other", "Mob Psycho 100"),
        ("Other", "Kaijuu 8-gou"),
    ],
)
def test_a_chance_likeness_or_a_number_hides_nothing(first, name):
    catalog = after(first, name, synopsis="He gets a second chance at life in the final days of the war.")
    assert catalog.is_start.all()
    assert catalog.franchise.tolist() == [0, 1]


def test_the_same_studio_confirms_a_slight_likeness():
    assert after("Dragon Orb", "Dragon Orb Daima").is_start[1]
    assert not after("Dragon Orb", "Dragon Orb Daima", studios=("Studio A",)).is_start[1]


@pytest.mark.parametrize("synopsis", ["Second season of Orb.", "Plot. " * 80 + "The sequel to Orb."])
def test_a_synopsis_can_say_so(synopsis):
    assert after("Orb", "Something Else", synopsis=synopsis).is_sequel[1]


def test_a_recap_is_not_even_a_sequel():
    catalog = after("Moon Harbor", "Moon Harbor Movie", "Movie", synopsis="A recap of the series.")
    assert not catalog.is_start[1]
    assert not catalog.is_sequel[1]


def test_a_series_after_its_pilot_film_is_a_start_in_the_same_franchise():
    catalog = after("Moon Harbor", "Moon Harbor (TV)", first_kind="Movie")
    assert catalog.is_start.all()
    assert catalog.franchise.tolist() == [0, 0]


def test_known_relations_leave_no_room_for_a_guess():
    assert build_catalog([title(1, "Moon Harbor"), title(2, "Moon Harbor II", year=2005)], []).is_start.all()
