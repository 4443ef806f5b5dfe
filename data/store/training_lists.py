"""The nameless lists that the admin imported or crawled."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import date

from data.lists import TrainingList
from data.store.database import Database, Parameters, Transaction
from data.store.list_columns import pack_list, unpack_list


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
        return [TrainingList(unpack_list(*arrays), date.fromisoformat(day)) for *arrays, day in rows]


async def add_lists(transaction: Transaction, lists: Iterable[TrainingList]) -> int:
    """For a caller that records something else in the same transaction. Returns how many were new."""
    return await transaction.execute_many(
        "INSERT OR IGNORE INTO training_lists (digest, fetched_on, entries, ids, scores, statuses) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        _rows(lists),
    )


def _rows(lists: Iterable[TrainingList]) -> Iterator[Parameters]:
    # Two people in one file can have the same short list and the same mark, so twins are numbered.
    twins: Counter[bytes] = Counter()
    for each in lists:
        arrays = pack_list(each.anime_list)
        digest = hashlib.blake2b(b"".join(arrays), key=each.mark, digest_size=16).digest()
        twins[digest] += 1
        yield (digest + twins[digest].to_bytes(4), each.fetched_on.isoformat(), len(each.anime_list), *arrays)
