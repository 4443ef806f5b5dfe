"""A party's picks, and its members' ticks and vetoes."""

import zlib
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from bot.app import App
from bot.party.editing import GATHERING, MovedOnError, Role, editing, found_club, look, question
from bot.usecases.members import Member, fetch_members, with_completed
from bot.usecases.recommend import recommend
from data.errors import InputError
from data.limits import PICKS_PER_PAGE
from data.lists import AnimeList, Status
from data.parties import Mark, Party, Stage
from data.picks import Pick
from data.results import Query, Result, mention
from data.store.parties import Evening
from data.store.people import PeopleStore, Profile
from data.store.results import ResultStore


async def show_picks(app: App, party_id: str, user_id: int) -> None:
    async with editing(app, party_id, user_id, Role.MEMBER, *GATHERING) as evening:
        evening.party.stage = Stage.PICKS
        if not evening.club.members:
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
    if not is_veto:
        await look(app, party_id, user_id, Role.MEMBER, Stage.PICKS)
        await PeopleStore(app.db).change_seen(user_id, anime_ids)
    async with editing(app, party_id, user_id, Role.MEMBER, Stage.PICKS) as evening:
        added = [Mark(anime_id, user_id, is_veto) for anime_id in anime_ids]
        evening.party.marks = list(dict.fromkeys(evening.party.marks + added))


def undoable(party: Party, user_id: int) -> list[int]:
    """The titles of one's own marks, and for the host of every veto too. The latest comes first."""
    marks = (mark for mark in reversed(party.marks) if _may_undo(party, user_id, mark))
    if not (anime_ids := list(dict.fromkeys(mark.anime_id for mark in marks))):
        raise InputError("You have no veto or tick to undo; only the host can lift someone else's veto.")
    return anime_ids


def _may_undo(party: Party, user_id: int, mark: Mark) -> bool:
    return mark.user_id == user_id or (mark.is_veto and user_id == party.host)


async def undo(app: App, party_id: str, user_id: int, anime_ids: Collection[int]) -> None:
    party = (await look(app, party_id, user_id, Role.MEMBER, Stage.PICKS)).party
    undone = {mark for mark in party.marks if mark.anime_id in anime_ids and _may_undo(party, user_id, mark)}
    await PeopleStore(app.db).change_seen(user_id, (), [mark.anime_id for mark in undone if not mark.is_veto])
    async with editing(app, party_id) as evening:
        evening.party.marks = [mark for mark in evening.party.marks if mark not in undone]


async def current(app: App, party_id: str) -> tuple[Evening, Result | None]:
    """The party and its picks, ranked again if they are out of date. Raises ListsUnavailableError."""
    results = ResultStore(app.db)
    while True:
        evening = await look(app, party_id)
        party = evening.party
        result = await results.load(party.result_id) if party.result_id else None
        if result or party.stage is not Stage.PICKS:
            party.page = min(party.page, max(0, len(picks_of(result)) - 1) // PICKS_PER_PAGE)
            return evening, result
        result = await _rank(app, evening)
        async with editing(app, party_id) as latest:
            # Others went on clicking while the lists were fetched.
            is_current = latest.party.stage is Stage.PICKS and question(latest.party) == question(party)
            if is_current:
                latest.party.result_id = result.id
        if is_current:
            await results.save(result, app.clock())


def picks_of(result: Result | None) -> Sequence[Pick]:
    return result.ranking.picks if result and result.ranking else ()


async def _rank(app: App, evening: Evening) -> Result:
    party, watched = evening.party, evening.club.watched
    profiles = await PeopleStore(app.db).profiles(party.members)
    sources = [
        Profile(user_id, seen=profiles[user_id].seen) if user_id in party.without_list else profiles[user_id]
        for user_id in party.members
    ]
    fetched = await fetch_members(app, sources, party.host)
    wants_sequels = party.filters.sequels != "hide"
    anyone_has_list = any(member.seat.has_list for member in fetched)
    vetoed = {*watched, *(veto.anime_id for veto in party.vetoes)}
    members = []
    for member in fetched:
        attended = [anime_id for anime_id, present in watched.items() if member.seat.user_id in present]
        anime_list = with_completed(member.anime_list, attended)
        if wants_sequels and member.seat.private:
            anime_list = _completed_only(anime_list, attended)
        elif wants_sequels and anyone_has_list and not member.seat.has_list:
            # A few ticks are no list, and must not hold back the sequels that the others are ready for.
            vetoed.update(anime_list.ids.tolist())
            anime_list = AnimeList.of()
        members.append(Member(member.seat, anime_list))
    query = Query(tuple(map(mention, party.members)), party.filters)
    return await recommend(app, members, query, vetoed=vetoed)


def _completed_only(anime_list: AnimeList, public: Sequence[int]) -> AnimeList:
    """A sequel on offer tells everyone what all have completed, so of a private list only `public` counts."""
    secret = (anime_list.statuses == Status.COMPLETED) & ~np.isin(anime_list.ids, public)
    statuses = np.where(secret, Status.WATCHING, anime_list.statuses).astype(np.uint8)
    return replace(anime_list, statuses=statuses)


def own_view(result: Result, user_id: int) -> Result:
    """The same picks, with nothing about anyone else."""
    place = next((place for place, seat in enumerate(result.seats) if seat.user_id == user_id), None)
    if place is None or not result.seats[place].has_list or result.ranking is None:
        raise InputError(
            "These picks were ranked without a list of yours; "
            "use /link, /import or /favorites, then press Join again."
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
