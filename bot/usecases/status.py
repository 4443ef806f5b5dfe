"""What is stored, how old it is, and what is due or failing."""

from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Any

from bot.app import App
from bot.jobs.schedule import enabled_jobs
from data.store.jobs import JobRecord, JobStore
from data.store.training_lists import TrainingListStore


@dataclass(frozen=True, slots=True)
class Status:
    """It names nobody, so anyone may see it."""

    titles: int
    titles_with_relations: int
    catalog_updated_at: datetime | None  # the last listing fetched, or the last import
    loading: bool
    uses_api: bool
    training_lists: int
    training_entries: int
    model_lists: int
    taste_data_until: date
    local_layer: bool
    jobs: tuple[JobRecord, ...]  # no `due_at` means as soon as the bot runs

    @property
    def failing_jobs(self) -> list[JobRecord]:
        return [job for job in self.jobs if job.failing_since]

    def as_dict(self) -> dict[str, Any]:
        """Ready for JSON, with times in ISO 8601."""
        return asdict(self, dict_factory=_with_iso_times)


async def read_status(app: App) -> Status:
    store = JobStore(app.db)
    state = await app.catalog.state()
    updates = [state.imported_at, *(listing.fetched_at for listing in (await store.listings()).values())]
    lists = await TrainingListStore(app.db).summary()
    model = await app.library.model()
    return Status(
        titles=await app.catalog.count(),
        titles_with_relations=await app.catalog.count_with_relations(),
        catalog_updated_at=max(filter(None, updates), default=None),
        loading=state.loading,
        uses_api=app.settings.mal_client_id is not None,
        training_lists=lists.lists,
        training_entries=lists.entries,
        model_lists=model.list_count,
        taste_data_until=model.lists_until,
        local_layer=model.layer is not None,
        jobs=tuple([await store.job(job.name) for job in enabled_jobs(app.settings)]),
    )


def _with_iso_times(items: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value.isoformat() if isinstance(value, date) else value for name, value in items}
