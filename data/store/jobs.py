"""What background work has done and when it is due, so that a restart neither skips nor repeats it."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from data.store.database import Database

_DAY = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class JobRecord:
    """A job that has never run has only its name."""

    name: str
    due_at: datetime | None = None
    succeeded_at: datetime | None = None
    failing_since: datetime | None = None
    error: str | None = None
    alerted: bool = False


@dataclass(frozen=True, slots=True)
class ListingRecord:
    """A season or ranking page that has been asked for."""

    fetched_at: datetime | None
    failed_at: datetime | None


@dataclass(frozen=True, slots=True)
class Retraining:
    """The last attempt to train the local layer, and what it was trained from."""

    tried_at: datetime
    lists_revision: int
    starter: str
    left_a_layer: bool


class JobStore:
    """Each write is a transaction of its own."""

    def __init__(self, db: Database) -> None:
        self._db = db

    async def job(self, name: str) -> JobRecord:
        row = await self._db.fetch_one("SELECT * FROM jobs WHERE name = ?", (name,))
        if row is None:
            return JobRecord(name)
        times = (_time(row["due_at"]), _time(row["succeeded_at"]), _time(row["failing_since"]))
        return JobRecord(name, *times, row["error"], bool(row["alerted"]))

    async def save_job(self, job: JobRecord) -> None:
        times = map(_text, (job.due_at, job.succeeded_at, job.failing_since))
        await self._db.execute(
            "INSERT OR REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?)",
            (job.name, *times, job.error, job.alerted),
        )

    async def listings(self) -> dict[str, ListingRecord]:
        rows = await self._db.fetch_all("SELECT * FROM listings")
        return {name: ListingRecord(_time(fetched), _time(failed)) for name, fetched, failed in rows}

    async def note_listing_fetched(self, name: str, now: datetime) -> None:
        await self._db.execute("INSERT OR REPLACE INTO listings VALUES (?, ?, NULL)", (name, _text(now)))

    async def note_listing_failed(self, name: str, now: datetime) -> None:
        await self._db.execute(
            "INSERT INTO listings VALUES (?1, NULL, ?2) ON CONFLICT DO UPDATE SET failed_at = ?2",
            (name, _text(now)),
        )

    async def forget_listings(self) -> None:
        await self._db.execute("DELETE FROM listings")

    async def claim_title_page(self, now: datetime, per_day: int) -> bool:
        """Take one request from the last 24 hours' allowance, which every process shares."""
        async with self._db.transaction() as transaction:
            await transaction.execute(
                "DELETE FROM title_page_requests WHERE made_at <= ?", (_text(now - _DAY),)
            )
            return bool(
                await transaction.execute(
                    "INSERT INTO title_page_requests "
                    "SELECT ? WHERE (SELECT count(*) FROM title_page_requests) < ?",
                    (_text(now), per_day),
                )
            )

    async def last_retraining(self) -> Retraining | None:
        row = await self._db.fetch_one("SELECT * FROM retraining")
        if row is None:
            return None
        tried_at = datetime.fromisoformat(row["tried_at"])
        return Retraining(tried_at, row["lists_revision"], row["starter"], bool(row["left_a_layer"]))

    async def save_retraining(self, attempt: Retraining) -> None:
        await self._db.execute(
            "INSERT OR REPLACE INTO retraining VALUES (1, ?, ?, ?, ?)",
            (_text(attempt.tried_at), attempt.lists_revision, attempt.starter, attempt.left_a_layer),
        )


def _text(moment: datetime | None) -> str | None:
    return moment.astimezone(UTC).isoformat() if moment else None


def _time(text: str | None) -> datetime | None:
    return datetime.fromisoformat(text) if text else None
