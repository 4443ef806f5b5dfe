"""The stored data, in the shape that the plots read."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from data.lists import AnimeList, Status, TrainingList
from data.titles import Title


@dataclass(frozen=True, slots=True)
class Frames:
    """Unknown numbers are NaN."""

    titles: pd.DataFrame  # by id: title, is_adult, score, members, episodes, year
    entries: pd.DataFrame  # person, anime_id, score, status
    list_count: int

    @classmethod
    def of(cls, titles: Sequence[Title], lists: Sequence[TrainingList]) -> Self:
        types = {"title": object, "is_adult": bool} | dict.fromkeys(
            ["score", "members", "episodes", "year"], float
        )
        by_title = pd.DataFrame(
            {
                name: np.array([getattr(title, name) for title in titles], kind)
                for name, kind in types.items()
            },
            index=[title.anime_id for title in titles],
        )
        people = [each.anime_list for each in lists] or [AnimeList.of()]
        scores = np.concatenate([person.scores for person in people])
        statuses = np.concatenate([person.statuses for person in people])
        entries = {
            "person": np.repeat(np.arange(len(people), dtype=np.int32), [len(person) for person in people]),
            "anime_id": np.concatenate([person.ids for person in people]),
            "score": np.where((scores > 0) & (statuses != Status.PLAN_TO_WATCH), scores, np.nan),
            "status": statuses,
        }
        return cls(by_title, pd.DataFrame(entries, copy=False), len(lists))
