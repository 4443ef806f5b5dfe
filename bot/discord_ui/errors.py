"""The one place where a failure becomes a reply, for commands, buttons, menus and forms alike."""

import logging

import aiohttp
import discord
from discord import app_commands

from bot.discord_ui.screens import tell
from bot.discord_ui.text import escape
from data.errors import AniPartyError, InputError

log = logging.getLogger(__name__)

_EXPIRED = {10015, 10062, 50027}
_AUTOMOD = 200000
DISCORD_FAILURES = (discord.HTTPException, aiohttp.ClientError, TimeoutError, ConnectionError)


class MarkdownError(InputError):
    """Its sentence holds mentions or other Markdown of ours, so the raiser has done the escaping."""


def explain(error: AniPartyError, limit: int = 1900) -> str:
    return str(error) if isinstance(error, MarkdownError) else escape(str(error), limit)


async def report(interaction: discord.Interaction, error: BaseException) -> None:
    """Never raises."""
    if isinstance(error, app_commands.CommandInvokeError):
        error = error.original
    if isinstance(error, discord.HTTPException) and error.code in _EXPIRED:
        log.warning("Discord no longer takes an answer to an interaction (code %s).", error.code)
        return
    try:
        await tell(interaction, _sentence(error))
    except DISCORD_FAILURES as failure:
        log.warning("Could not tell someone that their command failed: %s", _summary(failure))


def _sentence(error: BaseException) -> str:
    if isinstance(error, AniPartyError):
        if not isinstance(error, InputError):
            log.warning("%s", error)
        return explain(error)
    if isinstance(error, app_commands.CommandNotFound | app_commands.CommandSignatureMismatch):
        return "That command has changed; reload Discord and type it again."
    if isinstance(error, discord.HTTPException) and error.code == _AUTOMOD:
        return "This server's AutoMod blocked the answer; try other filters, or ask a moderator."
    if isinstance(error, DISCORD_FAILURES):
        log.warning("Discord did not take an answer: %s", _summary(error))
        return "Discord did not take the answer; try again in a moment."
    log.error("An interaction failed.", exc_info=error)
    return "Something went wrong in the bot; try again, and tell its admin if it keeps happening."


def _summary(error: BaseException) -> str:
    # aiohttp's messages can hold the address, and an interaction's address holds its token.
    return str(error) if isinstance(error, discord.HTTPException) else type(error).__name__
