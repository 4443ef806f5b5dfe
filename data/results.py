"""A group's question and its answer, as they are stored. Members' lists are no part of either."""

import secrets
from dataclasses import dataclass, field
from datetime import date, datetime

from data.filters import Filters
from data.picks import Ranking


def mention(user_id: int) -> str:
    return f"<@{user_id}>"


@dataclass(frozen=True, slots=True)
class Seat:
    """What may be said about one member of a group."""

    name: str  # an account or a file; empty for a Discord person with no linked account
    user_id: int | None = None
    has_list: bool = True
    imported_at: datetime | None = None
    stale_since: datetime | None = None  # when the copy was fetched, if the site could not give a new one
    private: bool = False  # an import whose titles only its owner may see

    def is_hidden_from(self, viewer: int | None) -> bool:
        return self.private and viewer != self.user_id


@dataclass(frozen=True, slots=True)
class Query:
    """Enough to rank again."""

    members: tuple[str, ...] = ()  # as they could be typed: "Ann", "anilist:Bob", "<@123>"
    filters: Filters = field(default_factory=Filters)
    heading: str = "Picks"
    like: int | None = None  # rank by likeness to this title
    among: tuple[int, ...] | None = None  # rank only these titles
    aired_by: date | None = None  # lets titles that start by this day count as aired
    viewer: int | None = None  # the one person who will see the answer, if it is not public


@dataclass(frozen=True, slots=True)
class Result:
    """With no ranking, it is a query whose lists could not be had, kept for another try."""

    query: Query
    seats: tuple[Seat, ...] = ()
    ranking: Ranking | None = None
    catalog_loading: bool = False
    id: str = field(default_factory=lambda: secrets.token_hex(8))
