"""Parties and clubs. Each is one JSON document, changed inside one transaction so that no click is lost."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import datetime

import msgspec

from data.errors import InputError
from data.parties import Club, Party, Stage
from data.store.database import Database, Reader, Transaction

_PARTY = msgspec.json.Decoder(Party)
_CLUB = msgspec.json.Decoder(Club)


class PartyGoneError(InputError):
    """It was pruned, or its last member was forgotten."""

    def __init__(self, message: str = "This party is over; start a new one with /party.") -> None:
        super().__init__(message)


@dataclass(frozen=True, slots=True)
class Evening:
    """A party with its channel's club, which is empty if there is none yet."""

    party: Party
    club: Club


class PartyStore:
    """Unknown parties raise PartyGoneError."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def add(self, party: Party, now: datetime) -> None:
        await self._db.execute(
            "INSERT INTO parties VALUES (?, ?, ?, ?, ?)",
            (party.id, party.channel_id, now.isoformat(), party.needs_tending, _json(party)),
        )

    async def load(self, party_id: str) -> Evening:
        return await _load(self._db, party_id)

    @asynccontextmanager
    async def edit(self, party_id: str, now: datetime) -> AsyncIterator[Evening]:
        """What the block changes is saved, unless it raises. Other writers wait, so do nothing slow."""
        async with self._db.transaction() as transaction:
            evening = await _load(transaction, party_id)
            yield evening
            await _save_party(transaction, evening.party, now)
            await _save_club(transaction, evening.club)

    async def to_tend(self) -> list[str]:
        return [row["id"] for row in await self._db.fetch_all("SELECT id FROM parties WHERE needs_tending")]

    async def note_redrawn(self, party_id: str, redraws: int) -> None:
        """A party whose last member was forgotten was kept only to take them off its message."""
        async with self._db.transaction() as transaction:
            party = (await _load(transaction, party_id)).party
            party.redraws_owed = max(0, party.redraws_owed - redraws)
            if party.members or party.redraws_owed:
                await _save_party(transaction, party)
            else:
                await transaction.execute("DELETE FROM parties WHERE id = ?", (party_id,))

    async def clear_club(self, channel_id: int) -> None:
        """Parties that are still open there stop following it, or their next click would bring it back."""
        async with self._db.transaction() as transaction:
            await _save_club(transaction, Club(channel_id))
            for party in await _parties_in(transaction, channel_id):
                if party.keeps_club or party.resumed:
                    party.keeps_club = party.resumed = False
                    party.marks = [mark for mark in party.marks if not mark.is_veto]
                    party.zone = None
                    await _save_party(transaction, party)

    async def forget(self, user_id: int) -> None:
        async with self._db.transaction() as transaction:
            for body in await _mentioning(transaction, "parties", user_id):
                party = _PARTY.decode(body)
                party.remove(user_id)
                party.marks = [mark for mark in party.marks if mark.user_id != user_id]
                party.ranked = None
                party.redraws_owed += 1
                await _save_party(transaction, party)
            for body in await _mentioning(transaction, "clubs", user_id):
                club = _CLUB.decode(body)
                club.members = [member for member in club.members if member != user_id]
                club.vetoes = [mark for mark in club.vetoes if mark.user_id != user_id]
                club.watched = {
                    anime_id: others
                    for anime_id, present in club.watched.items()
                    if (others := [member for member in present if member != user_id])
                }
                await _save_club(transaction, club)
                for party in await _parties_in(transaction, club.channel_id):
                    if party.stage is Stage.LOBBY and party.members:  # a lobby names the club's members
                        party.redraws_owed += 1
                        await _save_party(transaction, party)

    async def prune(self, before: datetime) -> int:
        """Clubs stay until they are cleared."""
        return await self._db.execute("DELETE FROM parties WHERE changed_at < ?", (before.isoformat(),))


def _json(value: Party | Club) -> str:
    return msgspec.json.encode(value).decode()


async def _load(reader: Reader, party_id: str) -> Evening:
    row = await reader.fetch_one(
        """
        SELECT parties.body AS party, clubs.body AS club
        FROM parties LEFT JOIN clubs USING (channel_id) WHERE id = ?
        """,
        (party_id,),
    )
    if row is None:
        raise PartyGoneError
    party = _PARTY.decode(row["party"])
    return Evening(party, _CLUB.decode(row["club"]) if row["club"] else Club(party.channel_id))


async def _parties_in(reader: Reader, channel_id: int) -> list[Party]:
    rows = await reader.fetch_all("SELECT body FROM parties WHERE channel_id = ?", (channel_id,))
    return [_PARTY.decode(row["body"]) for row in rows]


async def _mentioning(reader: Reader, table: str, user_id: int) -> list[str]:
    rows = await reader.fetch_all(f"SELECT body FROM {table} WHERE instr(body, ?)", (str(user_id),))
    return [row["body"] for row in rows]


async def _save_party(transaction: Transaction, party: Party, now: datetime | None = None) -> None:
    await transaction.execute(
        "UPDATE parties SET body = ?, needs_tending = ?, changed_at = coalesce(?, changed_at) WHERE id = ?",
        (_json(party), party.needs_tending, now and now.isoformat(), party.id),
    )


async def _save_club(transaction: Transaction, club: Club) -> None:
    if club.members or club.watched:
        await transaction.execute("REPLACE INTO clubs VALUES (?, ?)", (club.channel_id, _json(club)))
    else:
        await transaction.execute("DELETE FROM clubs WHERE channel_id = ?", (club.channel_id,))
