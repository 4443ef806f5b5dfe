"""The winner's screen, where a time is set."""

from datetime import datetime
from typing import Any

import discord

from bot.app import App
from bot.discord_ui.actions import action
from bot.discord_ui.cards import title_card
from bot.discord_ui.client import Interaction
from bot.discord_ui.errors import MarkdownError
from bot.discord_ui.party.board import changing, draws, turn
from bot.discord_ui.party.events import NO_PERMISSION, NoEventError, delete_event, put_event
from bot.discord_ui.party.forms import answers, ask, text_field
from bot.discord_ui.screens import Screen, tell
from bot.discord_ui.text import ago, escape, shorten
from bot.party import deciding
from bot.party.editing import Role, look
from bot.party.ranking import Scene
from bot.party.titles import winner_of
from bot.party.when import LONGEST_WHEN, read_when
from bot.party.zones import read_zone
from bot.wording import counted, listed
from data.parties import Outcome, Party, Stage
from data.results import mention


def _verdict(outcome: Outcome) -> str:
    if outcome.votes is None:
        return "chosen by the host"
    if outcome.votes == 0:
        return "the best predicted pick, since no member voted"
    votes = counted(outcome.votes, "vote")
    return f"the better predicted pick in a tie at {votes}" if outcome.tied else f"with {votes}"


async def announcement(app: App, party: Party, outcome: Outcome) -> Screen:
    title = await winner_of(app, outcome)
    button = ask_time.button("Schedule", party.id, "aside", style=discord.ButtonStyle.primary)
    return Screen(f"🏆 The winner is **{escape(title.title, 300)}**, {_verdict(outcome)}.", rows=[[button]])


@draws(Stage.DECIDED)
async def draw_winner(app: App, scene: Scene) -> Screen:
    party = scene.evening.party
    outcome = party.outcome
    assert outcome
    title = await winner_of(app, outcome)
    lines = [f"🏆 **{escape(title.title, 300)}**, {_verdict(outcome)}."]
    lines.append(f"For {listed([mention(member) for member in party.members])}")
    lines.append(_when(outcome.starts_at) if outcome.starts_at else "Press **Schedule** to set the time.")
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
    assert evening.party.outcome
    title = await winner_of(interaction.client.app, evening.party.outcome)
    await ask(
        interaction, shorten(f"Schedule {title.title}", 45), schedule.custom_id(party_id, aside), fields
    )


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
        if outcome.starts_at is None:  # first, so that the event can be found by it should the bot stop
            await deciding.set_time(app, party_id, starts_at, str(zone), None)
        try:
            event_id, note = await put_event(interaction, party, await winner_of(app, outcome), starts_at)
        except NoEventError as reason:
            if outcome.event_id:
                raise MarkdownError(f"The event cannot be moved, because {reason}.") from None
            event_id, note = None, f"There is no server event for it, because {reason}."
        await deciding.set_time(app, party_id, starts_at, str(zone), event_id)
    read_as = f"{starts_at:%A} {starts_at.day} {starts_at:%B, %H:%M} in {escape(str(starts_at.tzinfo))}"
    await tell(interaction, f"The party is set for {read_as}.\n{_when(starts_at)}\n{note}".strip())


@action("party-again")
async def pick_again(interaction: Interaction, party_id: str) -> None:
    """Until its time has come, the winner stops counting as watched, and its event is called off."""
    bot, host = interaction.client, interaction.user.id
    async with changing(interaction, party_id), turn(party_id):
        party = (await look(bot.app, party_id, host, Role.HOST, Stage.DECIDED)).party
        assert party.outcome
        is_tidy = deciding.has_begun(bot.app, party.outcome) or await delete_event(bot, party)
        await deciding.reopen(bot.app, party_id, host, Stage.DECIDED)
    if not is_tidy:
        await tell(interaction, f"The old event is still there, because {NO_PERMISSION}; delete it by hand.")


ACTIONS = (ask_time, schedule, pick_again)
