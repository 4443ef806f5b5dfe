import contextlib
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, available_timezones

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.party.when import FURTHEST, read_when
from bot.party.zones import read_zone
from data.errors import InputError

BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 1, 5, 17, 0, tzinfo=UTC)  # a Tuesday, 18:00 in Berlin


@pytest.mark.parametrize(
    ("meant", "spellings"),
    [
        (
            "01-08 20:00",
            "fri 8pm|Friday at 8 P.M.|8pm fri|FRI, 20:00|fri 20h|this friday 8p|fri. 20|fri @ 8pm",
        ),
        (
            "01-08 20:00",
            "friday night at 8|fri 8 in the evening|8 Jan 8pm|January 8th, 2027 at 8:00 PM|8th 8pm",
        ),
        ("01-08 20:00", "2027-01-08 20:00|fri 8/1 8pm|fri 1/8 8pm|ｆｒｉ ８ｐｍ|fri 2pm EST|fri 9pm UTC+2"),
        ("01-08 20:00", "fri 7pm London time|fri 2pm new york|the 8th of january at 20:00|fri - 8pm"),
        ("01-08 20:30", "fri 8:30pm|fri 8.30pm|fri 830pm|fri 20.30|fri 20h30|fri 20:30:00"),
        ("01-15 20:00", "15/1 8pm|1/15 8pm|15.1. 20:00|15.01.2027 20.00|15 jan 27 8pm|15/01/27 8pm"),
        ("01-05 20:00", "8pm|tonight 8|today 20:00|tues 8pm|in 2 hours|in 120 min|in 2h"),
        ("01-05 20:00", "tonight at 8|tonight at eight|8 o’clock tonight|in two hours|in 1 hour 60 minutes"),
        ("01-05 19:30", "in 1h30|in 1h 30m|in 1 hour and 30 minutes|in 1.5 hours|half past 7 tonight"),
        ("01-05 18:30", "in half an hour|in 30m"),
        ("01-07 20:00", "day after tomorrow 8pm|in 2 days at 8pm|8pm in two days|coming thursday around 8pm"),
        (
            "01-08 20:00",
            "Friday at eight pm!|fri 8pm (CET)|fri 20:00h|fri 9pm +2|fri 2pm Eastern Standard Time",
        ),
        ("01-08 20:00", "2027-01-08T20:00|2027-01-08T19:00:00Z|2027-01-08T21:00+02:00|fri 11am Seattle"),
        ("01-12 17:00", "in a week at 5pm"),
        ("01-06 12:00", "tomorrow noon|tmrw 12pm|wed 12:00|weds 12 noon"),
        ("01-06 08:30", "tomorrow 08:30|tomorrow morning 8:30|wed 8:30am"),
        ("01-12 17:00", "tue 5pm|next tuesday 5pm"),
        ("01-11 20:00", "next mon 8pm"),
        ("01-09 00:30", "9 jan 00:30|9 jan 12:30am"),
        ("02-03 20:00", "3rd 8pm|3 feb 8pm"),
        ("07-02 20:00", "2 july 8pm|2 july 2pm est"),
    ],
)
def test_spellings_of_one_moment_agree(meant, spellings):
    expected = datetime.fromisoformat(f"2027-{meant}").replace(tzinfo=BERLIN)
    for text in spellings.split("|"):
        assert read_when(text, BERLIN, NOW) == expected, text


@pytest.mark.parametrize(
    ("cause", "spellings"),
    [
        ("8am or 8pm", "fri 8|friday at 8|8:00|Friday at eight"),
        ("8:30am or 8:30pm", "fri 8:30"),
        ("Thursday 4 March or Saturday 3 April", "3/4 8pm|3.4.2027 20:00|03-04 8pm"),
        ("Friday 8 January or Friday 15 January", "next fri 8pm"),
        ("midnight", "fri midnight|fri 12am|fri 24:00|friday night 1am|tonight 12|sat 00:30"),
        ("time of day", "friday|15 jan|jan 15|soon|in 2 days||2027-01-08|fri 2000"),
        ("already passed", "5pm|today 9am|2026-12-01 8pm|in 0 min"),
        ("over a year", "2029-01-08 8pm"),
        ("Friday 15 January, so mend", "sat 15 jan 8pm"),
        ("clocks change", "28 march 02:30|31 oct 02:30"),
        ("Chicago or Shanghai", "fri 8pm CST"),
        ("couldn't read", "fri sat 8pm|fri 25:00|fri 8:75pm|30 feb 8pm|march 8pm|20:00 21:00|fri 8pm-10pm"),
        (
            "couldn't read",
            "8pm christmas|next week 8pm|fri 8pm xyz|today tomorrow 8pm|fri 13am|fri 8 30pm|" + "8pm " * 50,
        ),
    ],
)
def test_nothing_is_guessed(cause, spellings):
    for text in spellings.split("|"):
        with pytest.raises(InputError, match=cause):
            pytest.fail(f"{text!r} was read as {read_when(text, BERLIN, NOW)}")


def test_the_day_is_the_zones_own():
    assert read_when("tomorrow 8pm", read_zone("Tokyo"), NOW).day == 7


@given(st.integers(1, 360), st.integers(5, 23), st.integers(0, 59), st.data())
def test_a_full_date_reads_back(days, hour, minute, data):
    moment = (NOW + timedelta(days)).replace(hour=hour, minute=minute, tzinfo=BERLIN)
    form = data.draw(st.sampled_from(["%Y-%m-%d %I:%M%p", "%a %d %b %I:%M %p", "%I.%M%p %B %d, %Y"]))
    assert read_when(moment.strftime(form), BERLIN, NOW) == moment


PIECES = "fri next 8 pm am 20 : . / - 31 feb th 0 2027 9999 at in h day utc + night today ² ٣ of 1e9 nan"


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", " ", " 8pm "]), max_size=9).map("".join) | st.text())
def test_any_text_gives_a_coming_moment_or_our_own_error(text):
    with contextlib.suppress(InputError):
        assert NOW < read_when(text, BERLIN, NOW) <= NOW + FURTHEST
    with contextlib.suppress(InputError):
        assert NOW.astimezone(read_zone(text)) == NOW


@pytest.mark.parametrize(
    ("name", "spellings"),
    [
        ("America/New_York", "new york|America/New_York| AMERICA/NEW YORK |EST|et"),
        ("America/Sao_Paulo", "São Paulo"),
        ("Asia/Kolkata", "Mumbai|India Standard Time"),
        ("America/Los_Angeles", "Pacific Time|san francisco"),
        ("UTC+05:30", "utc+5:30|GMT +0530|+05:30"),
        ("UTC-03:00", "UTC−3"),
        ("UTC", "utc|GMT"),
    ],
)
def test_zones(name, spellings):
    assert {str(read_zone(text)) for text in [name, *spellings.split("|")]} == {name}


@pytest.mark.parametrize(
    ("text", "cause"),
    [("Berlim", "Europe/Berlin"), ("IST", "Kolkata"), ("UTC+15", "big city"), ("../etc", "big city")],
)
def test_unclear_zones_are_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        read_zone(text)


def test_a_city_leads_to_its_own_clocks_or_is_refused():
    for key in available_timezones():
        if "/" in key and not key.startswith("Etc/"):
            with contextlib.suppress(InputError):
                zone = read_zone(key.rpartition("/")[2])
                assert NOW.astimezone(zone).utcoffset() == NOW.astimezone(ZoneInfo(key)).utcoffset(), key
