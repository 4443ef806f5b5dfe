"""A person's anime list, the same whichever source it came from."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from enum import IntEnum
from typing import Self

import numpy as np
from numpy.typing import NDArray


class Status(IntEnum):
    """The numbers are MAL's."""

    WATCHING = 1
    COMPLETED = 2
    ON_HOLD = 3
    DROPPED = 4
    PLAN_TO_WATCH = 6


Entry = tuple[int, float, Status]
"""A MAL id, a score from 1 to 10 (0 when not scored), and a status."""


@dataclass(frozen=True, slots=True, eq=False)
class AnimeList:
    """Parallel arrays, sorted by id, with each id once."""

    ids: NDArray[np.int32]
    scores: NDArray[np.float32]
    statuses: NDArray[np.uint8]

    @classmethod
    def of(cls, entries: Iterable[Entry] = ()) -> Self:
        """Of two entries for one title, the later counts."""
        rows = sorted({entry[0]: entry for entry in entries}.values())
        ids, scores, statuses = zip(*rows, strict=True) if rows else ((), (), ())
        return cls(np.array(ids, np.int32), np.array(scores, np.float32), np.array(statuses, np.uint8))

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def seen(self) -> NDArray[np.bool_]:
        """Watching, completed, on hold and dropped all count."""
        return np.not_equal(self.statuses, Status.PLAN_TO_WATCH)

    def entries(self) -> list[Entry]:
        statuses = map(Status, self.statuses.tolist())
        return list(zip(self.ids.tolist(), self.scores.tolist(), statuses, strict=True))

    def where(self, keep: NDArray[np.bool_]) -> Self:
        return type(self)(self.ids[keep], self.scores[keep], self.statuses[keep])


@dataclass(frozen=True, slots=True)
class TrainingList:
    """A nameless list, which says nothing about titles that aired after it was fetched."""

    anime_list: AnimeList
    fetched_on: date
    # Tells apart people who have the same list, without saying who they are.
    mark: bytes = b""
