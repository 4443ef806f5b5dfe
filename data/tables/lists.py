"""The table of people's lists, one row for each person and title. Kaggle's rating.csv is one too."""

import unicodedata
import zlib
from collections import defaultdict
from datetime import date
from itertools import count
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from data.clock import Clock, system_clock
from data.limits import MAX_LIST_ENTRIES
from data.lists import AnimeList, Status, TrainingList
from data.tables.cells import one_of, optional_text, required
from data.tables.dates import dates
from data.tables.errors import CellError
from data.tables.files import read_table
from data.tables.numbers import anime_ids, decimal
from data.tables.table import Layout, Table

LAYOUT = Layout(
    "lists",
    required=("user", "anime_id", "score"),
    optional=("status", "fetched_on"),
    aliases={
        "userid": "user",
        "username": "user",
        "rating": "score",
        "myscore": "score",
        "mystatus": "status",
    },
)
KAGGLE_COLLECTED_ON = date(2016, 12, 1)
KAGGLE_NOT_SCORED = -1

parse_status = one_of(
    {status.name.lower(): status for status in Status}, {str(status.value): status for status in Status}
)


def parse_person(cell: str) -> str:
    """MAL's names ignore letter case."""
    return unicodedata.normalize("NFKC", required(optional_text)(cell)).casefold().removesuffix(".0")


def parse_score(cell: str) -> float:
    score = decimal(cell, KAGGLE_NOT_SCORED, 10)
    if score is None or score in (KAGGLE_NOT_SCORED, 0):
        return 0
    if score < 1:
        raise CellError("is not a score from 1 to 10, or 0 for none")
    return score


def read_lists(path: Path, clock: Clock = system_clock) -> list[TrainingList]:
    """One list a person, in order of first appearance. Of two rows for one title, the later counts."""
    table = read_table(path, LAYOUT)
    numbers: dict[str, int] = defaultdict(count().__next__)
    people = table.array("user", lambda cell: numbers[parse_person(cell)], np.int64)
    ids = anime_ids(table, "anime_id")
    scores = table.array("score", parse_score, np.float32)
    statuses = _statuses(table)
    days = _fetch_days(table, clock().date())

    keys = people << 32 | ids
    order = np.argsort(keys, kind="stable")
    order = order[np.append(np.diff(keys[order]) != 0, True)]
    names = list(numbers)
    lists = []
    for rows in np.split(order, np.flatnonzero(np.diff(people[order])) + 1):
        if len(rows) > MAX_LIST_ENTRIES:
            problem = f"this person has {len(rows):,} titles, and a list may hold {MAX_LIST_ENTRIES:,}"
            raise table.error(rows.min(), problem)
        anime_list = AnimeList(ids[rows], scores[rows], statuses[rows])
        day = date.fromordinal(days[rows].max())
        mark = _mark(names[people[rows[0]]], day if "fetched_on" in table.columns else None)
        lists.append(TrainingList(anime_list, day, mark))
    return lists


def _mark(person: str, stated_day: date | None) -> bytes:
    """One byte of the name's hash helps to keep two files' people apart, and is too little to find it by."""
    return f"{stated_day} {zlib.crc32(person.encode()) % 256}".encode()


def _statuses(table: Table) -> NDArray[np.uint8]:
    if "status" not in table.columns:
        return np.full(len(table), Status.COMPLETED, np.uint8)
    return table.array("status", required(parse_status), np.uint8)


def _fetch_days(table: Table, today: date) -> NDArray[np.int32]:
    if "fetched_on" not in table.columns:
        is_kaggle = (table.heading("user"), table.heading("score")) == ("userid", "rating")
        return np.full(len(table), (KAGGLE_COLLECTED_ON if is_kaggle else today).toordinal(), np.int32)
    parse = required(dates(table.texts("fetched_on")))
    return table.array(
        "fetched_on", lambda cell: date.fromisoformat(f"{parse(cell)}-01-01"[:10]).toordinal(), np.int32
    )
