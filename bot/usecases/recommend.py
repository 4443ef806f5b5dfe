"""Picks for a group whose lists are in hand."""

import asyncio
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from bot.app import App
from bot.usecases.members import Member
from bot.usecases.privacy import secret_rewatches, without_secret_plans
from data.limits import MAX_PICKS
from data.picks import Pick
from data.results import Query, Result
from data.titles import Title

Outcome = TypeVar("Outcome")

# One thread, since more would only take the interpreter's lock from the event loop more often.
_RANKING_THREAD = ThreadPoolExecutor(1, "ranking")


async def off_the_loop(work: Callable[[], Outcome]) -> Outcome:
    """For the few milliseconds of a call to the ranker."""
    return await asyncio.get_running_loop().run_in_executor(_RANKING_THREAD, work)


async def recommend(
    app: App, members: Sequence[Member], query: Query, *, count: int = MAX_PICKS, vetoed: Collection[int] = ()
) -> Result:
    """The picks still hold what private lists say, for each owner's own view: see `Seat.is_hidden_from`."""
    ranker = await app.library.ranker()
    lists = [without_secret_plans(member, query) for member in members]
    vetoed = [*vetoed, *secret_rewatches(members, query)]
    today = query.aired_by or app.clock().date()
    ranking = await off_the_loop(
        lambda: (
            ranker.rank(lists, query.filters, today=today, count=count, vetoed=vetoed, among=query.among)
            if query.like is None
            else ranker.similar(query.like, lists, query.filters, today=today, count=count, vetoed=vetoed)
        )
    )
    return Result(query, tuple(member.seat for member in members), ranking, await app.catalog.is_loading())


async def titles_of(app: App, picks: Sequence[Pick]) -> dict[int, Title]:
    """The picks' titles and those of their reasons, but for any that has since turned out to be adult."""
    ids = {pick.anime_id for pick in picks}
    ids.update(liked for pick in picks for reasons in pick.because for liked in reasons)
    return {
        anime_id: title for anime_id, title in (await app.catalog.titles(ids)).items() if not title.is_adult
    }
