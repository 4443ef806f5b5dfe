"""What a party needs when nobody clicks: its poll counted, and its message brought up to date."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import discord

from bot.discord_ui.client import Bot
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.party.board import redraw
from bot.discord_ui.party.polls import settle
from data.errors import AniPartyError
from data.store.parties import PartyStore

log = logging.getLogger(__name__)

CHECK_SECONDS = 20.0


async def keep_tending(bot: Bot) -> None:
    """It asks rather than listens, so that a poll which ends while the bot is down is found all the same."""
    while True:
        await tend(bot)
        await asyncio.sleep(CHECK_SECONDS)


async def tend(bot: Bot) -> None:
    with _logged():
        for party_id in await PartyStore(bot.app.db).to_tend():
            with _logged():
                await settle(bot, party_id)
            with _logged():
                await _catch_up(bot, party_id)


async def _catch_up(bot: Bot, party_id: str) -> None:
    store = PartyStore(bot.app.db)
    if owed := (await store.load(party_id)).party.redraws_owed:
        with suppress(discord.Forbidden, discord.NotFound):  # then only a click can reach the message
            await redraw(bot, party_id)
        await store.note_redrawn(party_id, owed)


@contextmanager
def _logged() -> Iterator[None]:
    try:
        yield
    except (AniPartyError, *DISCORD_FAILURES) as error:
        log.warning("A party will be checked again later (%s).", type(error).__name__)
    except Exception:
        log.exception("A party could not be checked.")
