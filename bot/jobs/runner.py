"""Runs a job when it is due, and keeps its record."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.app import App
from bot.jobs.alerts import alert_if_failing_long
from data.errors import AniPartyError
from data.store.errors import StorageError
from data.store.jobs import JobRecord, JobStore

log = logging.getLogger(__name__)

_SHORTEST_RETRY = timedelta(seconds=10)
_LONGEST_RETRY = timedelta(hours=1)
_LONGEST_RUN = timedelta(hours=12)


@dataclass(frozen=True, slots=True)
class Job:
    """`run` returns when it is next due. It may be cancelled or killed at any point."""

    name: str
    run: Callable[[App], Awaitable[datetime]]


class JobRunner:
    """A job's failure is recorded and retried, and never reaches the caller."""

    def __init__(self, app: App, job: Job) -> None:
        self.job = job
        self.running = False
        self._app = app
        self._store = JobStore(app.db)
        # Outlives a failed write, so that a full disk still slows the retries and raises the alert.
        self._record: JobRecord | None = None

    async def run_if_due(self) -> None:
        record = self._record = self._record or await self._store.job(self.job.name)
        if record.due_at and record.due_at > self._app.clock():
            return
        self.running = True
        try:
            async with asyncio.timeout(_LONGEST_RUN.total_seconds()):
                due_at = await self.job.run(self._app)
        except AniPartyError as error:
            log.warning("The %s job failed: %s", self.job.name, error)
            self._record = await self._failed(record, str(error))
        except Exception:
            log.exception("The %s job failed unexpectedly.", self.job.name)
            self._record = await self._failed(record, "An unexpected error stopped it; see the bot's log.")
        else:
            self._record = JobRecord(self.job.name, due_at, succeeded_at=self._app.clock())
        finally:
            self.running = False
        try:
            await self._store.save_job(self._record)
        except StorageError as error:
            log.warning("The outcome of the %s job was not saved: %s", self.job.name, error)

    async def _failed(self, record: JobRecord, error: str) -> JobRecord:
        now = self._app.clock()
        since = record.failing_since or now
        wait = min(max(now - since, _SHORTEST_RETRY), _LONGEST_RETRY)  # so the waits double
        failed = replace(record, due_at=now + wait, failing_since=since, error=error)
        return await alert_if_failing_long(self._app.settings, failed, now)
