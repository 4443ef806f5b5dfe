"""The party's picks as one member alone sees them."""

from typing import Any

import discord

from bot.discord_ui.actions import action
from bot.discord_ui.client import Interaction
from bot.discord_ui.pages import draw_cards, page_buttons, page_count, picks_on
from bot.discord_ui.party.board import turn
from bot.discord_ui.screens import Screen, deferring, show
from bot.party.editing import Role, look
from bot.party.picks import own_view
from bot.party.ranking import current, picks_of
from data.errors import InputError
from data.parties import Party


def for_me_button(party: Party) -> discord.ui.Button[Any]:
    return for_me.button("For me", party.id, party.page, "open")


@action("party-me")
async def for_me(interaction: Interaction, party_id: str, page: str, role: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    await look(app, party_id, user_id, Role.MEMBER)
    async with deferring(interaction, private=role == "open"), turn(party_id):
        scene = await current(app, party_id)
    if scene.failure:
        raise scene.failure
    if scene.result is None:
        raise InputError("The party has no picks at the moment, so try again when it shows some.")
    result = own_view(scene.result, user_id)
    picks = picks_of(result)
    pages = page_count(picks)
    shown = min(int(page), pages - 1)
    screen = Screen(
        f"**The party's picks, with your own scores and reasons**\n-# Page {shown + 1} of {pages}",
        await draw_cards(app, picks_on(picks, shown), result.seats, user_id),
        [page_buttons(for_me, party_id, shown, pages)],
    )
    await show(interaction, screen)


ACTIONS = (for_me,)
