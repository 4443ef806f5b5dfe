"""A party's picks, ranked again whenever what they rest on has changed."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np

from bot.app import App
from bot.party.editing import editing, look
from bot.usecases.members import ListsUnavailableError, Member, fetch_members, with_completed
from bot.usecases.privacy import without_secret_completions
from bot.usecases.recommend import recommend
from data.limits import PICKS_PER_PAGE
from data.lists import AnimeList, Status
from data.parties import Ranked, Stage
from data.picks import Pick
from data.results import Query, Result, mention
from data.store.parties import Evening
from data.store.people import PeopleStore, Profile
from data.store.results import ResultStore

KEEPS_FOR = timedelta(hours=6)  # one evening; by the next, people's lists have moved on


@dataclass(frozen=True, slots=True)
class Scene:
    """What a screen is drawn from. Picks with neither a result nor a failure are still being fetched."""

    evening: Evening
    result: Result | None = None
    failure: ListsUnavailableError | None = None


def picks_of(result: Result | None) -> Sequence[Pick]:
    return result.ranking.picks if result and result.ranking else ()


async def current(app: App, party_id: str) -> Scene:
    """Picks that are being voted on stay as they are."""
    results, people = ResultStore(app.db), PeopleStore(app.db)
    failed_basis, failure = None, None
    # Others go on clicking while the lists are fetched, so each try is checked against a new look.
    while True:
        evening = await look(app, party_id)
        party, ranked = evening.party, evening.party.ranked
        if party.stage is not Stage.PICKS:
            is_shown = party.stage is not Stage.LOBBY
            return Scene(evening, await results.load(ranked.result_id) if ranked and is_shown else None)
        profiles = await people.profiles(party.members)
        basis = _basis(evening, profiles)
        if basis == failed_basis:
            return Scene(evening, failure=failure)
        holds = ranked and ranked.basis == basis and app.clock() < ranked.at + KEEPS_FOR
        if ranked and holds and (result := await results.load(ranked.result_id)):
            party.page = min(party.page, max(0, len(picks_of(result)) - 1) // PICKS_PER_PAGE)
            return Scene(evening, result)
        try:
            result = await _rank(app, evening, profiles)
        except ListsUnavailableError as error:
            failed_basis, failure = basis, error
        else:
            await _keep(app, party_id, result, basis)


async def _keep(app: App, party_id: str, result: Result, basis: str) -> None:
    """Unless it is out of date already: a member may have been forgotten, or gone private."""
    profiles = await PeopleStore(app.db).profiles([seat.user_id for seat in result.seats if seat.user_id])
    async with editing(app, party_id) as latest:
        if latest.party.stage is not Stage.PICKS or _basis(latest, profiles) != basis:
            return
        latest.party.ranked = Ranked(result.id, basis, app.clock())
    await ResultStore(app.db).save(result, app.clock())


def _basis(evening: Evening, profiles: Mapping[int, Profile]) -> str:
    """People change their lists, and other parties the club, without a click on this party."""
    party = evening.party
    lists = [
        (each.account, each.favorites, each.seen, (file := each.imported) and (file.imported_at, file.shared))
        for _, each in sorted(profiles.items())
    ]
    parts = (party.members, party.without_list, party.filters, party.vetoes, evening.club.watched, lists)
    return hashlib.sha256(repr(parts).encode()).hexdigest()


async def _rank(app: App, evening: Evening, profiles: Mapping[int, Profile]) -> Result:
    party, watched = evening.party, evening.club.watched
    sources = [
        Profile(user_id, seen=profiles[user_id].seen) if user_id in party.without_list else profiles[user_id]
        for user_id in party.members
    ]
    fetched = await fetch_members(app, sources, party.host)
    wants_sequels = party.filters.sequels != "hide"
    anyone_has_list = any(member.seat.has_list for member in fetched)
    vetoed = {*watched, *(veto.anime_id for veto in party.vetoes)}
    query = Query(tuple(map(mention, party.members)), party.filters)
    members = []
    for member in fetched:
        attended = [anime_id for anime_id, present in watched.items() if member.seat.user_id in present]
        anime_list = _with_club(without_secret_completions(member, query).anime_list, attended)
        if wants_sequels and anyone_has_list and not member.seat.has_list:
            # A few ticks are no list, and must not hold back the sequels that the others are ready for.
            vetoed.update(anime_list.ids.tolist())
            anime_list = AnimeList.of()
        members.append(Member(member.seat, anime_list))
    return await recommend(app, members, query, vetoed=vetoed)


def _with_club(anime_list: AnimeList, attended: Sequence[int]) -> AnimeList:
    """What they watched with the club counts as completed even if their list lags, unless they dropped it."""
    anime_list = with_completed(anime_list, attended)
    statuses = anime_list.statuses.copy()
    statuses[np.isin(anime_list.ids, attended) & (statuses != Status.DROPPED)] = Status.COMPLETED
    return replace(anime_list, statuses=statuses)
