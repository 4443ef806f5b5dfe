"""Answering an interaction in time, whatever state it is in."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any

import discord

UNKNOWN_MESSAGE = 10008
_ANSWERED_TWICE = 40060

Row = Sequence[discord.ui.Item[Any]]


@dataclass(frozen=True, slots=True)
class Screen:
    """A whole message. Whatever it leaves out is taken off the message that it replaces."""

    content: str = ""
    embeds: Sequence[discord.Embed] = ()
    rows: Sequence[Row] = ()
    files: Sequence[discord.File] = ()

    def view(self) -> discord.ui.View:
        view = discord.ui.View(timeout=None)
        for number, row in enumerate(filter(None, self.rows)):
            for item in row:
                item.row = number
                view.add_item(item)
        # discord.py keeps every live view for ever. Clicks are routed by custom_id, so none needs to live.
        view.stop()
        return view

    def as_new(self) -> dict[str, Any]:
        """Arguments for any of discord.py's `send` methods."""
        parts = {"content": self.content or None, "embeds": self.embeds, "view": self.view()}
        return parts | ({"files": self.files} if self.files else {})

    def as_edit(self) -> dict[str, Any]:
        """Arguments for any of discord.py's `edit` methods."""
        parts = {"content": self.content, "embeds": self.embeds, "view": self.view()}
        return parts | ({"attachments": self.files} if self.files else {})


async def defer(interaction: discord.Interaction, *, private: bool = False) -> None:
    """A command, or anything private, shows "thinking". A click otherwise leaves its message as it is."""
    thinking = private or interaction.message is None
    try:
        await interaction.response.defer(ephemeral=private, thinking=thinking)
    except discord.HTTPException as error:
        # discord.py repeats a request that got a 5xx, though the first one may have taken effect.
        if error.code != _ANSWERED_TWICE:
            raise
    interaction.extras.update(deferred=True, thinking=thinking, private=private)


@asynccontextmanager
async def deferring(interaction: discord.Interaction, *, private: bool = False) -> AsyncIterator[None]:
    """Defer while the block runs, so that fetching does not wait for Discord. Do not answer inside it."""
    deferral = asyncio.create_task(defer(interaction, private=private))
    try:
        await asyncio.sleep(0)  # Discord's deadline is the nearest, so its request starts first
        yield
    finally:
        await deferral


def _is_answered(interaction: discord.Interaction) -> bool:
    return interaction.response.is_done() or "deferred" in interaction.extras


async def show(interaction: discord.Interaction, screen: Screen, *, private: bool = False) -> None:
    """Reply to a command, rewrite the clicked message, or fill the deferral, which has settled `private`."""
    if _is_answered(interaction):
        await _edit(interaction, screen, private=private)
    elif interaction.message is None or private:
        await interaction.response.send_message(**screen.as_new(), ephemeral=private)
    else:
        await interaction.response.edit_message(**screen.as_edit())


async def tell(interaction: discord.Interaction, screen: Screen | str) -> None:
    """Say something to this person alone, or in place of "thinking". The clicked message is left alone."""
    screen = Screen(screen) if isinstance(screen, str) else screen
    if interaction.extras.get("thinking"):
        await _edit(interaction, screen)
    elif _is_answered(interaction):
        await interaction.followup.send(**screen.as_new(), ephemeral=True)
    else:
        await interaction.response.send_message(**screen.as_new(), ephemeral=True)


async def _edit(interaction: discord.Interaction, screen: Screen, *, private: bool = False) -> None:
    try:
        await interaction.edit_original_response(**screen.as_edit())
    except discord.NotFound as error:
        if error.code != UNKNOWN_MESSAGE:
            raise
        # Somebody deleted the message while we worked, and the answer is still wanted.
        for file in screen.files:
            file.reset()
        was_private = interaction.message is not None and interaction.message.flags.ephemeral
        private = private or was_private or interaction.extras.get("private", False)
        await interaction.followup.send(**screen.as_new(), ephemeral=private)
    interaction.extras["thinking"] = False
