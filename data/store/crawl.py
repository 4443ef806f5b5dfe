"""What the crawler has done, without a single name."""

import hashlib
from collections import Counter
from datetime import date, timedelta

import numpy as np

from data.store.database import Database

ENOUGH_LISTS = 30  # a title that fewer lists hold is thin
_READ_AGAIN_AFTER = timedelta(days=30)
_LISTS_AT_A_TIME = 100
_MOST_TRIES = 3  # or a few lists that always fail would stop every crawl


class CrawlStore:
    """Each write is a transaction of its own."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def claim(self, person: str) -> bool:
        """True only the first time and after a release, whichever process asks."""
        sql = (
            "INSERT INTO crawled_people VALUES (?, 1, 0) "
            "ON CONFLICT DO UPDATE SET tries = tries + 1, may_retry = 0 WHERE may_retry"
        )
        return bool(await self._db.execute(sql, (await self._mark(person),)))

    async def release(self, person: str) -> None:
        sql = "UPDATE crawled_people SET may_retry = tries < ? WHERE mark = ?"
        await self._db.execute(sql, (_MOST_TRIES, await self._mark(person)))

    async def _mark(self, person: str) -> bytes:
        key = await self._db.fetch_value("SELECT hash_key FROM crawl_state")
        return hashlib.blake2b(person.encode(), key=key, digest_size=8).digest()

    async def requests_on(self, day: date) -> int:
        sql = "SELECT requests FROM crawl_state WHERE day = ?"
        return int(await self._db.fetch_value(sql, (day.isoformat(),)) or 0)

    async def add_requests(self, day: date, requests: int) -> None:
        await self._db.execute(
            "UPDATE crawl_state SET requests = iif(day = :day, requests, 0) + :requests, day = :day",
            {"day": day.isoformat(), "requests": requests},
        )

    async def titles_to_top_up(self, today: date) -> list[tuple[int, int]]:
        """Titles scored above average, largest audience first, each with its next stats offset."""
        rows = await self._db.fetch_all(
            """
            SELECT anime_id, coalesce(next_offset, 0) FROM titles LEFT JOIN crawled_titles USING (anime_id)
            WHERE NOT adult AND score > (SELECT avg(score) FROM titles)
                AND (finished_on IS NULL OR finished_on <= ?)
            ORDER BY members DESC, score DESC, anime_id
            """,
            ((today - _READ_AGAIN_AFTER).isoformat(),),
        )
        return [(anime_id, offset) for anime_id, offset in rows]

    async def note_page_read(self, anime_id: int, next_offset: int) -> None:
        sql = "INSERT OR REPLACE INTO crawled_titles VALUES (?, ?, NULL)"
        await self._db.execute(sql, (anime_id, next_offset))

    async def note_title_finished(self, anime_id: int, today: date) -> None:
        sql = "INSERT OR REPLACE INTO crawled_titles VALUES (?, 0, ?)"
        await self._db.execute(sql, (anime_id, today.isoformat()))

    async def holders(self) -> Counter[int]:
        """How many stored lists hold each title. Read in small batches, as the bot may be serving."""
        counts: Counter[int] = Counter()
        sql = "SELECT id, ids FROM training_lists WHERE id > ? ORDER BY id LIMIT ?"
        last = 0
        while rows := await self._db.fetch_all(sql, (last, _LISTS_AT_A_TIME)):
            counts.update(np.frombuffer(b"".join(ids for _, ids in rows), "<i4").tolist())
            last = rows[-1][0]
        return counts
