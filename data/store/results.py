"""Results, kept so that their buttons work after a restart."""

import json
from collections.abc import Iterable
from datetime import datetime

import msgspec

from data.results import Result
from data.store.database import Database

_DECODER = msgspec.json.Decoder(Result)


class ResultStore:
    """A stored result never changes: ranking again makes another."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def save(self, result: Result, now: datetime) -> None:
        await self._db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?)",
            (result.id, now.isoformat(), _keys(result.query.members), msgspec.json.encode(result).decode()),
        )

    async def load(self, result_id: str) -> Result | None:
        body = await self._db.fetch_value("SELECT body FROM results WHERE id = ?", (result_id,))
        return None if body is None else _DECODER.decode(body)

    async def prune(self, before: datetime) -> int:
        return await self._db.execute("DELETE FROM results WHERE created_at < ?", (before.isoformat(),))

    async def forget(self, members: Iterable[str]) -> int:
        """Delete every result that has one of these members."""
        return await self._db.execute(
            """
            DELETE FROM results WHERE EXISTS (
                SELECT 1 FROM json_each(members) WHERE value IN (SELECT value FROM json_each(?))
            )
            """,
            (_keys(members),),
        )


def _keys(members: Iterable[str]) -> str:
    return json.dumps([member.lower() for member in members])
