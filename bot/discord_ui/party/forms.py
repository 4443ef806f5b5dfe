"""Pop-up forms, which are routed by custom_id like buttons and so outlive a restart."""

from collections.abc import Iterable, Mapping
from typing import Any

import discord

from bot.discord_ui.cards import title_label
from bot.discord_ui.client import Interaction
from data.titles import Title

Field = discord.ui.Label[Any]


async def ask(interaction: Interaction, title: str, custom_id: str, fields: Iterable[Field]) -> None:
    form = discord.ui.Modal(title=title, custom_id=custom_id)
    for field in fields:
        form.add_item(field)
    form.stop()  # or discord.py would keep it in memory until it is sent, which may be never
    await interaction.response.send_modal(form)


def text_field(
    key: str, label: str, hint: str, *, value: str | None = None, longest: int = 100, required: bool = False
) -> Field:
    box: discord.ui.TextInput[Any] = discord.ui.TextInput(
        custom_id=key, default=value or None, max_length=max(longest, len(value or "")), required=required
    )
    return discord.ui.Label(text=label, description=hint, component=box)


def title_menu(
    custom_id: str, titles: Iterable[Title], placeholder: str, *, several: bool
) -> discord.ui.Select[Any]:
    options = [discord.SelectOption(label=title_label(title), value=str(title.anime_id)) for title in titles]
    return discord.ui.Select(
        custom_id=custom_id,
        placeholder=placeholder,
        options=options,
        max_values=len(options) if several else 1,
    )


async def ask_titles(
    interaction: Interaction,
    heading: str,
    custom_id: str,
    label: str,
    titles: Iterable[Title],
    *,
    several: bool,
) -> None:
    menu = title_menu("titles", titles, "Choose titles" if several else "Choose a title", several=several)
    await ask(interaction, heading, custom_id, [discord.ui.Label(text=label, component=menu)])


def titles_answered(interaction: Interaction) -> list[int]:
    return [int(value) for value in answers(interaction)["titles"].split(",")]


def answers(interaction: Interaction) -> dict[str, str]:
    """By key. The values picked in a menu are joined by commas."""
    data: Mapping[str, Any] = interaction.data or {}
    inputs = (part.get("component") or part["components"][0] for part in data["components"])
    return {
        each["custom_id"]: (each.get("value") or ",".join(each.get("values") or ())).strip()
        for each in inputs
    }
