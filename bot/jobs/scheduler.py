"""A short tick that starts whatever is due. Due times live in SQLite, not in APScheduler."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from apscheduler.schedulers.asyncio import AsyncIOScheduler

from bot.app import App
from bot.jobs.runner import JobRunner
from bot.jobs.schedule import DETAILS, REFRESH, enabled_jobs
from data.errors import AniPartyError

log = logging.getLogger(__name__)

TICK_SECONDS = 5.0
STUCK_SECONDS = 300.0
_PAUSE_AFTER_ERROR_SECONDS = 60.0
_WORKER_NICENESS = 5  # a third of the bot's share of a busy processor, so that jobs still finish

Chore = Callable[[], Awaitable[None]]


class Scheduler:
    """Each chore has its own task, so a long one delays no other and none overlaps itself."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._runners = [JobRunner(app, job) for job in enabled_jobs(app.settings)]
        self._tasks: dict[Chore, asyncio.Task[None]] = {}
        self._last_beat = time.monotonic()
        self._stopped = False

    def is_alive(self) -> bool:
        """False once ticks have stopped or the database has stopped answering."""
        return time.monotonic() - self._last_beat < STUCK_SECONDS

    async def tick(self) -> None:
        for chore in (self._beat, self._catch_up, *(runner.run_if_due for runner in self._runners)):
            if not self._stopped and (chore not in self._tasks or self._tasks[chore].done()):
                self._tasks[chore] = asyncio.create_task(_logging_errors(chore))

    async def stop(self) -> None:
        self._stopped = True
        for task in self._tasks.values():
            task.cancel()
        await asyncio.gather(*self._tasks.values(), return_exceptions=True)

    async def _beat(self) -> None:
        await self._app.catalog.state()
        self._last_beat = time.monotonic()

    async def _catch_up(self) -> None:
        # These two change the catalogue with every request, and update the library at their own pace.
        fetching = any(runner.running and runner.job in (REFRESH, DETAILS) for runner in self._runners)
        if not fetching:
            await self._app.library.catch_up()


async def _logging_errors(chore: Chore) -> None:
    try:
        await chore()
    except Exception as error:
        log.error("Background work failed: %s", error, exc_info=not isinstance(error, AniPartyError))
        await asyncio.sleep(_PAUSE_AFTER_ERROR_SECONDS)


@asynccontextmanager
async def run_scheduler(app: App) -> AsyncIterator[Scheduler]:
    """Every job has ended by the time this exits, so the database may then close."""
    scheduler = Scheduler(app)
    app.library.serving = True
    app.workers.niceness = _WORKER_NICENESS
    timer = AsyncIOScheduler(timezone=UTC)
    timer.add_job(
        scheduler.tick,
        "interval",
        seconds=TICK_SECONDS,
        next_run_time=datetime.now(UTC),
        misfire_grace_time=None,
    )
    timer.start()
    try:
        yield scheduler
    finally:
        timer.pause()
        await scheduler.stop()
        timer.shutdown(wait=False)
