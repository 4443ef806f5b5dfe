"""The winner's screen, and putting it in the server's calendar."""

from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any

import discord

from bot.app import App
from bot.discord_ui.actions import action
from bot.discord_ui.cards import title_card
from bot.discord_ui.client import Interaction
from bot.discord_ui.errors import MarkdownError
from bot.discord_ui.party.access import bot_lacks, is_visitor, missing
from bot.discord_ui.party.board import Scene, changing, draws, turn
from bot.discord_ui.party.forms import answers, ask, text_field
from bot.discord_ui.party.roster import voice_channel
from bot.discord_ui.screens import Screen, tell
from bot.discord_ui.text import ago, escape, shorten
from bot.party import deciding
from bot.party.editing import Role, look
from bot.party.when import LONGEST_WHEN, read_when
from bot.party.zones import read_zone
from bot.wording import counted, facts, listed
from data.parties import Outcome, Party, Stage
from data.results import mention
from data.titles import Title

_LONGEST_SITTING = timedelta(hours=3)
_TOO_MANY_EVENTS = 30038
_NO_PERMISSION = "the bot needs **Create Events** in this server"


class _NoEventError(Exception):
    """Says why, in Markdown."""


async def _title(app: App, outcome: Outcome) -> Title:
    title = (await app.catalog.titles([outcome.anime_id])).get(outcome.anime_id)
    return title if title and not title.is_adult else Title(outcome.anime_id, "A title that cannot be shown")


def _verdict(outcome: Outcome) -> str:
    if outcome.votes is None:
        return "chosen by the host"
    if outcome.votes == 0:
        return "the best predicted pick, since no member voted"
    votes = counted(outcome.votes, "vote")
    return f"the better predicted pick in a tie at {votes}" if outcome.tied else f"with {votes}"


async def announcement(app: App, party: Party, outcome: Outcome) -> Screen:
    title = await _title(app, outcome)
    button = ask_time.button("Schedule", party.id, "aside", style=discord.ButtonStyle.primary)
    return Screen(f"🏆 The winner is **{escape(title.title, 300)}**, {_verdict(outcome)}.", rows=[[button]])


@draws(Stage.DECIDED)
async def draw_winner(app: App, scene: Scene) -> Screen:
    party = scene.evening.party
    outcome = party.outcome
    assert outcome
    title = await _title(app, outcome)
    lines = [f"🏆 **{escape(title.title, 300)}**, {_verdict(outcome)}."]
    lines.append(f"For {listed([mention(member) for member in party.members])}")
    if outcome.starts_at:
        lines.append(_when(outcome.starts_at))
    label = "Reschedule" if outcome.starts_at else "Schedule"
    buttons: list[discord.ui.Button[Any]] = [
        ask_time.button(label, party.id, "", style=discord.ButtonStyle.primary),
        pick_again.button("Pick again", party.id),
    ]
    if outcome.event_id:
        url = f"https://discord.com/events/{party.guild_id}/{outcome.event_id}"
        buttons.append(discord.ui.Button(label="Event", url=url))
    return Screen("\n".join(lines), [title_card(title, 300)], [buttons])


def _when(moment: datetime) -> str:
    return f"📅 <t:{int(moment.timestamp())}:F>, {ago(moment)}"


@action("party-when")
async def ask_time(interaction: Interaction, party_id: str, aside: str) -> None:
    evening = await look(interaction.client.app, party_id, interaction.user.id, Role.MEMBER, Stage.DECIDED)
    examples = "fri 8pm, tomorrow 20:30, 15 March 7pm, in 2 hours"
    places = "A big city such as Berlin or New York, or an offset such as UTC+2"
    fields = [
        text_field("when", "When", examples, longest=LONGEST_WHEN, required=True),
        text_field("zone", "Time zone", places, value=evening.party.zone or evening.club.zone, required=True),
    ]
    await ask(interaction, "Schedule the party", schedule.custom_id(party_id, aside), fields)


@action("party-schedule")
async def schedule(interaction: Interaction, party_id: str, aside: str) -> None:
    app, typed = interaction.client.app, answers(interaction)
    zone = read_zone(typed["zone"])
    starts_at = read_when(typed["when"], zone, app.clock())
    note = ""
    async with changing(interaction, party_id, aside=bool(aside)), turn(party_id):
        party = (await look(app, party_id, interaction.user.id, Role.MEMBER, Stage.DECIDED)).party
        outcome = party.outcome
        assert outcome
        try:
            event_id, note = await _put_event(interaction, party, await _title(app, outcome), starts_at)
        except _NoEventError as reason:
            if outcome.event_id:
                raise MarkdownError(f"The event cannot be moved, because {reason}.") from None
            event_id, note = None, f"There is no server event for it, because {reason}."
        await deciding.set_time(app, party_id, starts_at, str(zone), event_id)
    read_as = f"{starts_at:%A} {starts_at.day} {starts_at:%B, %H:%M} in {escape(str(starts_at.tzinfo))}"
    await tell(interaction, f"The party is set for {read_as}.\n{_when(starts_at)}\n{note}".strip())


def _guild(interaction: Interaction) -> discord.Guild:
    """The server, if both the bot and the person may make events in it."""
    if interaction.guild is None:
        raise _NoEventError("only servers have events")
    if is_visitor(interaction):
        raise _NoEventError("the bot has not been added to this server")
    if bot_lacks(interaction, "create_events"):
        raise _NoEventError(_NO_PERMISSION)
    if lacking := missing(interaction.permissions, "create_events"):
        raise _NoEventError(f"you need {lacking}; a member who has it can press Reschedule")
    return interaction.guild


async def _put_event(
    interaction: Interaction, party: Party, title: Title, start: datetime
) -> tuple[int, str]:
    """Move the party's event or make one. Returns its id, and anything that the person should know."""
    assert party.outcome
    guild = _guild(interaction)
    end = start + min(timedelta(hours=title.hours or 2), _LONGEST_SITTING)
    try:
        if party.outcome.event_id:
            with suppress(discord.NotFound):
                event = await guild.fetch_scheduled_event(party.outcome.event_id, with_counts=False)
                if event.status is discord.EventStatus.scheduled:
                    await event.edit(start_time=start, end_time=end)
                    return event.id, ""
        place, note = _place(interaction, guild, party)
        event = await guild.create_scheduled_event(
            name=shorten(f"Watch party: {title.title}", 100),
            description=f"{facts(title)}\n{title.url}",
            start_time=start,
            end_time=end,
            privacy_level=discord.PrivacyLevel.guild_only,
            **place,
        )
    except discord.Forbidden:
        raise _NoEventError(_NO_PERMISSION) from None
    except discord.HTTPException as error:
        if error.code == _TOO_MANY_EVENTS:
            raise _NoEventError("the server has as many events as Discord allows") from None
        raise
    return event.id, note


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


@action("party-again")
async def pick_again(interaction: Interaction, party_id: str) -> None:
    """The winner no longer counts as watched, and its event is called off."""
    bot = interaction.client
    async with changing(interaction, party_id), turn(party_id):
        party = (await look(bot.app, party_id, interaction.user.id, Role.HOST, Stage.DECIDED)).party
        if party.guild_id and party.outcome and party.outcome.event_id:
            with suppress(discord.NotFound, discord.Forbidden):
                await bot.http.delete_scheduled_event(party.guild_id, party.outcome.event_id)
        await deciding.reopen(bot.app, party_id)


ACTIONS = (ask_time, schedule, pick_again)
