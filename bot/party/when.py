"""A time as people type it. Whatever could mean two moments is refused, with both named.

dateutil reads the calendar date. It is not given the rest, because it guesses in silence: it takes
"8.30pm" for 8pm, "fri 8" for the 8th, and "UTC+2" for two hours behind.
"""

import calendar
import re
import unicodedata
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from dateutil import parser

from bot.party.zones import find_zone
from data.errors import InputError

LONGEST_WHEN = 80
FURTHEST = timedelta(days=365)
_EXAMPLES = 'such as "fri 8pm", "tomorrow 20:30" or "15 March 7pm"'
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAY_NAMES = {day[:end]: n for n, day in enumerate(_WEEKDAYS) for end in range(3, 10)} | {"weds": 2}
_DAYS_AHEAD = {"today": 0, "tonight": 0, "tomorrow": 1}
_HALVES = {"morning": "a", "afternoon": "p", "evening": "p", "night": "p", "tonight": "p"}
_FILLERS = {"at", "on", "this", "coming", "the", "in", "of", "around", "o'clock", "oclock", "@", "-"}
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
# Other spellings, each turned into the one that is read below. The order matters.
_RESPELLINGS = {
    r"[,!?()]": " ",
    "’": "'",
    **{rf"\b{word}\b": str(number) for number, word in enumerate(_NUMBERS, 1)},
    r"\b(12 ?)?(noon|midday)\b": "12pm",
    r"\b(12 ?)?midnight\b": "12am",
    r"\b(tom+or+ow|tmrw?)\b": "tomorrow",
    r"\bday after tomorrow\b": "in 2 days",
    r"\bin half an hour\b": "in 30 min",
    r"\bin an?\b": "in 1",
    r"\bhalf past ([0-9]+)": r"\1:30",
    r"(?<=[0-9])t(?=[0-9]{2}:)": " ",
    r"(?<=:[0-9]{2})z$": " utc",
    # Without its "UTC", an offset with a minus may as well be the end of "8 - 10".
    r"(?<=[0-9m]) ?(?=\+[0-9:]+$)": " utc",
    r"(?<=:[0-9]{2}) ?h(rs?|ours)?\b": "",
}
_SOON = re.compile(
    r"in (?=[0-9])(?:(?P<hours>[0-9]{1,4}(?:\.[0-9]+)?) ?h(?:rs?|ours?)? ?(?:and )?)?"
    r"(?:(?P<minutes>[0-9]{1,4}) ?(?(hours)(?:m|mins?|minutes?)?|(?:m|mins?|minutes?)))?"
)
_DAYS_ON = re.compile(r"\bin ([0-9]{1,3}) ?(day|week)s?\b")
_HOUR = r"(?<![0-9./:-])(?P<hour>[0-9]{1,2})"
_HALF = r"(?P<half>[ap])(?:\.?m\.?)?(?![a-z])"
# From the spelling that can only be a time to the one that might be part of a date.
_CLOCKS = [
    re.compile(pattern)
    for pattern in (
        rf"{_HOUR}(?:[:.]?(?P<minute>[0-9]{{2}}))? ?{_HALF}",
        rf"{_HOUR}:(?P<minute>[0-9]{{2}})(?::00)?(?![0-9:])",
        rf"{_HOUR}(?P<h>h)(?P<minute>[0-9]{{2}})?\b",
        rf"{_HOUR}\.(?P<minute>[0-9]{{2}})$",
        rf"(?:\bat|@) ?{_HOUR}(?![0-9./-])",
        rf"{_HOUR}(?P<bare>)(?![0-9a-z./-])",
    )
]


def read_when(text: str, zone: tzinfo, now: datetime) -> datetime:
    """The moment meant, in `zone` unless the text ends in another."""
    if len(text) > LONGEST_WHEN:
        raise _unreadable()
    text = unicodedata.normalize("NFKC", text).casefold()
    for pattern, spelling in _RESPELLINGS.items():
        text = " ".join(re.sub(pattern, spelling, text).split())
    if soon := _SOON.fullmatch(text):
        wait = timedelta(hours=float(soon["hours"] or 0), minutes=int(soon["minutes"] or 0))
        moment = (now + wait).astimezone(zone)
    else:
        text, zone = _split_zone(text, zone)
        today = now.astimezone(zone).date()
        text = _DAYS_ON.sub(lambda on: f"{today + timedelta(**{f'{on[2]}s': int(on[1])})}", text)
        clock, words = _split_clock(text)
        moment = _exact(datetime.combine(_day(words, clock, now.astimezone(zone)), clock, zone))
    if moment <= now:
        raise InputError(
            f"{_spelt(moment)}, {moment:%H:%M} has already passed in {zone}, so give a later day or time."
        )
    if moment - now > FURTHEST:
        raise InputError(f"{_spelt(moment)} {moment.year} is over a year away, so give an earlier day.")
    return moment


def _unreadable() -> InputError:
    return InputError(f"I couldn't read that time; give one day and one time, {_EXAMPLES}.")


def _spelt(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B}"


def _split_zone(text: str, zone: tzinfo) -> tuple[str, tzinfo]:
    words = text.split()
    for start in range(1, len(words)):
        if words[start][0].isalpha() and (named := find_zone(" ".join(words[start:]))):
            return " ".join(words[:start]), named
    return text, zone


def _split_clock(text: str) -> tuple[time, list[str]]:
    """The time of day, and the words that are left for the day."""
    match = next(filter(None, (pattern.search(text) for pattern in _CLOCKS)), None)
    if match is None:
        raise InputError(f"Give the time of day too, {_EXAMPLES}.")
    parts = match.groupdict()
    words = f"{text[: match.start()]} {text[match.end() :]}".split()
    if "bare" in parts and not all(map(_is_day_word, words)):
        raise InputError(f"Give the time of day with am or pm, {_EXAMPLES}.")
    hour, minute = int(parts["hour"]), int(parts.get("minute") or 0)
    half = parts.get("half") or next((_HALVES[word] for word in words if word in _HALVES), None)
    if hour > 24 or minute > 59 or (half == "a" and hour > 12):
        raise _unreadable()
    is_night = not {"night", "tonight"}.isdisjoint(words)
    if hour in (0, 24) or (hour == 12 and (half == "a" or is_night)) or (is_night and hour < 5):
        if is_night or not any(map(_has_digit, words)) or hour == 24:
            raise InputError(
                "Around midnight it is unclear which day is meant, "
                'so say "11:59pm" or give the date, such as "16 March 00:30".'
            )
        hour %= 12
    elif hour < 12 and half is None and not parts["hour"].startswith("0") and "h" not in parts:
        shown = f"{hour}:{minute:02}" if minute else hour
        raise InputError(f"That could be morning or evening, so say {shown}am or {shown}pm.")
    elif hour < 12 and half == "p":
        hour += 12
    return time(hour, minute), words


def _has_digit(word: str) -> bool:
    return any(map(str.isdigit, word))


def _is_day_word(word: str) -> bool:
    return word.rstrip(".") in {"next", *_FILLERS, *_HALVES, *_DAYS_AHEAD, *_WEEKDAY_NAMES}


def _day(words: list[str], clock: time, now: datetime) -> date:
    today = now.date()
    weekdays = {_WEEKDAY_NAMES[name] for word in words if (name := word.rstrip(".")) in _WEEKDAY_NAMES}
    stated = [{today + timedelta(_DAYS_AHEAD[word])} for word in words if word in _DAYS_AHEAD]
    if rest := [word for word in words if not _is_day_word(word)]:
        stated.append(_dates(" ".join(rest), today))
    if len(weekdays) > 1 or ("next" in words and not weekdays):
        raise _unreadable()
    if stated:
        days = set.intersection(*stated)
        if not days:
            raise _unreadable()
        readings = sorted(day for day in days if not weekdays or day.weekday() in weekdays)
        if not readings:
            raise InputError(f"That date is {_spelt(min(days))}, so mend the weekday or the date.")
    elif weekdays:
        ahead = (weekdays.pop() - today.weekday()) % 7
        if ahead == 0 and ("next" in words or clock <= now.time()):
            ahead = 7
        readings = [today + timedelta(ahead)]
        # On a Tuesday, "next Friday" is this week's to some people and next week's to others.
        if "next" in words and today.weekday() + ahead < 7:
            readings.append(today + timedelta(ahead + 7))
    else:
        readings = [today]
    if len(readings) > 1:
        raise InputError(f"That could be {' or '.join(map(_spelt, readings))}, so type the one you mean.")
    return readings[0]


def _dates(text: str, today: date) -> set[date]:
    """Every date that the text can mean. A month or year that is left out is the next one that fits."""
    text = re.sub(r"^([0-9]{1,2})\.([0-9]{1,2})\.?$", r"\1/\2", text)
    months = parser.parserinfo()
    if not all(
        word in ("st", "nd", "rd", "th") or months.month(word) for word in re.findall(r"[^\W\d]+", text)
    ):
        raise _unreadable()
    if not re.search(r"[a-z./-]", text) or ":" in text:
        raise _unreadable()
    is_iso = re.match(r"[0-9]{4}\b", text)
    found = set()
    for day_first in (False,) if is_iso else (False, True):
        with suppress(ValueError, OverflowError):
            # Whatever differs between two defaults was not typed. Both are leap years, and long months.
            one, other = (
                parser.parse(text, default=datetime(*default, tzinfo=UTC), dayfirst=day_first, ignoretz=True)
                for default in ((2004, 1, 1), (2008, 3, 2))
            )
            if one.day != other.day or one.time() != time():
                continue
            if one.year == other.year:
                found.add(one.date())
                continue
            fitting = (
                date(year, month, one.day)
                for year in range(today.year, today.year + 9)
                for month in ([one.month] if one.month == other.month else range(1, 13))
                if one.day <= calendar.monthrange(year, month)[1]
            )
            found.add(next(day for day in fitting if day >= today))
    return found


def _exact(moment: datetime) -> datetime:
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise InputError(
            f"The clocks change around {moment:%H:%M} on {_spelt(moment)}, "
            "so give another time, or an offset such as UTC+2 as the zone."
        )
    return moment
