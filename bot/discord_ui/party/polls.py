"""Discord's own polls: posting, ending and counting one, and announcing its winner."""

import asyncio
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import timedelta

import discord

from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.party.board import channel_of, message_in, turn
from bot.discord_ui.party.winner import announcement
from bot.discord_ui.screens import UNKNOWN_MESSAGE
from bot.discord_ui.text import shorten
from bot.party import deciding
from bot.party.editing import look
from data.parties import Ballot, Party
from data.titles import Title

_TALLY_PAUSES = (0.2, 0.5, 1.0, 2.0)  # Discord takes a moment to count a poll that has just closed
_LONGEST_ANSWER = 55


def build_poll(titles: Sequence[Title], hours: int) -> discord.Poll:
    answers = [shorten(title.title, _LONGEST_ANSWER) for title in titles]
    if len(set(answers)) < len(answers):
        answers = [shorten(f"{n}. {title.title}", _LONGEST_ANSWER) for n, title in enumerate(titles, 1)]
    poll = discord.Poll("What shall we watch? Tick all you'd enjoy.", timedelta(hours=hours), multiple=True)
    for answer in answers:
        poll.add_answer(text=answer)
    return poll


async def end_poll(bot: Bot, party: Party) -> None:
    """It may have ended or been deleted already, or be out of the bot's reach."""
    try:
        if party.ballot:
            await message_in(bot, party, party.ballot.message_id).end_poll()
    except discord.HTTPException as error:
        if error.status not in (400, 403, 404):
            raise


async def settle(bot: Bot, party_id: str, interaction: Interaction | None = None) -> None:
    """Take a poll as far as it can go, from wherever it stopped."""
    async with turn(party_id):
        party = (await look(bot.app, party_id)).party
        if party.ballot and party.ballot.countable:
            await _count(bot, party, party.ballot)
            party = (await look(bot.app, party_id)).party
        if party.outcome and not party.outcome.announced:
            await _announce(bot, party, interaction)


async def _count(bot: Bot, party: Party, ballot: Ballot) -> None:
    try:
        poll = await _latest_poll(bot, party, ballot)
        if poll is None:
            await deciding.give_up_counting(bot.app, party.id)
        elif poll.is_finalized():
            votes = [await _members_votes(answer, party.members) for answer in poll.answers]
            await deciding.declare(bot.app, party.id, votes)
    except (discord.NotFound, discord.Forbidden) as error:
        # Any other refusal leaves the poll standing, with people's votes in it.
        is_deleted = error.code == UNKNOWN_MESSAGE
        await (deciding.drop_ballot if is_deleted else deciding.give_up_counting)(bot.app, party.id)


async def _latest_poll(bot: Bot, party: Party, ballot: Ballot) -> discord.Poll | None:
    """One that is due is ended, and its count waited for a little."""
    for pause in (0, *_TALLY_PAUSES):
        await asyncio.sleep(pause)
        poll = (await message_in(bot, party, ballot.message_id).fetch()).poll
        if poll is None or poll.is_finalized():
            break
        if ballot.ends_at <= bot.app.clock() and not pause:
            await end_poll(bot, party)
        elif min(ballot.ends_at, poll.expires_at or ballot.ends_at) > bot.app.clock():
            break
    return poll


async def _members_votes(answer: discord.PollAnswer, members: Collection[int]) -> int:
    """Discord lets anyone in the channel vote, so the outsiders are taken off its count."""
    outsiders = 0
    if answer.vote_count:
        with suppress(discord.NotFound):
            outsiders = len([voter async for voter in answer.voters() if voter.id not in members])
    return answer.vote_count - outsiders


async def _announce(bot: Bot, party: Party, interaction: Interaction | None) -> None:
    assert party.outcome
    message = (await announcement(bot.app, party, party.outcome)).as_new()
    if interaction:
        await interaction.followup.send(**message)
    else:
        # Without Send Messages, the party's own message still shows the winner.
        with suppress(discord.Forbidden, discord.NotFound):
            # Discord drops a repeated nonce, should the bot stop between posting and noting that it has.
            await channel_of(bot, party).send(**message, nonce=f"{party.id}{party.outcome.anime_id}"[:25])
    await deciding.note_announced(bot.app, party.id)
