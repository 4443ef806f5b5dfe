"""What members do with a party's picks: turn them, tick, veto and undo."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace

from bot.app import App
from bot.party.editing import GATHERING, MovedOnError, Role, editing, found_club, look
from data.errors import InputError
from data.parties import Mark, Party, Stage
from data.picks import Pick
from data.results import Result
from data.store.people import PeopleStore


async def show_picks(app: App, party_id: str, user_id: int) -> None:
    async with editing(app, party_id, user_id, Role.MEMBER, *GATHERING) as evening:
        party = evening.party
        if party.stage is Stage.LOBBY:
            party.stage, party.ranked = Stage.PICKS, None
        # A club of one is somebody trying the bot out, and gives way to a group.
        if len(evening.club.members) < min(2, len(party.members)):
            found_club(evening)


def roster_key(party: Party) -> str:
    """Tells whether places in the roster still mean the same people."""
    return f"{zlib.crc32(repr(party.members).encode()):x}"


async def go_on_without(app: App, party_id: str, user_id: int, places: int, key: str) -> None:
    """The members whose bits are set in `places` stay in the party, without their lists."""
    async with editing(app, party_id, user_id, Role.MEMBER, Stage.PICKS) as evening:
        party = evening.party
        if key != roster_key(party):
            raise MovedOnError("Someone has just joined or left, so look at the party again first.")
        party.without_list = [
            member
            for place, member in enumerate(party.members)
            if places >> place & 1 or member in party.without_list
        ]


async def turn_to(app: App, party_id: str, user_id: int, page: int) -> None:
    async with editing(app, party_id, user_id, Role.MEMBER, Stage.PICKS) as evening:
        evening.party.page = page  # `current` brings it within the picks, which may have shrunk


async def mark(app: App, party_id: str, user_id: int, anime_ids: Sequence[int], *, is_veto: bool) -> None:
    """A tick is kept for the person, and counts in every later group of theirs."""
    async with editing(app, party_id, user_id, Role.MEMBER, Stage.PICKS) as evening:
        added = [Mark(anime_id, user_id, is_veto) for anime_id in anime_ids]
        evening.party.marks = list(dict.fromkeys(evening.party.marks + added))
    if not is_veto:
        await PeopleStore(app.db).change_seen(user_id, anime_ids)


async def undoable(app: App, party_id: str, user_id: int) -> tuple[list[int], list[int]]:
    """The titles that they may bring back in this party, latest first, and those they ticked in others."""
    party = (await look(app, party_id, user_id, Role.MEMBER)).party
    marks = (mark for mark in reversed(party.marks) if _may_undo(party, user_id, mark))
    here = list(dict.fromkeys(mark.anime_id for mark in marks))
    earlier = [each for each in (await PeopleStore(app.db).profile(user_id)).seen if each not in here]
    if not here and not earlier:
        raise InputError("You have no veto or tick to undo; only the host can lift someone else's veto.")
    return here, earlier


def _may_undo(party: Party, user_id: int, mark: Mark) -> bool:
    return mark.user_id == user_id or (mark.is_veto and user_id == party.host)


async def undo(app: App, party_id: str, user_id: int, anime_ids: Collection[int]) -> None:
    party = (await look(app, party_id, user_id, Role.MEMBER, Stage.PICKS)).party
    undone = {mark for mark in party.marks if mark.anime_id in anime_ids and _may_undo(party, user_id, mark)}
    await PeopleStore(app.db).change_seen(user_id, (), anime_ids)
    async with editing(app, party_id) as evening:
        evening.party.marks = [mark for mark in evening.party.marks if mark not in undone]


def own_view(result: Result, user_id: int) -> Result:
    """The same picks, with nothing about anyone else."""
    place = next((place for place, seat in enumerate(result.seats) if seat.user_id == user_id), None)
    if place is None or not result.seats[place].has_list or result.ranking is None:
        raise InputError(
            "These picks were ranked without a list of yours; "
            "press Join to add one, or use /import or /favorites."
        )
    picks = tuple(
        Pick(
            pick.anime_id,
            (pick.predicted[place],),
            (pick.because[place],),
            planned_by=(0,) * (place in pick.planned_by),
            seen_by=(0,) * (place in pick.seen_by),
        )
        for pick in result.ranking.picks
    )
    return replace(result, seats=(result.seats[place],), ranking=replace(result.ranking, picks=picks))
