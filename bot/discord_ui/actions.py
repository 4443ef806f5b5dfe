"""Buttons, menus and forms whose whole state is their custom_id, so that they outlive a restart."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import discord

Handler = Callable[..., Awaitable[None]]


@dataclass(frozen=True, slots=True)
class Action:
    """The handler gets the interaction, then the arguments of `custom_id` as strings."""

    name: str
    handler: Handler

    def custom_id(self, *arguments: object) -> str:
        return ":".join([self.name, *map(str, arguments)])

    def button(
        self,
        label: str,
        *arguments: object,
        style: discord.ButtonStyle = discord.ButtonStyle.secondary,
        disabled: bool = False,
    ) -> discord.ui.Button[Any]:
        return discord.ui.Button(
            label=label, custom_id=self.custom_id(*arguments), style=style, disabled=disabled
        )


def action(name: str) -> Callable[[Handler], Action]:
    """Posted messages hold the name, so it must never change."""
    return lambda handler: Action(name, handler)


def clicked(interaction: discord.Interaction) -> tuple[str, list[str]]:
    """The action's name and its arguments."""
    name, *arguments = _data(interaction)["custom_id"].split(":")
    return name, arguments


def chosen(interaction: discord.Interaction) -> list[str]:
    """The values picked in a menu."""
    return list(_data(interaction)["values"])


def _data(interaction: discord.Interaction) -> dict[str, Any]:
    return dict(interaction.data or {})
