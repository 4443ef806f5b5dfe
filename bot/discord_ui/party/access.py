"""What the bot may do where a party is."""

from collections.abc import Sequence

import discord

from bot.discord_ui.client import Interaction
from bot.wording import listed

_RENAMED = {"send_polls": "Send Polls (Create Polls)", "send_messages_in_threads": "Send Messages in Threads"}


def is_visitor(interaction: Interaction) -> bool:
    """Here only as someone's own app: it can answer clicks, but not read, post later or make events."""
    if interaction.guild_id is None:
        return interaction.context.private_channel
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def missing(permissions: discord.Permissions, *needed: str) -> str:
    """Those that are lacking, as Discord's settings name them; empty if none is."""
    lacking = [name for name in needed if not (permissions.administrator or getattr(permissions, name))]
    return listed([f"**{_RENAMED.get(name) or name.replace('_', ' ').title()}**" for name in lacking])


def bot_lacks(interaction: Interaction, *needed: str) -> str:
    return _known_to_lack(interaction, interaction.app_permissions, needed)


def member_lacks(interaction: Interaction, *needed: str) -> str:
    return _known_to_lack(interaction, interaction.permissions, needed)


def _known_to_lack(interaction: Interaction, permissions: discord.Permissions, needed: Sequence[str]) -> str:
    """Only servers have permissions. Where the interaction states none at all, trying will tell."""
    return missing(permissions, *needed) if interaction.guild_id and permissions.value else ""
