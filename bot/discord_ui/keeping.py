"""Answers that are stored, so that their controls work later."""

import logging
from collections.abc import Sequence

from bot.app import App
from bot.discord_ui.client import Interaction
from bot.discord_ui.groups import check_group
from bot.discord_ui.screens import Screen, show
from bot.discord_ui.text import escape
from bot.usecases.member_names import parse_member
from bot.usecases.members import Source
from bot.usecases.privacy import private_owners
from data.errors import InputError
from data.results import Query, Result
from data.store.errors import StorageError
from data.store.results import ResultStore

log = logging.getLogger(__name__)


async def load_result(app: App, result_id: str) -> Result:
    if result := await ResultStore(app.db).load(result_id):
        return result
    raise InputError("This answer is no longer kept; run the command again for a new one.")


async def sources_of(interaction: Interaction, query: Query) -> list[Source]:
    return await check_group(interaction, [parse_member(member) for member in query.members])


async def check_consent(interaction: Interaction, query: Query, sources: Sequence[Source]) -> None:
    """A fetch can take a minute, in which a member may have asked to be forgotten, or gone private."""
    if set(private_owners(await sources_of(interaction, query))) - set(private_owners(sources)):
        raise InputError("A member has just made their list private, so ask again.")


async def keep_and_show(
    interaction: Interaction, result: Result, sources: Sequence[Source], screen: Screen
) -> None:
    """The screen's controls need the result."""
    app = interaction.client.app
    store = ResultStore(app.db)
    try:
        await store.save(result, app.clock())
    except StorageError as error:
        log.warning("%s", error)
        screen = Screen(
            f"{screen.content}\n-# No buttons this time. {escape(str(error), 110)}", screen.embeds
        )
    # Checked after saving, so that whoever withdraws any later finds the result stored.
    try:
        await check_consent(interaction, result.query, sources)
    except InputError:
        await store.delete(result.id)
        raise
    await show(interaction, screen, private=result.query.viewer is not None)
