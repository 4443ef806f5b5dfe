"""What Discord people have told the bot about themselves."""

import json
import sqlite3
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from data.errors import InputError
from data.lists import AnimeList
from data.store.database import Database, Transaction
from data.store.list_columns import pack_list, unpack_list

MAX_FAVORITES = 25

_Kind = Literal["favorite", "seen"]


@dataclass(frozen=True, slots=True)
class ImportedList:
    """An uploaded export."""

    anime_list: AnimeList
    imported_at: datetime
    shared: bool  # whether other people may see titles from it


@dataclass(frozen=True, slots=True)
class Profile:
    """Of a link and an import, only the one in use is `account` or `imported`."""

    user_id: int
    account: str | None = None
    imported: ImportedList | None = None
    favorites: tuple[int, ...] = ()
    seen: tuple[int, ...] = ()
    set_aside: str | ImportedList | None = None

    @property
    def any_account(self) -> str | None:
        return self.set_aside if isinstance(self.set_aside, str) else self.account

    @property
    def any_import(self) -> ImportedList | None:
        return self.set_aside if isinstance(self.set_aside, ImportedList) else self.imported

    @property
    def has_list(self) -> bool:
        """Titles that were merely ticked as seen say too little about taste to count as one."""
        return bool(self.account or self.imported or self.favorites)


class PeopleStore:
    """People are Discord user ids."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def profiles(self, user_ids: Collection[int]) -> dict[int, Profile]:
        """Strangers get an empty profile."""
        if not user_ids:
            return {}
        rows = await self._db.fetch_all(
            """
            SELECT value AS person, people.*,
                (SELECT json_group_array(anime_id) FROM marks WHERE user_id = value AND kind = 'favorite')
                    AS favorites,
                (SELECT json_group_array(anime_id) FROM marks WHERE user_id = value AND kind = 'seen') AS seen
            FROM json_each(?) LEFT JOIN people ON people.user_id = value
            """,
            (json.dumps(list(user_ids)),),
        )
        return {row["person"]: _profile(row) for row in rows}

    async def profile(self, user_id: int) -> Profile:
        return (await self.profiles([user_id]))[user_id]

    async def link(self, user_id: int, account: str) -> None:
        """Replaces an earlier link, and sets an import aside."""
        await self._db.execute(
            """
            INSERT INTO people (user_id, uses_import, account) VALUES (?, FALSE, ?)
            ON CONFLICT (user_id) DO UPDATE SET uses_import = FALSE, account = excluded.account
            """,
            (user_id, account),
        )

    async def save_import(self, user_id: int, imported: ImportedList) -> None:
        """Replaces an earlier import, and sets a link aside."""
        details = imported.imported_at.isoformat(), imported.shared, *pack_list(imported.anime_list)
        await self._db.execute(
            """
            REPLACE INTO people
            VALUES (?, TRUE, (SELECT account FROM people WHERE user_id = ?), ?, ?, ?, ?, ?)
            """,
            (user_id, user_id, *details),
        )

    async def choose(self, user_id: int, use_import: bool) -> None:
        """Does nothing unless they have both."""
        await self._db.execute(
            "UPDATE people SET uses_import = ? WHERE user_id = ? AND account NOTNULL AND imported_at NOTNULL",
            (use_import, user_id),
        )

    async def share_import(self, user_id: int, shared: bool) -> None:
        await self._db.execute("UPDATE people SET shared = ? WHERE user_id = ?", (shared, user_id))

    async def change_favorites(self, user_id: int, add: Iterable[int], remove: Iterable[int] = ()) -> None:
        async with self._db.transaction() as transaction:
            await _change_marks(transaction, user_id, "favorite", add, remove)
            count = await transaction.fetch_value(
                "SELECT count(*) FROM marks WHERE user_id = ? AND kind = 'favorite'", (user_id,)
            )
            if count > MAX_FAVORITES:
                raise InputError(f"You can keep {MAX_FAVORITES} favorites, so remove one first.")

    async def change_seen(self, user_id: int, add: Iterable[int], remove: Iterable[int] = ()) -> None:
        async with self._db.transaction() as transaction:
            await _change_marks(transaction, user_id, "seen", add, remove)

    async def forget(self, user_id: int) -> None:
        async with self._db.transaction() as transaction:
            await transaction.execute("DELETE FROM people WHERE user_id = ?", (user_id,))
            await transaction.execute("DELETE FROM marks WHERE user_id = ?", (user_id,))


async def _change_marks(
    transaction: Transaction, user_id: int, kind: _Kind, add: Iterable[int], remove: Iterable[int]
) -> None:
    await transaction.execute_many(
        "INSERT OR IGNORE INTO marks VALUES (?, ?, ?)", [(user_id, kind, anime_id) for anime_id in add]
    )
    await transaction.execute_many(
        "DELETE FROM marks WHERE user_id = ? AND kind = ? AND anime_id = ?",
        [(user_id, kind, anime_id) for anime_id in remove],
    )


def _profile(row: sqlite3.Row) -> Profile:
    imported = None
    if row["imported_at"]:
        anime_list = unpack_list(row["ids"], row["scores"], row["statuses"])
        imported = ImportedList(anime_list, datetime.fromisoformat(row["imported_at"]), bool(row["shared"]))
    favorites, seen = tuple(json.loads(row["favorites"])), tuple(json.loads(row["seen"]))
    if row["uses_import"]:
        return Profile(row["person"], None, imported, favorites, seen, set_aside=row["account"])
    return Profile(row["person"], row["account"], None, favorites, seen, set_aside=imported)
