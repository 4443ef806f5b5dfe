"""Discord's own polls: posting, ending and counting one, and announcing its winner."""

import asyncio
import logging
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta

import discord

from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.party.board import channel_of, message_in, redraw, turn
from bot.discord_ui.party.winner import announcement
from bot.discord_ui.text import shorten
from bot.party import deciding
from bot.party.editing import look
from data.errors import AniPartyError
from data.parties import Ballot, Party
from data.store.parties import PartyStore
from data.titles import Title

log = logging.getLogger(__name__)

CHECK_SECONDS = 20.0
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


async def watch_polls(bot: Bot) -> None:
    """It asks rather than listens, so that a poll which ends while the bot is down is found all the same."""
    while True:
        await check_polls(bot)
        await asyncio.sleep(CHECK_SECONDS)


async def check_polls(bot: Bot) -> None:
    with _logged():
        for party_id in await PartyStore(bot.app.db).awaiting_polls():
            with _logged():
                if await settle(bot, party_id):
                    await redraw(bot, party_id)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except (AniPartyError, *DISCORD_FAILURES) as error:
        log.warning("A poll will be checked again later (%s).", type(error).__name__)
    except Exception:
        log.exception("A poll could not be checked.")


async def settle(bot: Bot, party_id: str, interaction: Interaction | None = None) -> bool:
    """Take a poll as far as it can go, from wherever it stopped. Returns whether the party changed."""
    async with turn(party_id):
        before = party = (await look(bot.app, party_id)).party
        if party.ballot and party.ballot.countable:
            await _count(bot, party, party.ballot)
            party = (await look(bot.app, party_id)).party
        if party.outcome and not party.outcome.announced:
            await _announce(bot, party, interaction)
            return True
        return party != before


async def _count(bot: Bot, party: Party, ballot: Ballot) -> None:
    try:
        poll = await _final_poll(bot, party, ballot)
    except discord.NotFound:
        await deciding.reopen(bot.app, party.id)
    except discord.Forbidden:
        await deciding.give_up_counting(bot.app, party.id)
    else:
        if poll:
            votes = [await _members_votes(answer, party.members) for answer in poll.answers]
            await deciding.declare(bot.app, party.id, votes)


async def _final_poll(bot: Bot, party: Party, ballot: Ballot) -> discord.Poll | None:
    for pause in (0, *_TALLY_PAUSES):
        await asyncio.sleep(pause)
        poll = (await message_in(bot, party, ballot.message_id).fetch()).poll
        if poll is None or poll.is_finalized():
            return poll
        if ballot.ends_at <= bot.app.clock() and not pause:
            await end_poll(bot, party)
        elif min(ballot.ends_at, poll.expires_at or ballot.ends_at) > bot.app.clock():
            break
    return None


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
