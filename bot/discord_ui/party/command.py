"""/party."""

from contextlib import suppress
from functools import partial

from discord import app_commands

from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.filter_options import with_filters
from bot.discord_ui.party import filters as filter_forms
from bot.discord_ui.party import for_me, lobby, picks, roster, voting, winner
from bot.discord_ui.party.access import is_visitor, member_lacks
from bot.discord_ui.party.board import note_message, redraw
from bot.discord_ui.party.tending import keep_tending
from bot.discord_ui.screens import deferring, tell
from bot.party.lobby import open_party
from data.filters import Filters

VOTE_HOURS = 24


def register(bot: Bot) -> None:
    bot.tree.add_command(party)
    for module in (roster, filter_forms, lobby, picks, for_me, voting, winner):
        bot.add_actions(*module.ACTIONS)
    bot.background.append(partial(keep_tending, bot))


@app_commands.command(description="Plan a watch party: gather people, pick a show, vote and set a time")
@app_commands.describe(vote_hours=f"How long the poll stays open unless you end it (default {VOTE_HOURS})")
@with_filters()
async def party(
    interaction: Interaction, vote_hours: app_commands.Range[int, 1, 168] = VOTE_HOURS, *, filters: Filters
) -> None:
    bot, host = interaction.client, interaction.user.id
    assert interaction.channel_id
    bot.rerank_limit.spend(host)
    async with deferring(interaction):
        opened = await open_party(
            bot.app, interaction.channel_id, interaction.guild_id, host, filters, vote_hours
        )
    await redraw(bot, opened.id, interaction)
    with suppress(*DISCORD_FAILURES):  # its first click tells the same
        await note_message(bot.app, opened, (await interaction.original_response()).id)
    if is_visitor(interaction) and (lacking := member_lacks(interaction, "use_external_apps")):
        await tell(interaction, f"Only you can see this party, because you need {lacking} here.")
