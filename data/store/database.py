"""The SQLite file: one connection that reads and one that writes, so that reads never wait for writes."""

import asyncio
import sqlite3
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import Any, Self

import aiosqlite

from data.store.errors import DatabaseLockedError, StorageError, storage_errors
from data.store.schema import migrate

Parameters = Sequence[Any] | Mapping[str, Any]

LOCK_WAIT_SECONDS = 10.0
# SQLite's own wait cannot be cancelled, so it is kept short and repeated.
_BUSY_SECONDS = 0.1
_CHECKPOINT_SECONDS = 2.0
_PRAGMAS = """
    PRAGMA foreign_keys = ON;
    PRAGMA synchronous = NORMAL;
    PRAGMA secure_delete = ON;
    PRAGMA temp_store = MEMORY;
    PRAGMA journal_size_limit = 8000000;
"""


class Reader:
    """Queries. Rows are indexed by column name or position."""

    def __init__(self, connection: aiosqlite.Connection) -> None:
        self._connection = connection

    async def fetch_all(self, sql: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        with storage_errors():
            return list(await self._connection.execute_fetchall(sql, parameters))

    async def fetch_one(self, sql: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        rows = await self.fetch_all(sql, parameters)
        return rows[0] if rows else None

    async def fetch_value(self, sql: str, parameters: Parameters = ()) -> Any:  # noqa: ANN401
        """The first column of the first row, or None."""
        row = await self.fetch_one(sql, parameters)
        return None if row is None else row[0]


class Transaction(Reader):
    """Writes that happen together or not at all. Its queries see them."""

    async def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """Returns the number of rows changed."""
        return (await self._connection.execute(sql, parameters)).rowcount

    async def execute_many(self, sql: str, rows: Iterable[Parameters]) -> int:
        return (await self._connection.executemany(sql, rows)).rowcount


class Database(Reader):
    """Its own queries see what has been committed, by this process or another."""

    def __init__(self, path: Path, reader: aiosqlite.Connection, writer: aiosqlite.Connection) -> None:
        super().__init__(reader)
        self.path = path
        self._writer = writer
        self._turn = asyncio.Lock()

    @classmethod
    @asynccontextmanager
    async def open(cls, path: Path) -> AsyncIterator[Self]:
        """Create or migrate the file, and close it on every path."""
        await asyncio.to_thread(_create, path)
        await _when_unlocked(lambda: asyncio.to_thread(migrate, path), time.monotonic() + LOCK_WAIT_SECONDS)
        async with AsyncExitStack() as stack:
            with storage_errors():
                reader = await stack.enter_async_context(aiosqlite.connect(path, isolation_level=None))
                writer = await stack.enter_async_context(
                    aiosqlite.connect(path, isolation_level=None, timeout=_BUSY_SECONDS)
                )
                await reader.executescript(_PRAGMAS + "PRAGMA query_only = ON;")
                await writer.executescript(_PRAGMAS)
            reader.row_factory = writer.row_factory = sqlite3.Row
            yield cls(path, reader, writer)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Transaction]:
        """One at a time, so do nothing slow inside, and do not nest them."""
        deadline = time.monotonic() + LOCK_WAIT_SECONDS  # set before queueing, so that waits do not add up
        async with self._turn:
            with storage_errors():
                try:
                    await _when_unlocked(lambda: self._writer.execute("BEGIN IMMEDIATE"), deadline)
                    yield Transaction(self._writer)
                    await self._writer.commit()
                except BaseException:
                    await asyncio.shield(self._writer.rollback())
                    raise

    async def execute(self, sql: str, parameters: Parameters = ()) -> int:
        """One write in a transaction of its own. Returns the number of rows changed."""
        async with self.transaction() as transaction:
            return await transaction.execute(sql, parameters)

    async def checkpoint(self) -> None:
        """Empty the write-ahead log, which holds copies of deleted rows. Gives up if readers never pause."""
        deadline = time.monotonic() + _CHECKPOINT_SECONDS
        while time.monotonic() < deadline:
            async with self._turn:
                if not await Reader(self._writer).fetch_value("PRAGMA wal_checkpoint(TRUNCATE)"):
                    return
            await asyncio.sleep(_BUSY_SECONDS)


def _create(path: Path) -> None:
    """The file holds people's private lists, so only its owner may read it."""
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not path.exists():
            path.touch(0o600)
    except OSError as error:
        raise StorageError(
            f"The data folder {path.parent} cannot be used ({error.strerror}); "
            "set ANIPARTY_DATA_DIR to a folder that you can write to."
        ) from error


async def _when_unlocked(attempt: Callable[[], Awaitable[object]], deadline: float) -> None:
    while True:
        try:
            with storage_errors():
                await attempt()
        except DatabaseLockedError:
            if time.monotonic() >= deadline:
                raise
            await asyncio.sleep(0.01)
        else:
            return
