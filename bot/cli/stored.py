"""Everything stored, for the commands that work on all of it in their own process."""

from typing import NamedTuple

from bot.app import App
from bot.cli.session import in_app
from data.lists import TrainingList
from data.store.training_lists import TrainingListStore
from data.titles import Relation, Title


class Stored(NamedTuple):
    """In the order that training takes them."""

    titles: list[Title]
    relations: list[Relation]
    lists: list[TrainingList]


@in_app
async def read_stored(app: App) -> Stored:
    await app.catalog.require_titles()
    return Stored(
        await app.catalog.everything(),
        await app.catalog.relations(),
        await TrainingListStore(app.db).everything(),
    )
