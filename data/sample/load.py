"""Reads the sample.

The titles and ids are real. The rest was written for this project by a language model, from memory: scores
and audiences are rough, and the people do not exist.
"""

import tomllib
from pathlib import Path

from data.lists import AnimeList, Status
from data.tables.catalog import read_catalog
from data.tables.relations import read_relations
from data.titles import Relation, Title

FOLDER = Path(__file__).parent


def sample_titles() -> list[Title]:
    return read_catalog(FOLDER / "catalog.csv")


def sample_relations() -> list[Relation]:
    return read_relations(FOLDER / "relations.csv")


def sample_lists() -> dict[str, AnimeList]:
    ids = {title.title: title.anime_id for title in sample_titles()}
    people = tomllib.loads((FOLDER / "lists.toml").read_text(encoding="utf-8"))
    return {
        name: AnimeList.of(
            (ids[title], score, Status[status.upper()])
            for status, scores in by_status.items()
            for title, score in scores.items()
        )
        for name, by_status in people.items()
    }
