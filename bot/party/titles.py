"""The titles that a party's screens name."""

from collections.abc import Sequence

from bot.app import App
from data.parties import Outcome
from data.titles import Title


async def showable(app: App, anime_ids: Sequence[int]) -> list[Title]:
    """In that order, without any that has turned out to be adult."""
    titles = await app.catalog.titles(anime_ids)
    return [titles[each] for each in anime_ids if each in titles and not titles[each].is_adult]


async def winner_of(app: App, outcome: Outcome) -> Title:
    titles = await showable(app, [outcome.anime_id])
    return titles[0] if titles else Title(outcome.anime_id, "A title that cannot be shown")
