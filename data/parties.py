"""A watch party and the club that its channel remembers, as they are stored. People are user ids."""

import secrets
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from data.filters import Filters


class Stage(StrEnum):
    """Where a party has got to."""

    LOBBY = "lobby"
    PICKS = "picks"
    VOTING = "voting"
    DECIDED = "decided"


@dataclass(frozen=True, slots=True)
class Mark:
    """One person's veto of a title, or their tick that they have seen it."""

    anime_id: int
    user_id: int
    is_veto: bool


@dataclass(frozen=True, slots=True)
class Ranked:
    """Where a party's picks are stored, and how to tell that they still hold."""

    result_id: str
    basis: str  # a digest of all that they were ranked from, but for the fetched lists
    at: datetime


@dataclass(frozen=True, slots=True)
class Candidate:
    """A title on a shortlist."""

    anime_id: int
    predicted: float  # the group's average, which settles a tie


@dataclass(slots=True)
class Ballot:
    """A poll, whose answers are in the order of the shortlist."""

    message_id: int
    shortlist: tuple[Candidate, ...]
    ends_at: datetime
    countable: bool = True  # False when the bot cannot read the poll, so that the host names the winner


@dataclass(slots=True)
class Outcome:
    """The title that the party will watch."""

    anime_id: int
    votes: int | None = None  # None when the host chose it
    tied: bool = False
    announced: bool = False
    starts_at: datetime | None = None
    event_id: int | None = None


@dataclass(slots=True)
class Party:
    """One evening."""

    channel_id: int
    guild_id: int | None
    members: list[int]  # the first is the host
    filters: Filters
    vote_hours: int
    zone: str | None = None
    stage: Stage = Stage.LOBBY
    without_list: list[int] = field(default_factory=list)  # members whose lists are left out tonight
    marks: list[Mark] = field(default_factory=list)  # oldest first
    keeps_club: bool = False  # whether the channel's club follows this party's roster, filters and vetoes
    resumed: bool = False
    ranked: Ranked | None = None
    page: int = 0
    ballot: Ballot | None = None
    outcome: Outcome | None = None
    message_id: int | None = None
    redraws_owed: int = 0  # for changes that came from no click, and so have yet to reach the message
    voice_channel_id: int | None = None
    id: str = field(default_factory=lambda: secrets.token_hex(8))

    @property
    def host(self) -> int | None:
        return self.members[0] if self.members else None

    @property
    def vetoes(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.is_veto]

    @property
    def needs_tending(self) -> bool:
        """Whether there is a poll to count, a winner to announce or a message to redraw."""
        if self.redraws_owed or (self.outcome and not self.outcome.announced):
            return True
        return self.ballot is not None and self.ballot.countable

    def remove(self, user_id: int) -> None:
        self.members = [member for member in self.members if member != user_id]
        self.without_list = [member for member in self.without_list if member != user_id]
        if not self.members:
            self.stage, self.ballot, self.outcome = Stage.LOBBY, None, None


@dataclass(slots=True)
class Club:
    """What a channel remembers from week to week."""

    channel_id: int
    members: list[int] = field(default_factory=list)
    filters: Filters = field(default_factory=Filters)
    zone: str | None = None
    vetoes: list[Mark] = field(default_factory=list)
    watched: dict[int, list[int]] = field(default_factory=dict)  # title -> who was there; oldest first
