"""The party's message, kept showing the party's latest state however many people click at once.

A click changes the database first, in its own transaction. Drawing then takes turns, and reads the state
only when its turn has come, so the last edit to reach Discord is always the newest.
"""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext
from dataclasses import dataclass, field
from weakref import WeakValueDictionary

import discord

from bot.app import App
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.screens import Screen, defer, deferring, show
from bot.party.editing import MovedOnError, editing, look
from bot.party.ranking import Scene, current
from data.parties import Party, Stage

log = logging.getLogger(__name__)

SLOW_SECONDS = 3.0  # after this long, the message says that lists are being fetched


Drawer = Callable[[App, Scene], Awaitable[Screen]]


@dataclass
class _Queue:
    turn: asyncio.Lock = field(default_factory=asyncio.Lock)
    asked: int = 0
    drawn: int = 0


_drawers: dict[Stage, Drawer] = {}
_queues: WeakValueDictionary[str, _Queue] = WeakValueDictionary()


def draws(stage: Stage) -> Callable[[Drawer], Drawer]:
    """Screens hold the controls whose handlers redraw, so they sign up here instead of being imported."""
    return lambda drawer: _drawers.setdefault(stage, drawer)


@asynccontextmanager
async def turn(party_id: str) -> AsyncIterator[None]:
    """For work with Discord that must not overlap with drawing or with itself. Do not redraw inside it."""
    queue = _queues.setdefault(party_id, _Queue())
    async with queue.turn:
        yield


@asynccontextmanager
async def changing(
    interaction: Interaction, party_id: str, *, aside: bool = False, follows_up: bool = False
) -> AsyncIterator[None]:
    """Acknowledge a click, let the block change the party, and redraw.

    `aside` says that the click was on some other message than the party's own. `follows_up` says that the
    block posts a message, for which the acknowledgement must have arrived.
    """
    moved_on = None
    if follows_up:
        await defer(interaction)
    try:
        async with nullcontext() if follows_up else deferring(interaction):
            yield
    except MovedOnError as error:
        moved_on = error  # the message that they clicked on is out of date
    try:
        await redraw(interaction.client, party_id, None if aside else interaction)
    except DISCORD_FAILURES as error:
        if not aside:
            raise
        log.info("A party's message will be redrawn at its next click (%s).", type(error).__name__)
    if moved_on:
        raise moved_on


def reranking(interaction: Interaction, party_id: str) -> AbstractAsyncContextManager[None]:
    """As `changing`, for a change that counts against the person's limit of new rankings."""
    interaction.client.rerank_limit.spend(interaction.user.id)
    return changing(interaction, party_id)


async def redraw(bot: Bot, party_id: str, interaction: Interaction | None = None) -> None:
    """Through the interaction, which works anywhere, or else through the channel if the bot is in it."""
    queue = _queues.setdefault(party_id, _Queue())
    queue.asked += 1
    ticket = queue.asked
    async with queue.turn:
        if queue.drawn >= ticket:
            return
        covered = queue.asked
        loading = asyncio.create_task(current(bot.app, party_id))
        try:
            if not (await asyncio.wait([loading], timeout=SLOW_SECONDS))[0]:
                await _put(bot, Scene(await look(bot.app, party_id)), interaction)
            if await _put(bot, await loading, interaction):
                queue.drawn = covered
        finally:
            loading.cancel()


async def _put(bot: Bot, scene: Scene, interaction: Interaction | None) -> bool:
    """Returns whether there was a message to put it on."""
    party = scene.evening.party
    screen = await _drawers[party.stage](bot.app, scene)
    if interaction:
        await show(interaction, screen)
        if interaction.message:
            await note_message(bot.app, party, interaction.message.id)
    elif party.message_id:
        await message_in(bot, party, party.message_id).edit(**screen.as_edit())
    return bool(interaction or party.message_id)


async def note_message(app: App, party: Party, message_id: int) -> None:
    if message_id != party.message_id:
        async with editing(app, party.id) as evening:
            evening.party.message_id = message_id


def message_in(bot: Bot, party: Party, message_id: int) -> discord.PartialMessage:
    return channel_of(bot, party).get_partial_message(message_id)


def channel_of(bot: Bot, party: Party) -> discord.PartialMessageable:
    return bot.get_partial_messageable(party.channel_id, guild_id=party.guild_id)
