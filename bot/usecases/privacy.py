"""A private import may rule titles out and reorder the rest, but no filter may pick titles from it."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bot.usecases.members import Member
from data.filters import Filters
from data.lists import AnimeList, Status
from data.results import Query, Result
from data.store.people import Profile

_PRYING = ("planned", "sequels", "seen_by")


def prying_filters(filters: Filters) -> list[str]:
    """Those in use that choose titles by what the lists hold."""
    return [name for name in filters.as_dict() if name in _PRYING]


def private_owners(sources: Iterable[object]) -> list[int]:
    """The people whose imported list nobody else may see."""
    profiles = (source for source in sources if isinstance(source, Profile))
    return [profile.user_id for profile in profiles if profile.imported and not profile.imported.shared]


def without_secret_plans(member: Member, query: Query) -> AnimeList:
    """What `planned` keeps or drops would spell them out."""
    hides = query.filters.planned != "show" and member.seat.is_hidden_from(query.viewer)
    return member.anime_list.where(member.anime_list.seen) if hides else member.anime_list


def without_secret_completions(member: Member, query: Query) -> Member:
    """A sequel on offer tells everyone what all have completed."""
    if query.filters.sequels == "hide" or not member.seat.is_hidden_from(query.viewer):
        return member
    statuses = member.anime_list.statuses.copy()
    statuses[statuses == Status.COMPLETED] = Status.WATCHING
    return replace(member, anime_list=replace(member.anime_list, statuses=statuses))


def secret_rewatches(members: Sequence[Member], query: Query) -> list[int]:
    """What `seen_by` would let in: a private list's own titles, each with nearly its own score."""
    hidden = [member.anime_list for member in members if member.seat.is_hidden_from(query.viewer)]
    return [int(anime_id) for each in hidden if query.filters.seen_by for anime_id in each.ids[each.seen]]


def with_seat_hidden(result: Result, user_id: int) -> Result | None:
    """A result made while their list was open, fit to show now. None if its very picks give the list away."""
    if not any(seat.user_id == user_id and not seat.private for seat in result.seats):
        return result
    if prying_filters(result.query.filters):
        return None
    seats = tuple(replace(seat, private=True) if seat.user_id == user_id else seat for seat in result.seats)
    return replace(result, seats=seats)
