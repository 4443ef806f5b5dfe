"""Results, kept so that their buttons work after a restart."""

import json
from collections.abc import Callable
from datetime import datetime

import msgspec

from data.results import Result
from data.store.database import Database

_DECODER = msgspec.json.Decoder(Result)
_HAS_MEMBER = "EXISTS (SELECT 1 FROM json_each(members) WHERE value = lower(?))"


class ResultStore:
    """A stored result keeps its picks: ranking again makes another."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def save(self, result: Result, now: datetime) -> None:
        members = json.dumps(result.query.members).lower()
        await self._db.execute(
            "INSERT INTO results VALUES (?, ?, ?, ?)", (result.id, now.isoformat(), members, _json(result))
        )

    async def load(self, result_id: str) -> Result | None:
        body = await self._db.fetch_value("SELECT body FROM results WHERE id = ?", (result_id,))
        return None if body is None else _DECODER.decode(body)

    async def prune(self, before: datetime) -> int:
        return await self._db.execute("DELETE FROM results WHERE created_at < ?", (before.isoformat(),))

    async def delete(self, result_id: str) -> None:
        await self._db.execute("DELETE FROM results WHERE id = ?", (result_id,))

    async def forget(self, member: str) -> int:
        """Delete every result that has this member."""
        return await self._db.execute(f"DELETE FROM results WHERE {_HAS_MEMBER}", (member,))

    async def revise(self, member: str, change: Callable[[Result], Result | None]) -> None:
        """Change every result that has this member. None deletes it."""
        for row in await self._db.fetch_all(f"SELECT id FROM results WHERE {_HAS_MEMBER}", (member,)):
            # One at a time, since there may be thousands and other writers are waiting.
            async with self._db.transaction() as transaction:
                body = await transaction.fetch_value("SELECT body FROM results WHERE id = ?", (row["id"],))
                revised = body and change(_DECODER.decode(body))
                if not revised:
                    await transaction.execute("DELETE FROM results WHERE id = ?", (row["id"],))
                elif (new := _json(revised)) != body:
                    await transaction.execute("UPDATE results SET body = ? WHERE id = ?", (new, row["id"]))


def _json(result: Result) -> str:
    return msgspec.json.encode(result).decode()
