"""The nameless lists that the admin imported or crawled."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

import numpy as np

from data.lists import AnimeList, TrainingList
from data.store.database import Database, Parameters, Transaction


@dataclass(frozen=True, slots=True)
class ListsSummary:
    """What is stored, without reading it all."""

    lists: int
    entries: int
    newest: date | None
    revision: int  # grows whenever a list is added


class TrainingListStore:
    """Lists are only ever added."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, lists: Iterable[TrainingList]) -> int:
        """All or none. Returns how many were new."""
        async with self._db.transaction() as transaction:
            return await add_lists(transaction, lists)

    async def summary(self) -> ListsSummary:
        [(lists, entries, newest, revision)] = await self._db.fetch_all(
            "SELECT count(*), total(entries), max(fetched_on), coalesce(max(id), 0) FROM training_lists"
        )
        return ListsSummary(lists, int(entries), newest and date.fromisoformat(newest), revision)

    async def everything(self) -> list[TrainingList]:
        """Oldest first. Large: for workers and one-off commands, never for the running bot."""
        rows = await self._db.fetch_all(
            "SELECT ids, scores, statuses, fetched_on FROM training_lists ORDER BY id"
        )
        return [
            TrainingList(
                AnimeList(
                    np.frombuffer(ids, "<i4"), np.frombuffer(scores, "<f4"), np.frombuffer(statuses, "u1")
                ),
                date.fromisoformat(fetched_on),
            )
            for ids, scores, statuses, fetched_on in rows
        ]


async def add_lists(transaction: Transaction, lists: Iterable[TrainingList]) -> int:
    """For a caller that records something else in the same transaction. Returns how many were new."""
    return await transaction.execute_many(
        "INSERT OR IGNORE INTO training_lists (digest, fetched_on, entries, ids, scores, statuses) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        _rows(lists),
    )


def _rows(lists: Iterable[TrainingList]) -> Iterator[Parameters]:
    # Two people in one file can have the same short list, so twins are numbered and both kept.
    twins: Counter[bytes] = Counter()
    for each in lists:
        entries = each.anime_list
        arrays = (
            entries.ids.astype("<i4").tobytes(),
            entries.scores.astype("<f4").tobytes(),
            entries.statuses.astype("u1").tobytes(),
        )
        digest = hashlib.blake2b(b"".join(arrays), digest_size=16).digest()
        twins[digest] += 1
        yield (digest + twins[digest].to_bytes(4), each.fetched_on.isoformat(), len(entries), *arrays)
