"""`aniparty run`: the bot and its scheduler, from the first check to a clean stop."""

import asyncio
import logging
import os
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import filelock

from bot.app import App, open_app
from bot.connection import stay_connected
from bot.discord_ui.features import build_bot
from bot.jobs.scheduler import run_scheduler
from bot.logins import LoginGuard, TokenRefusedError
from bot.settings import Settings
from bot.watchdog import Watchdog
from data.errors import AniPartyError, InputError

log = logging.getLogger(__name__)

_STOP_SECONDS = 4.5


def serve(settings: Settings) -> None:
    """Returns after SIGTERM or Ctrl+C, and raises when the bot cannot go on."""
    if settings.discord_token is None:
        raise InputError("Set DISCORD_TOKEN to the token from the Bot page of Discord's developer portal.")
    # Each socket call gives up the interpreter's lock, and by default waits 5 ms for the ranking thread.
    sys.setswitchinterval(0.0005)
    with _only_bot_in(settings.data_dir):
        asyncio.run(_until_signalled(settings))
    log.info("Stopped.")


@contextmanager
def _only_bot_in(data_dir: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, so none is ever left behind."""
    try:
        data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        held = filelock.FileLock(data_dir / "bot.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise AniPartyError(
            f"Another bot is already running on {data_dir}; stop it, or set another ANIPARTY_DATA_DIR."
        ) from None
    except OSError as error:
        raise AniPartyError(
            f"The bot cannot write in {data_dir} ({error.strerror}); set ANIPARTY_DATA_DIR or its owner."
        ) from error
    with held:
        yield


async def _until_signalled(settings: Settings) -> None:
    async def open_and_run() -> None:
        async with open_app(settings) as app:
            await run_bot(app)

    running = asyncio.create_task(open_and_run())
    loop = asyncio.get_running_loop()
    # Whatever is still busy by then is safe to abandon: every write is a transaction or a rename.
    deadline = threading.Timer(_STOP_SECONDS, os._exit, [0])
    deadline.daemon = True

    def stop(*_: object) -> None:
        if not deadline.is_alive():
            deadline.start()
            with suppress(RuntimeError):  # the loop has closed already
                loop.call_soon_threadsafe(running.cancel)

    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, stop)
    with suppress(asyncio.CancelledError):
        await running


async def run_bot(app: App) -> None:
    """Until cancelled."""
    assert app.settings.discord_token
    token = app.settings.discord_token.get_secret_value()
    guard = LoginGuard(app.settings.data_dir / "logins.json", app.settings.discord_api_url + token, app.clock)
    if wait := guard.seconds_to_wait():
        log.warning("The last starts ended badly, so the bot waits %.0f s before it logs in.", wait)
        await asyncio.sleep(wait)
    guard.note_start()
    try:
        async with run_scheduler(app) as scheduler, build_bot(app) as bot:
            await stay_connected(bot, token, Watchdog(bot, scheduler.is_alive, guard))
    except TokenRefusedError:
        guard.note_refusal()
        raise
    except asyncio.CancelledError:
        guard.note_settled()
        raise
