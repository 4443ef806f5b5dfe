import json
from contextlib import suppress
from dataclasses import fields

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.errors import InputError
from data.filters import HELP, Filters


def test_values_are_read_as_people_type_them():
    typed = {
        "genres": " COMEDY;sci fi, slice-of-life,, comedy",
        "exclude": ["Thriller", "horror gore"],
        "Format": "Movie",
        "max-hours": "1,5",
        "max_members": "250,000",
        "to_year": 2018.0,
        "from_year": " ",
        "planned": None,
    }
    assert Filters.parse(typed) == Filters(
        genres=("Comedy", "Sci-Fi", "Slice of Life"),
        exclude=("Suspense", "Horror", "Gore"),
        format="movie",
        max_hours=1.5,
        max_members=250_000,
        to_year=2018,
    )


@pytest.mark.parametrize(
    ("raw", "said"),
    [
        ({"genres": "comdy"}, "did you mean Comedy"),
        ({"exclude": "psycho"}, "did you mean Psychological"),
        ({"genres": "zzzz"}, "no genre"),
        ({"genres": "hentai"}, "never suggested"),
        ({"genres": 3}, "split by commas"),
        ({"genres": "drama", "exclude": "Drama"}, "both"),
        ({"from_year": 2020, "to_year": 2010}, "swap"),
        ({"format": "manga"}, "tv, movie, ova or ona"),
        ({"max_episodes": 0}, "whole number from 1"),
        ({"max_episodes": 1.5}, "whole number"),
        ({"max_episodes": True}, "whole number"),
        ({"max_hours": float("nan")}, "a number"),
        ({"seen_by": 26}, "0 to 25"),
        ({"genre": "drama"}, "no filter"),
    ],
)
def test_bad_values_are_refused_with_the_cause(raw, said):
    with pytest.raises(InputError, match=said):
        Filters.parse(raw)


def test_every_filter_has_help_that_fits_discord():
    assert list(HELP) == [field.name for field in fields(Filters)]
    assert max(map(len, HELP.values())) <= 100


def test_only_changed_filters_are_written_out():
    filters = Filters(genres=("Drama",), seen_by=2)
    assert filters.as_dict() == {"genres": ["Drama"], "seen_by": 2}
    assert filters.without("genres") == Filters(seen_by=2)


values = st.one_of(
    st.text(),
    st.integers(0, 3000),
    st.floats(),
    st.lists(st.text()),
    st.sampled_from(["hide", "tv", "drama"]),
)


@given(st.dictionaries(st.sampled_from(list(HELP)), values, max_size=2))
def test_any_input_is_refused_or_survives_json(raw):
    filters = Filters()
    with suppress(InputError):
        filters = Filters.parse(raw)
    assert Filters.parse(json.loads(json.dumps(filters.as_dict()))) == filters
