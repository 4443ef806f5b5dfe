"""Getting a party together: its members, its filters, and the club of the week before."""

from collections.abc import Iterable, Mapping
from contextlib import suppress

from bot.app import App
from bot.party.editing import GATHERING, UNDECIDED, Role, editing, look
from bot.usecases.accounts import link_account
from data.errors import InputError
from data.filters import Filters
from data.limits import MAX_MEMBERS
from data.parties import Party, Stage
from data.store.parties import Evening, PartyStore
from scraper.accounts import Account


async def open_party(
    app: App, channel_id: int, guild_id: int | None, host: int, filters: Filters, vote_hours: int
) -> Party:
    party = Party(channel_id, guild_id, [host], filters, vote_hours)
    await PartyStore(app.db).add(party, app.clock())
    return party


def check_room(party: Party, user_id: int) -> None:
    if user_id not in party.members and len(party.members) >= MAX_MEMBERS:
        raise InputError(f"This party is full, with {MAX_MEMBERS} members; start another with /party.")


async def join(
    app: App, party_id: str, user_id: int, account: Account | None = None, *, with_list: bool = True
) -> None:
    """An account is linked first. A member who joins again has their list read afresh."""
    if account:
        await link_account(app, user_id, account)
    async with editing(app, party_id, user_id, Role.ANYONE, *UNDECIDED) as evening:
        party = evening.party
        check_room(party, user_id)
        _seat(party, [user_id])
        party.without_list = [member for member in party.without_list if member != user_id]
        if not with_list:
            party.without_list.append(user_id)
        if party.stage in GATHERING:
            party.ranked = None


async def leave(app: App, party_id: str, user_id: int) -> None:
    """When the host leaves, whoever joined next takes over."""
    async with editing(app, party_id, user_id, Role.MEMBER, *UNDECIDED) as evening:
        evening.party.remove(user_id)


async def add_from_voice(app: App, party_id: str, host: int, channel_id: int, people: Iterable[int]) -> int:
    """Returns how many of them found the party full."""
    async with editing(app, party_id, host, Role.HOST, *GATHERING) as evening:
        evening.party.voice_channel_id = channel_id
        return _seat(evening.party, people)


async def take_off(app: App, party_id: str, host: int, people: Iterable[int]) -> None:
    async with editing(app, party_id, host, Role.HOST, *GATHERING) as evening:
        for user_id in people:
            evening.party.remove(user_id)


def _seat(party: Party, people: Iterable[int]) -> int:
    everyone = list(dict.fromkeys([*party.members, *people]))
    party.members = everyone[:MAX_MEMBERS]
    return len(everyone) - len(party.members)


async def set_filters(app: App, party_id: str, host: int, typed: Mapping[str, object]) -> None:
    """Filters that are not named stay as they are."""
    async with editing(app, party_id, host, Role.HOST, *GATHERING) as evening:
        party = evening.party
        party.filters, party.page = Filters.parse({**party.filters.as_dict(), **typed}), 0


async def back_to_lobby(app: App, party_id: str, host: int) -> None:
    async with editing(app, party_id, host, Role.HOST, *GATHERING) as evening:
        evening.party.stage = Stage.LOBBY


def can_resume(evening: Evening) -> bool:
    return bool(evening.club.members) and not (evening.party.resumed or evening.party.keeps_club)


async def resume_club(app: App, party_id: str, host: int) -> int:
    """Bring back the roster, filters, time zone and vetoes. Returns how many found the party full."""
    async with editing(app, party_id, host, Role.HOST, *GATHERING) as evening:
        party, club = evening.party, evening.club
        if not club.members:
            raise InputError("This channel has no club any more, so gather people with Join.")
        # Tonight's filters go on top of the club's, or stand alone if the two contradict each other.
        with suppress(InputError):
            party.filters = Filters.parse(club.filters.as_dict() | party.filters.as_dict())
        party.marks = list(dict.fromkeys([*club.vetoes, *party.marks]))
        party.zone = club.zone
        # Someone from outside may borrow the club, but changes it only by seeing the evening through.
        party.resumed, party.keeps_club = True, host in club.members
        return _seat(party, club.members)


def check_may_clear(evening: Evening, user_id: int, *, is_moderator: bool) -> None:
    """Anyone can host a party in the channel, so being the host is not enough."""
    if evening.club.members and user_id not in evening.club.members and not is_moderator:
        raise InputError("Only a member of the club, or someone with Manage Messages, can clear it.")


async def clear_club(app: App, party_id: str, host: int, *, is_moderator: bool) -> None:
    evening = await look(app, party_id, host, Role.HOST)
    check_may_clear(evening, host, is_moderator=is_moderator)
    await PartyStore(app.db).clear_club(evening.party.channel_id)
