"""The party's event in the server's calendar."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import discord

from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.party.access import bot_lacks, is_visitor, member_lacks, missing
from bot.discord_ui.party.roster import voice_channel
from bot.discord_ui.text import shorten
from bot.wording import facts
from data.parties import Outcome, Party
from data.titles import Title

NO_PERMISSION = "the bot needs **Create Events** in this server"

_LONGEST_SITTING = timedelta(hours=3)
_TOO_MANY_EVENTS = 30038


class NoEventError(Exception):
    """Says why, in Markdown."""


def _guild(interaction: Interaction) -> discord.Guild:
    """The server, if both the bot and the person may make events in it."""
    if interaction.guild is None:
        raise NoEventError("only servers have events")
    if is_visitor(interaction):
        raise NoEventError("the bot has not been added to this server")
    if bot_lacks(interaction, "create_events"):
        raise NoEventError(NO_PERMISSION)
    if lacking := member_lacks(interaction, "create_events"):
        raise NoEventError(f"you need {lacking}; a member who has it can press Reschedule")
    return interaction.guild


async def put_event(interaction: Interaction, party: Party, title: Title, start: datetime) -> tuple[int, str]:
    """Move the party's event or make one. Returns its id, and anything that the person should know."""
    assert party.outcome
    guild = _guild(interaction)
    name = shorten(f"Watch party: {title.title}", 100)
    end = start + min(timedelta(hours=title.hours or 2), _LONGEST_SITTING)
    try:
        event = await _own_event(guild, party.outcome, name)
        if event and event.status is discord.EventStatus.scheduled:
            await event.edit(start_time=start, end_time=end)
            return event.id, ""
        place, note = _place(interaction, guild, party)
        event = await guild.create_scheduled_event(
            name=name,
            description=f"{facts(title)}\n{title.url}",
            start_time=start,
            end_time=end,
            privacy_level=discord.PrivacyLevel.guild_only,
            **place,
        )
    except discord.Forbidden:
        raise NoEventError(NO_PERMISSION) from None
    except discord.HTTPException as error:
        if error.code == _TOO_MANY_EVENTS:
            raise NoEventError("the server has as many events as Discord allows") from None
        raise
    return event.id, note


async def _own_event(guild: discord.Guild, outcome: Outcome, name: str) -> discord.ScheduledEvent | None:
    with suppress(discord.NotFound):
        if outcome.event_id:
            return await guild.fetch_scheduled_event(outcome.event_id, with_counts=False)
        if outcome.starts_at:  # the bot may have stopped between making the event and noting its id
            events = await guild.fetch_scheduled_events(with_counts=False)
            return discord.utils.get(events, name=name, start_time=outcome.starts_at)
    return None


def _place(interaction: Interaction, guild: discord.Guild, party: Party) -> tuple[dict[str, Any], str]:
    """The party's voice channel or the person's, and failing those the channel that the party is in."""
    voice = guild.get_channel(party.voice_channel_id or 0) or voice_channel(interaction)
    note = ""
    if isinstance(voice, discord.VoiceChannel):
        lacking = missing(voice.permissions_for(guild.me), "view_channel", "connect", "create_events")
        if not lacking:
            return {"entity_type": discord.EntityType.voice, "channel": voice}, ""
        note = f"The bot needs {lacking} in {voice.mention} to hold the event there."
    location = shorten(f"#{getattr(interaction.channel, 'name', None) or 'watch-party'}", 100)
    return {"entity_type": discord.EntityType.external, "location": location}, note


async def delete_event(bot: Bot, party: Party) -> bool:
    """Returns False if the bot may not."""
    if party.guild_id and party.outcome and party.outcome.event_id:
        try:
            await bot.http.delete_scheduled_event(party.guild_id, party.outcome.event_id)
        except (discord.NotFound, discord.Forbidden) as error:
            return isinstance(error, discord.NotFound)
    return True
