"""Ends a bot that is stuck, because Docker restarts a container that exits but not one that is unhealthy."""

import asyncio
import faulthandler
import logging
import sys
import time
from collections import deque
from collections.abc import Callable
from typing import NoReturn

from bot.discord_ui.client import Bot
from bot.heartbeat import beat, stop_beating
from bot.logins import LONGEST_WAIT_SECONDS, LoginGuard
from data.errors import AniPartyError

log = logging.getLogger(__name__)

TICK_SECONDS = 5.0
STUCK_SECONDS = 300.0
MOST_LOGINS_AN_HOUR = 10


class StuckError(AniPartyError):
    """A fresh start is the best hope."""


class Watchdog:
    """discord.py reconnects by itself, so only an outage that lasts counts."""

    def __init__(self, bot: Bot, scheduler_is_alive: Callable[[], bool], guard: LoginGuard) -> None:
        self._data_dir = bot.app.settings.data_dir
        self._scheduler_is_alive = scheduler_is_alive
        self._guard = guard
        self._started_at = time.monotonic()
        self._down_since: float | None = self._started_at
        self._logins: deque[float] = deque(maxlen=MOST_LOGINS_AN_HOUR + 1)
        self._pace_logins = bot.before_identify_hook
        for handler in (self.before_identify_hook, self.on_connect, self.on_resumed, self.on_disconnect):
            setattr(bot, handler.__name__, handler)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Counts attempts, since Discord does too, whether or not a session comes of them."""
        self._logins.append(time.monotonic())
        await self._pace_logins(shard_id, initial=initial)

    async def on_connect(self) -> None:
        log.info("Connected to Discord.")
        await self.on_resumed()

    async def on_resumed(self) -> None:
        self._down_since = None
        beat(self._data_dir)

    async def on_disconnect(self) -> None:
        self._down_since = self._down_since or time.monotonic()

    async def watch(self) -> NoReturn:
        try:
            while True:
                # A thread outside the interpreter, so it ends the process even if the event loop is blocked.
                faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True, file=sys.__stderr__ or 2)
                self._check(time.monotonic())
                await asyncio.sleep(TICK_SECONDS)
        finally:
            faulthandler.cancel_dump_traceback_later()
            stop_beating(self._data_dir)

    def _check(self, now: float) -> None:
        if not self._scheduler_is_alive():
            raise StuckError("The scheduler is stuck, so the bot is stopping; start it again.")
        if len(self._logins) > MOST_LOGINS_AN_HOUR and now - self._logins[0] < 3600:
            raise StuckError(
                "Discord keeps ending the bot's session, so the bot is stopping; start it again."
            )
        if self._down_since is None:
            beat(self._data_dir)
            if now - self._started_at > LONGEST_WAIT_SECONDS:
                self._guard.note_settled()
        elif now - self._down_since > STUCK_SECONDS:
            raise StuckError("Discord's gateway does not answer, so the bot is stopping; check the network.")
