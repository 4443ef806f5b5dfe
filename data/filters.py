"""What a group asks of its picks: one type for Discord's options, the command line's flags and `batch`."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Self

from data.errors import InputError
from data.genres import find_label, nearest_label
from data.limits import MAX_MEMBERS
from data.titles import ADULT_GENRES

# Discord allows an option's description 100 characters.
HELP = {
    "genres": "Genres, themes or demographics that a pick must all have, split by commas",
    "exclude": "Genres, themes or demographics that a pick must not have, split by commas",
    "format": "Only TV series, movies, OVAs or ONAs",
    "max_episodes": "At most this many episodes",
    "max_hours": "At most this many hours from start to finish",
    "from_year": "First aired in this year or later",
    "to_year": "First aired in this year or earlier",
    "max_members": "Hidden gems: on at most this many people's MAL lists",
    "planned": "Titles that someone plans to watch: show (default), hide, or only those",
    "sequels": "hide (default); ready adds those whose earlier parts you all completed; only: just those",
    "seen_by": "How many of you may have seen a pick already (default 0)",
    "ecchi": "Titles in the Ecchi genre: hide (default) or show",
}
CHOICES = {
    "format": ("tv", "movie", "ova", "ona"),
    "planned": ("show", "hide", "only"),
    "sequels": ("hide", "ready", "only"),
    "ecchi": ("hide", "show"),
}
RANGES: dict[str, tuple[float, float]] = {
    "max_episodes": (1, 100_000),
    "max_hours": (0.01, 100_000),
    "from_year": (1900, 9999),
    "to_year": (1900, 9999),
    "max_members": (1, 1_000_000_000),
    "seen_by": (0, MAX_MEMBERS),
}
_LONGEST_QUOTE = 40


@dataclass(frozen=True, slots=True)
class Filters:
    """`HELP` says what each one means. Build it from people's input with `parse`."""

    genres: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    format: str | None = None
    max_episodes: int | None = None
    max_hours: float | None = None
    from_year: int | None = None
    to_year: int | None = None
    max_members: int | None = None
    planned: str = "show"
    sequels: str = "hide"
    seen_by: int = 0
    ecchi: str = "hide"

    def __post_init__(self) -> None:
        if not ADULT_GENRES.isdisjoint(self.genres):
            raise InputError("Adult titles are never suggested, so choose another genre.")
        if clash := [label for label in self.genres if label in self.exclude]:
            raise InputError(f"{clash[0]} is in both genres and exclude, so take it out of one.")
        if self.from_year and self.to_year and self.from_year > self.to_year:
            raise InputError(f"from_year {self.from_year} is after to_year {self.to_year}, so swap them.")

    @classmethod
    def parse(cls, raw: Mapping[str, object]) -> Self:
        """Read values as they were typed, or as JSON gives them. None and blank text mean the default."""
        values: dict[str, Any] = {}
        for typed_name, value in raw.items():
            name = typed_name.strip().lower().replace("-", "_")
            if name not in HELP:
                raise InputError(f"There is no filter {_quote(typed_name)}; choose from {', '.join(HELP)}.")
            if value is None or (isinstance(value, str) and not value.strip()):
                continue
            read = _read_choice if name in CHOICES else _read_number if name in RANGES else _read_labels
            values[name] = read(name, value)
        return cls(**values)

    def as_dict(self) -> dict[str, Any]:
        """The filters that are not at their defaults, as JSON can hold them and `parse` reads them."""
        return {
            field.name: list(value) if isinstance(value, tuple) else value
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        }

    def without(self, name: str) -> Self:
        """The same filters, with one back at its default."""
        return replace(self, **{name: getattr(type(self)(), name)})


def _quote(value: object) -> str:
    text = " ".join(str(value).split())
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[:_LONGEST_QUOTE]}…"'


def _read_choice(name: str, value: object) -> str:
    choice = str(value).strip().lower()
    if choice not in CHOICES[name]:
        *others, last = CHOICES[name]
        raise InputError(f"{name} must be {', '.join(others)} or {last}, not {_quote(value)}.")
    return choice


def _read_number(name: str, value: object) -> float:
    lowest, highest = RANGES[name]
    is_whole = name != "max_hours"
    text = str(value).strip()
    if not is_whole:
        text = text.replace(",", ".")
    elif re.fullmatch(r"[0-9]{1,3}([, ][0-9]{3})+", text):
        text = re.sub("[, ]", "", text)
    if re.fullmatch(r"[0-9]*\.?[0-9]+", text[:_LONGEST_QUOTE]) and len(text) <= _LONGEST_QUOTE:
        number = float(text)
        if lowest <= number <= highest and (number.is_integer() or not is_whole):
            return int(number) if is_whole else number
    kind = "a whole number" if is_whole else "a number"
    raise InputError(f"{name} must be {kind} from {lowest} to {highest}, not {_quote(value)}.")


def _read_labels(name: str, value: object) -> tuple[str, ...]:
    parts = value if isinstance(value, list | tuple) else [value]
    if not all(isinstance(part, str) for part in parts):
        raise InputError(f'{name} must be names split by commas, such as "comedy, romance".')
    typed = (piece.strip() for part in parts for piece in re.split("[,;、，]", str(part)))
    return tuple(dict.fromkeys(label for piece in typed if piece for label in _labels_in(piece)))


def _labels_in(text: str) -> list[str]:
    if label := find_label(text):
        return [label]
    # People leave out the commas: "comedy romance".
    labels = [find_label(word) for word in text.split()]
    if all(labels):
        return list(filter(None, labels))
    nearest = nearest_label(text[:_LONGEST_QUOTE])
    if nearest and nearest not in ADULT_GENRES:
        raise InputError(f"There is no genre {_quote(text)}; did you mean {nearest}?")
    raise InputError(
        f"There is no genre {_quote(text)}; try one of MAL's, such as Comedy, Mystery or Isekai."
    )
