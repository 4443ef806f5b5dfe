"""Comparing the tastes of members whose lists are in hand."""

from collections.abc import Sequence
from dataclasses import dataclass

from bot.app import App
from bot.usecases.members import Member
from bot.usecases.recommend import off_the_loop
from data.titles import Title
from recommender.compare import Comparison, compare_lists


@dataclass(frozen=True, slots=True)
class Tastes:
    """A comparison, with what is needed to put it into words."""

    members: Sequence[Member]
    comparison: Comparison
    titles: dict[int, Title]  # without any that has turned out to be adult since the index was built


async def compare_members(app: App, members: Sequence[Member]) -> Tastes:
    """Fit for anyone to see: of a private list, nothing is used but how alike it is to the others."""
    catalog = (await app.library.ranker()).catalog
    lists = [member.anime_list for member in members]
    private = [place for place, member in enumerate(members) if member.seat.private]
    comparison = await off_the_loop(lambda: compare_lists(catalog, lists, private))
    titles = await app.catalog.titles(
        [each.anime_id for each in comparison.favourites + comparison.disagreements]
    )
    showable = {anime_id: title for anime_id, title in titles.items() if not title.is_adult}
    return Tastes(members, comparison, showable)
