"""The host's forms for the filters. There are three, because a form holds five fields."""

from typing import Any

import discord

from bot.discord_ui.actions import action
from bot.discord_ui.client import Interaction
from bot.discord_ui.party.board import reranking
from bot.discord_ui.party.forms import Field, answers, ask, text_field
from bot.party import lobby
from bot.party.editing import Role, look
from data.filters import CHOICES, HELP, Filters
from data.parties import Party

FORMS = {
    "Filters": ("genres", "exclude", "format", "max_hours", "max_episodes"),
    "Years and gems": ("from_year", "to_year", "max_members"),
    "Sequels and more": ("sequels", "planned", "seen_by", "ecchi"),
}
_ANY = "any"


def filter_buttons(party: Party) -> list[discord.ui.Button[Any]]:
    return [open_form.button(name, party.id, number) for number, name in enumerate(FORMS)]


@action("party-filters")
async def open_form(interaction: Interaction, party_id: str, number: str) -> None:
    filters = (await look(interaction.client.app, party_id, interaction.user.id, Role.HOST)).party.filters
    title, names = list(FORMS.items())[int(number)]
    await ask(interaction, title, set_filters.custom_id(party_id), [_field(name, filters) for name in names])


def _field(name: str, filters: Filters) -> Field:
    label, value = name.replace("_", " ").capitalize(), getattr(filters, name)
    if name not in CHOICES:
        text = ", ".join(value) if isinstance(value, tuple) else str(value or "").removesuffix(".0")
        return text_field(name, label, HELP[name], value=text, longest=300)
    choices = CHOICES[name] if getattr(Filters(), name) else (_ANY, *CHOICES[name])
    options = [discord.SelectOption(label=choice, default=choice == (value or _ANY)) for choice in choices]
    menu: discord.ui.Select[Any] = discord.ui.Select(custom_id=name, options=options)
    return discord.ui.Label(text=label, description=HELP[name], component=menu)


@action("party-set")
async def set_filters(interaction: Interaction, party_id: str) -> None:
    typed = {name: "" if text == _ANY else text for name, text in answers(interaction).items()}
    async with reranking(interaction, party_id):
        await lobby.set_filters(interaction.client.app, party_id, interaction.user.id, typed)


@action("party-rewatch")
async def allow_rewatchers(interaction: Interaction, party_id: str, seen_by: str) -> None:
    async with reranking(interaction, party_id):
        await lobby.set_filters(interaction.client.app, party_id, interaction.user.id, {"seen_by": seen_by})


ACTIONS = (open_form, set_filters, allow_rewatchers)
