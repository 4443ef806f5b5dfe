"""Who may change a party and when, and how its club follows those changes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from copy import deepcopy
from enum import Enum, auto

from bot.app import App
from data.errors import InputError
from data.parties import Club, Party, Stage
from data.store.parties import Evening, PartyStore

GATHERING = (Stage.LOBBY, Stage.PICKS)
UNDECIDED = (*GATHERING, Stage.VOTING)

_MOVED_ON = {
    Stage.LOBBY: "The party is back in its lobby, so press Show picks first.",
    Stage.PICKS: "The party is looking at its picks now, so use the buttons under them.",
    Stage.VOTING: "The vote is on, so that has to wait until the host ends or cancels it.",
    Stage.DECIDED: "The winner has been chosen; the host can press Pick again to reopen the party.",
}


class Role(Enum):
    """The least that someone must be."""

    ANYONE = auto()
    MEMBER = auto()
    HOST = auto()


class MovedOnError(InputError):
    """The control belongs to a stage that the party has left."""


def check(party: Party, user_id: int | None, role: Role, *stages: Stage) -> None:
    """With no stages, any will do."""
    if role is not Role.ANYONE and user_id not in party.members:
        then = "start your own with /party" if party.stage is Stage.DECIDED else "press Join first"
        raise InputError(f"You are not in this party, so {then}.")
    if role is Role.HOST and user_id != party.host:
        raise InputError("Only the party's host can do that, so ask them.")
    if stages and party.stage not in stages:
        raise MovedOnError(_MOVED_ON[party.stage])


async def look(
    app: App, party_id: str, user_id: int | None = None, role: Role = Role.ANYONE, *stages: Stage
) -> Evening:
    evening = await PartyStore(app.db).load(party_id)
    check(evening.party, user_id, role, *stages)
    return evening


@asynccontextmanager
async def editing(
    app: App, party_id: str, user_id: int | None = None, role: Role = Role.ANYONE, *stages: Stage
) -> AsyncIterator[Evening]:
    """One transaction, in which the club follows what the block changes."""
    async with PartyStore(app.db).edit(party_id, app.clock()) as evening:
        party = evening.party
        check(party, user_id, role, *stages)
        before = deepcopy(party)
        yield evening
        if party.keeps_club:
            _follow(evening.club, before, party)


def found_club(evening: Evening) -> None:
    """From now on, this party is the channel's club."""
    party, club = evening.party, evening.club
    if party.keeps_club and club.members:
        return
    party.keeps_club = True
    club.members, club.filters = list(party.members), party.filters
    club.vetoes = list(dict.fromkeys([*club.vetoes, *party.vetoes]))


def _follow(club: Club, before: Party, after: Party) -> None:
    """Only what has changed is copied, so that a click on last week's party cannot undo this week's."""
    if after.members:  # the last one out does not dissolve the club
        left = set(before.members) - set(after.members)
        joined = [member for member in after.members if member not in before.members]
        club.members = [member for member in dict.fromkeys(club.members + joined) if member not in left]
    lifted = set(before.vetoes) - set(after.vetoes)
    added = [veto for veto in after.vetoes if veto not in before.vetoes]
    club.vetoes = [veto for veto in dict.fromkeys(club.vetoes + added) if veto not in lifted]
    if after.filters != before.filters:
        club.filters = after.filters
    if after.zone != before.zone:
        club.zone = after.zone
