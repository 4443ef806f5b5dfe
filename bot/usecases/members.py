"""Getting a group's lists, all at once."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from bot.app import App
from bot.usecases.member_names import Person
from data.errors import AniPartyError, InputError
from data.limits import COMMAND_SECONDS, MAX_MEMBERS
from data.lists import AnimeList, Status
from data.results import Seat, mention
from data.store.people import PeopleStore, Profile
from scraper.accounts import Account, parse_account
from scraper.lists import FetchedList

_FAVORITE_SCORE = 9  # or the list's best. With nothing but tens, every prediction would be near ten


@dataclass(frozen=True, slots=True)
class Member:
    """Someone whose list is in hand."""

    seat: Seat
    anime_list: AnimeList
    favorites: tuple[int, ...] = ()  # their scores in the list are ours, and never shown as theirs


Who = Account | Person | Member
Source = Account | Profile | Member


@dataclass(frozen=True, slots=True)
class Failure:
    """Why one member's list could not be had."""

    position: int
    user_id: int | None
    error: AniPartyError


class ListsUnavailableError(AniPartyError):
    """A list is used whole or not at all, so there are no picks."""

    def __init__(self, failures: Sequence[Failure]) -> None:
        super().__init__(failures)
        self.failures = failures

    def __str__(self) -> str:
        return " ".join(dict.fromkeys(str(failure.error) for failure in self.failures))


class NoListError(InputError):
    """These people have linked, imported and marked nothing."""

    def __init__(self, user_ids: Sequence[int]) -> None:
        super().__init__(user_ids)
        self.user_ids = user_ids

    def __str__(self) -> str:
        return "Someone in the group has no list yet; they can use /link, /import or /favorites."


def check_group_size(size: int) -> None:
    if size > MAX_MEMBERS:
        raise InputError(f"A group can have {MAX_MEMBERS} members, not {size}, so leave some out.")


async def find_sources(app: App, who: Sequence[Who]) -> list[Source]:
    """Where each list will come from. It is instant, so a refusal can come before any waiting.

    An account that is named as well as the person who linked it counts once.
    """
    profiles = await PeopleStore(app.db).profiles([each.user_id for each in who if isinstance(each, Person)])
    linked = {own_account(profile) for profile in profiles.values()}
    sources = [
        profiles[each.user_id] if isinstance(each, Person) else each
        for each in who
        if not (isinstance(each, Account) and each in linked)
    ]
    check_group_size(len(sources))
    if listless := [user_id for user_id, profile in profiles.items() if not profile.has_list]:
        raise NoListError(listless)
    return sources


def own_account(profile: Profile) -> Account | None:
    """The linked account, even while an import is used in its place."""
    return parse_account(profile.any_account) if profile.any_account else None


def account_of(source: Source) -> Account | None:
    """The account that has to be fetched, if any."""
    if isinstance(source, Profile):
        return parse_account(source.account) if source.account else None
    return source if isinstance(source, Account) else None


def as_typed(source: Source) -> str:
    """What `parse_member` reads back."""
    return mention(source.user_id) if isinstance(source, Profile) else str(source)


async def fetch_members(app: App, sources: Sequence[Source], asker: int | None = None) -> list[Member]:
    """One member for each source, or an error that has every failure. Askers take turns at each site."""
    outcomes = await asyncio.gather(*(_member_or_error(app, source, asker) for source in sources))
    failures = [
        Failure(position, source.user_id if isinstance(source, Profile) else None, outcome)
        for position, (source, outcome) in enumerate(zip(sources, outcomes, strict=True))
        if isinstance(outcome, AniPartyError)
    ]
    if failures:
        raise ListsUnavailableError(failures)
    return [outcome for outcome in outcomes if isinstance(outcome, Member)]


async def fetch_list(app: App, account: Account, asker: int | None) -> FetchedList:
    """Giving up leaves the fetch running, so that another try finds the list."""
    try:
        async with asyncio.timeout(COMMAND_SECONDS):
            return await app.lists.get(account, asker=asker)
    except TimeoutError:
        raise AniPartyError(
            f"{account}'s list did not arrive within {COMMAND_SECONDS} seconds; try again in a moment."
        ) from None


async def _member_or_error(app: App, source: Source, asker: int | None) -> Member | AniPartyError:
    member = source if isinstance(source, Member) else Member(Seat(""), AnimeList.of())
    if account := account_of(source):
        try:
            fetched = await fetch_list(app, account, asker)
        except AniPartyError as error:
            return error
        stale_since = fetched.fetched_at if fetched.stale else None
        member = Member(Seat(str(account), stale_since=stale_since), fetched.anime_list)
    return _with_profile(member, source) if isinstance(source, Profile) else member


def _with_profile(member: Member, profile: Profile) -> Member:
    seat = replace(member.seat, user_id=profile.user_id, has_list=profile.has_list)
    anime_list = member.anime_list
    if imported := profile.imported:
        seat = replace(seat, imported_at=imported.imported_at, private=not imported.shared)
        anime_list = imported.anime_list
    anime_list = _with_favorites(with_completed(anime_list, profile.seen), profile.favorites)
    return Member(seat, anime_list, profile.favorites)


def with_completed(anime_list: AnimeList, ids: Sequence[int]) -> AnimeList:
    """Count these as completed, unless the list already says how they were watched."""
    if not ids:
        return anime_list
    watched = anime_list.where(anime_list.seen)
    added = AnimeList.of((anime_id, 0, Status.COMPLETED) for anime_id in ids)
    return _first_wins(watched, added, anime_list)


def _with_favorites(anime_list: AnimeList, ids: Sequence[int]) -> AnimeList:
    if not ids:
        return anime_list
    # A favourite that they are still watching must not make its sequel ready.
    watching = set(anime_list.ids[anime_list.statuses == Status.WATCHING].tolist())
    score = float(anime_list.scores.max(initial=_FAVORITE_SCORE))
    favorites = AnimeList.of(
        (anime_id, score, Status.WATCHING if anime_id in watching else Status.COMPLETED) for anime_id in ids
    )
    return _first_wins(favorites, anime_list)


def _first_wins(*lists: AnimeList) -> AnimeList:
    ids, first = np.unique(np.concatenate([each.ids for each in lists]), return_index=True)
    scores = np.concatenate([each.scores for each in lists])
    statuses = np.concatenate([each.statuses for each in lists])
    return AnimeList(ids, scores[first], statuses[first])
