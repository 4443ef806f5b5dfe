"""Titles and their relations. Nothing here deletes a title."""

import asyncio
import json
import sqlite3
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from datetime import date, datetime, timedelta
from typing import Any

from data.errors import InputError
from data.merging import Source, merge_title
from data.store.database import Database, Reader, Transaction
from data.titles import Relation, Title

_COLUMNS = [field.name for field in fields(Title)]
_JSON_COLUMNS = [field.name for field in fields(Title) if field.default == ()]
_FLAG_COLUMNS = [field.name for field in fields(Title) if field.default is False]
_SAVE = (
    f"INSERT OR REPLACE INTO titles ({', '.join(_COLUMNS)}, adult, fetched) "
    f"VALUES ({', '.join(f':{name}' for name in _COLUMNS)}, :adult, :fetched)"
)
_RETRY_DETAILS_AFTER = timedelta(days=2)


@dataclass(frozen=True, slots=True)
class CatalogState:
    """How the catalogue came to be."""

    revision: str  # changes whenever a title or relation does
    imported_at: datetime | None
    loading: bool  # the first fill has begun and has not reached the oldest season


class CatalogStore:
    """Each write is one transaction, and returns how many titles it added or changed."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def state(self) -> CatalogState:
        [(revision, imported_at, loading)] = await self._db.fetch_all("SELECT * FROM catalog_state")
        return CatalogState(revision, imported_at and datetime.fromisoformat(imported_at), bool(loading))

    async def is_loading(self) -> bool:
        """Whether to tell people that older titles are still loading."""
        return (await self.state()).loading

    async def set_loading(self, loading: bool) -> None:
        await self._db.execute("UPDATE catalog_state SET loading = ? AND imported_at IS NULL", (loading,))

    async def is_empty(self) -> bool:
        return await self._db.fetch_one("SELECT 1 FROM titles LIMIT 1") is None

    async def require_titles(self) -> None:
        if await self.is_empty():
            raise InputError(
                "The catalogue is empty; run `aniparty refresh` or `aniparty import catalog FILE`."
            )

    async def count(self) -> int:
        return int(await self._db.fetch_value("SELECT count(*) FROM titles"))

    async def count_with_relations(self) -> int:
        return int(await self._db.fetch_value("SELECT count(*) FROM titles WHERE relations_known = 1"))

    async def titles(self, ids: Iterable[int]) -> dict[int, Title]:
        """Unknown ids are left out."""
        return {row["anime_id"]: _title(row) for row in await _rows(self._db, ids)}

    async def everything(self) -> list[Title]:
        """By id. Slow and large: for workers and one-off commands, never for the running bot."""
        return [_title(row) for row in await self._db.fetch_all("SELECT * FROM titles ORDER BY anime_id")]

    async def relations(self) -> list[Relation]:
        return [Relation(*row) for row in await self._db.fetch_all("SELECT * FROM relations")]

    async def merge(self, titles: Sequence[Title], source: Source) -> int:
        async with self._db.transaction() as transaction:
            return await _merge(transaction, titles, source)

    async def merge_import(
        self, titles: Sequence[Title], relations: Sequence[Relation], source: Source, now: datetime
    ) -> int:
        """Relations that MAL itself gave are kept."""
        async with self._db.transaction() as transaction:
            changed = await _merge(transaction, titles, source)
            rows = await transaction.fetch_all("SELECT anime_id FROM detail_checks WHERE answered")
            from_mal = {row[0] for row in rows}
            await _replace_relations(
                transaction, [each for each in relations if each.anime_id not in from_mal]
            )
            if source is not Source.OLD_TABLE:  # which lacks years of titles, so the first fill is still due
                await transaction.execute(
                    "UPDATE catalog_state SET imported_at = ?, loading = 0", (now.isoformat(),)
                )
            return changed

    async def merge_details(
        self, title: Title, relations: Sequence[Relation], source: Source, today: date
    ) -> int:
        async with self._db.transaction() as transaction:
            await _replace_relations(transaction, relations)
            await _note_check(transaction, title.anime_id, today, answered=title.relations_known)
            return await _merge(transaction, [title], source)

    async def postpone_details(self, anime_id: int, today: date) -> None:
        """MAL had no usable answer for this title, which must not hold up the rest."""
        async with self._db.transaction() as transaction:
            await _note_check(transaction, anime_id, today, answered=False)

    async def wanting_details(self, today: date, limit: int) -> list[int]:
        """Most likely picks first. A title that was asked about before it aired is asked about again."""
        rows = await self._db.fetch_all(
            """
            SELECT anime_id FROM titles LEFT JOIN detail_checks USING (anime_id)
            WHERE NOT adult AND CASE
                WHEN checked_on IS NULL THEN NOT relations_known OR age_rating IS NULL
                WHEN answered THEN checked_on < start_date AND start_date <= :today
                ELSE checked_on <= :retry
            END
            ORDER BY
                coalesce(type IN ('TV', 'Movie', 'OVA', 'ONA') AND start_date <= :today, 0) DESC,
                relations_known, members DESC, score DESC, anime_id
            LIMIT :limit
            """,
            {"today": today.isoformat(), "retry": (today - _RETRY_DETAILS_AFTER).isoformat(), "limit": limit},
        )
        return [row[0] for row in rows]


async def _rows(reader: Reader, ids: Iterable[int]) -> list[sqlite3.Row]:
    sql = "SELECT * FROM titles WHERE anime_id IN (SELECT value FROM json_each(?))"
    return await reader.fetch_all(sql, (json.dumps([int(anime_id) for anime_id in ids]),))


async def _merge(transaction: Transaction, titles: Sequence[Title], source: Source) -> int:
    stored = await _rows(transaction, (title.anime_id for title in titles))
    changed = await asyncio.to_thread(_changed_titles, stored, titles, source)
    live = {row["anime_id"] for row in stored if row["fetched"]}
    await transaction.execute_many(_SAVE, (_row(title, title.anime_id in live) for title in changed))
    if source.is_live:
        await transaction.execute_many(
            "UPDATE titles SET fetched = 1 WHERE anime_id = ? AND NOT fetched",
            [(title.anime_id,) for title in titles],
        )
    if changed:
        await _new_revision(transaction)
    return len(changed)


def _changed_titles(stored: Sequence[sqlite3.Row], titles: Sequence[Title], source: Source) -> list[Title]:
    before = {row["anime_id"]: _title(row) for row in stored}
    live = {row["anime_id"] for row in stored if row["fetched"]}
    after = dict(before)
    for title in titles:
        known = after.get(title.anime_id)
        after[title.anime_id] = (
            merge_title(known, title, source, stored_is_live=title.anime_id in live) if known else title
        )
    return [title for anime_id, title in after.items() if title != before.get(anime_id)]


async def _replace_relations(transaction: Transaction, relations: Sequence[Relation]) -> None:
    """Replace the links of each title that has any. No links at all may be a page that left them out."""
    owners = (json.dumps(list({relation.anime_id for relation in relations})),)
    of_owners = "FROM relations WHERE anime_id IN (SELECT value FROM json_each(?))"
    links = {(each.anime_id, each.related_id, each.relation) for each in relations}
    if links != {tuple(row) for row in await transaction.fetch_all(f"SELECT * {of_owners}", owners)}:
        await transaction.execute(f"DELETE {of_owners}", owners)
        await transaction.execute_many("INSERT INTO relations VALUES (?, ?, ?)", links)
        await _new_revision(transaction)


async def _note_check(transaction: Transaction, anime_id: int, today: date, *, answered: bool) -> None:
    await transaction.execute(
        "INSERT OR REPLACE INTO detail_checks VALUES (?, ?, ?)", (anime_id, today.isoformat(), answered)
    )


async def _new_revision(transaction: Transaction) -> None:
    await transaction.execute("UPDATE catalog_state SET revision = lower(hex(randomblob(8)))")


def _row(title: Title, fetched: bool) -> dict[str, Any]:
    row = {name: getattr(title, name) for name in _COLUMNS}
    row |= {name: json.dumps(row[name], ensure_ascii=False) for name in _JSON_COLUMNS}
    return row | {"adult": title.is_adult, "fetched": fetched}


def _title(row: sqlite3.Row) -> Title:
    values = {name: row[name] for name in _COLUMNS}
    values |= {name: tuple(json.loads(values[name])) for name in _JSON_COLUMNS}
    values |= {name: bool(values[name]) for name in _FLAG_COLUMNS}
    return Title(**values)
