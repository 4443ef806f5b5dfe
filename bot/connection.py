"""The bot's time on Discord, from logging in to its last answers."""

import asyncio
import gc
import logging
from collections.abc import Awaitable
from contextlib import suppress

import discord

from bot.discord_ui.client import Bot
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.sync import sync_commands
from bot.logins import TokenRefusedError
from bot.watchdog import Watchdog
from data.errors import AniPartyError

log = logging.getLogger(__name__)

_FINISH_SECONDS = 2.0
_LAST_WORDS_SECONDS = 1.0
_AUTHENTICATION_FAILED = 4004


async def stay_connected(bot: Bot, token: str, watchdog: Watchdog) -> None:
    tasks = [asyncio.create_task(watchdog.watch()), asyncio.create_task(_connect(bot, token))]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_SECONDS + _LAST_WORDS_SECONDS):
                await bot.finish_answers(_FINISH_SECONDS)
        await _cancel(tasks)


async def _connect(bot: Bot, token: str) -> None:
    background: list[asyncio.Task[None]] = []
    try:
        await bot.login(token)
        background += [asyncio.create_task(_logging_errors(sync_commands(bot)))]
        await asyncio.wait(background, timeout=1)  # as a rule, the commands are there before the bot shows up
        background += [asyncio.create_task(_logging_errors(work())) for work in bot.background]
        gc.freeze()  # full collections would otherwise walk every imported module, and stall the loop
        await bot.connect()
    except discord.LoginFailure:
        raise TokenRefusedError from None
    except discord.ConnectionClosed as error:
        if error.code == _AUTHENTICATION_FAILED:
            raise TokenRefusedError from None
        raise AniPartyError(
            f"Discord closed the connection with code {error.code}; start the bot again."
        ) from None
    except (*DISCORD_FAILURES, AttributeError) as error:
        # When its very first connection fails, discord.py trips over the socket that it does not have.
        if isinstance(error, AttributeError) and not (bot.user and bot.ws is None):
            raise
        raise AniPartyError(
            "Discord cannot be reached; check the network, and start the bot again."
        ) from error
    finally:
        await _cancel(background)


async def _logging_errors(work: Awaitable[None]) -> None:
    try:
        await work
    except Exception:
        log.exception("Background work has stopped.")


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
