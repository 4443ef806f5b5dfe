"""The table of titles. Kaggle's anime.csv is one too."""

import html
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from data.genres import split_labels
from data.merging import Source
from data.seasons import SEASON_NAMES
from data.tables.cells import items, one_of, optional_text, required_text
from data.tables.dates import dates
from data.tables.files import read_table, write_table
from data.tables.numbers import anime_ids, decimal, whole_numbers
from data.tables.table import Layout, Table
from data.titles import TYPES, Title

COLUMNS = tuple(field.name for field in fields(Title))
LAYOUT = Layout(
    "catalogue",
    required=COLUMNS[:2],
    optional=COLUMNS[2:],
    aliases={"malid": "anime_id", "name": "title", "genre": "genres", "rating": "score", "studio": "studios"},
)
# When Kaggle's table was made, MAL kept these two for explicit titles.
KAGGLE_ADULT_GENRES = frozenset({"Yaoi", "Yuri"})
MAX_MINUTES = 10_000

parse_type = one_of({name: name for name in TYPES}, {"film": "Movie"})
parse_season = one_of({name: name for name in SEASON_NAMES}, {"autumn": "fall"})
parse_flag = one_of(
    {"true": True, "false": False},
    dict.fromkeys(["1", "t", "y", "yes", "black", "r18"], True)
    | dict.fromkeys(["0", "f", "n", "no", "white", "gray"], False),
)


def read_catalog(path: Path) -> list[Title]:
    return read_catalog_and_source(path)[0]


def read_catalog_and_source(path: Path) -> tuple[list[Title], Source]:
    """The source says how far the titles may overrule what is stored."""
    table = read_table(path, LAYOUT)
    columns = _parse_columns(table)
    is_kaggle = (table.heading("title"), table.heading("score")) == ("name", "rating")
    titles: dict[int, Title] = {}
    for row, values in enumerate(zip(*columns.values(), strict=True)):
        title = Title(**dict(zip(columns, values, strict=True)))
        if is_kaggle:
            title = _mend_kaggle_title(title)
        title = replace(title, **split_labels(title.labels)._asdict())
        if titles.setdefault(title.anime_id, title) != title:
            raise table.error(row, f"anime_id {title.anime_id} is in an earlier row too; keep one of them")
    return list(titles.values()), Source.OLD_TABLE if is_kaggle else Source.TABLE


def write_catalog(titles: Sequence[Title], path: Path) -> None:
    write_table({name: [getattr(title, name) for title in titles] for name in COLUMNS}, path)


def _parse_columns(table: Table) -> dict[str, list[Any]]:
    parsers: dict[str, Callable[[str], object]] = {
        "title": required_text,
        **dict.fromkeys(
            ["title_english", "title_japanese", "status", "source", "age_rating", "image_url", "synopsis"],
            optional_text,
        ),
        "type": parse_type,
        "season": parse_season,
        "nsfw": lambda cell: bool(parse_flag(cell)),
        "relations_known": lambda cell: bool(parse_flag(cell)),
        "score": lambda cell: decimal(cell, 0, 10) or None,
        "duration_min": lambda cell: decimal(cell, 0, MAX_MINUTES) or None,
        "episodes": _zero_is_unknown(whole_numbers(table.texts("episodes"))),
        "anilist_id": _zero_is_unknown(whole_numbers(table.texts("anilist_id"))),
        "members": whole_numbers(table.texts("members")),
        "year": whole_numbers(table.texts("year"), 1900, 2100),
        "start_date": dates(table.texts("start_date")),
        "end_date": dates(table.texts("end_date")),
    }
    return {
        "anime_id": anime_ids(table, "anime_id").tolist(),
        **{name: table.values(name, parse) for name, parse in parsers.items()},
        **{name: table.lists(name, items) for name in COLUMNS if name not in ("anime_id", *parsers)},
    }


def _zero_is_unknown(parse: Callable[[str], int | None]) -> Callable[[str], int | None]:
    return lambda cell: parse(cell) or None


def _mend_kaggle_title(title: Title) -> Title:
    is_adult = title.nsfw or not KAGGLE_ADULT_GENRES.isdisjoint(map(str.title, title.genres))
    return replace(title, title=html.unescape(title.title), nsfw=is_adult)
