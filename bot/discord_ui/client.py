"""The Discord client: it hands each interaction to its handler, and reports what fails."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

import discord
import yarl
from discord import app_commands

from bot.app import App
from bot.discord_ui.actions import Action, clicked
from bot.discord_ui.errors import report
from bot.discord_ui.rate_limit import PerMinute
from bot.discord_ui.screens import tell
from data.limits import FETCHING_COMMANDS_PER_MINUTE

RERANKS_PER_MINUTE = 30

_ADMITTED_AT_ONCE = 4
_LAST_WORDS = "The bot is restarting; try again in a moment."


class Bot(discord.Client):
    """It keeps no message, view or member, so its memory does not grow with use."""

    def __init__(self, app: App) -> None:
        # discord.py has no option for its addresses.
        discord.http.Route.BASE = app.settings.discord_api_url
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(app.settings.discord_gateway_url)
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        super().__init__(
            intents=discord.Intents(guilds=True, voice_states=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
        )
        self.app = app
        self.tree = _Tree(
            self,
            allowed_contexts=app_commands.AppCommandContext(
                guild=True, dm_channel=True, private_channel=True
            ),
            allowed_installs=app_commands.AppInstallationType(guild=True, user=True),
        )
        self.fetch_limit = PerMinute(FETCHING_COMMANDS_PER_MINUTE, "commands that fetch lists", app.clock)
        self.rerank_limit = PerMinute(RERANKS_PER_MINUTE, "new rankings", app.clock)
        self.background: list[Callable[[], Coroutine[Any, Any, None]]] = []  # run from login until the stop
        self._actions: dict[str, Action] = {}
        self._answering: dict[asyncio.Task[Any], discord.Interaction] = {}
        self._door = asyncio.Semaphore(_ADMITTED_AT_ONCE)

    def add_actions(self, *actions: Action) -> None:
        for action in actions:
            if self._actions.setdefault(action.name, action) is not action:
                raise ValueError(f"two actions are named {action.name}")

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type not in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            return
        await self.admit(interaction)
        name, arguments = clicked(interaction)
        try:
            if name in self._actions:
                await self._actions[name].handler(interaction, *arguments)
            else:
                await tell(interaction, "That control no longer works; run the command again.")
        except Exception as error:
            await report(interaction, error)

    async def admit(self, interaction: discord.Interaction) -> None:
        """Note that the current task is answering it, and let a crowd in a few at a time.

        Handlers that start together take each later step together, in one long turn of the event loop.
        """
        if task := asyncio.current_task():
            self._answering[task] = interaction
            task.add_done_callback(self._answering.pop)
        async with self._door:
            await asyncio.sleep(0)

    async def finish_answers(self, seconds: float) -> None:
        """Before stopping: whoever cannot be answered in that time is told why."""
        if self._answering:
            await asyncio.wait(self._answering, timeout=seconds)
        unanswered = list(self._answering.items())
        for task, _ in unanswered:
            task.cancel()
        await asyncio.gather(*(task for task, _ in unanswered), return_exceptions=True)
        await asyncio.gather(*(tell(each, _LAST_WORDS) for _, each in unanswered), return_exceptions=True)


Interaction = discord.Interaction[Bot]


class _Tree(app_commands.CommandTree[Bot]):
    async def interaction_check(self, interaction: Interaction, /) -> bool:
        if interaction.type is discord.InteractionType.application_command:
            await self.client.admit(interaction)
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        await report(interaction, error)
