from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from data.errors import InputError
from data.seasons import Season


@pytest.mark.parametrize("text", ["2018-fall", "Fall 2018", "autumn 2018", " 2018/FALL ", "fall2018"])
def test_a_season_is_read_as_people_write_it(text):
    assert Season.parse(text) == Season(2018, "fall")


@pytest.mark.parametrize("text", ["", "2018", "spring", "spring 18", "1800-fall", "fall 2018 2019"])
def test_anything_else_is_refused(text):
    with pytest.raises(InputError, match="season"):
        Season.parse(text)


@given(st.dates(date(1920, 1, 1), date(2099, 1, 1)))
def test_each_day_lies_in_its_season(day):
    season = Season.of(day)
    assert season.first_day <= day < season.next().first_day
    assert season.previous() < season == season.next().previous() == Season.parse(str(season))
