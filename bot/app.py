"""The parts that every command and job shares, opened together and closed together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.library import Library
from bot.models import ModelFiles
from bot.settings import Settings
from bot.workers import Workers
from data.clock import Clock, system_clock
from data.store.catalog import CatalogStore
from data.store.database import Database
from scraper.catalog import MalCatalog
from scraper.http import HttpClient, Sources
from scraper.lists import ListService


@dataclass(frozen=True, slots=True, eq=False)
class App:
    """Other stores hold no state, and are made from `db` where they are needed."""

    settings: Settings
    clock: Clock
    db: Database
    catalog: CatalogStore
    http: HttpClient
    lists: ListService
    mal: MalCatalog
    library: Library
    workers: Workers


@asynccontextmanager
async def open_app(
    settings: Settings, clock: Clock = system_clock, model: Path | None = None
) -> AsyncIterator[App]:
    """Makes no request and loads no model. A `model` file stands in for the starter and its layer."""
    client_id = settings.mal_client_id.get_secret_value() if settings.mal_client_id else None
    sources = Sources(
        settings.mal_url, settings.mal_api_url, settings.anilist_url, settings.mal_rate, client_id
    )
    files = ModelFiles(base=model) if model else ModelFiles(layer=settings.layer_path)
    async with (
        Database.open(settings.database_path) as db,
        Workers() as workers,
        HttpClient(sources, clock) as http,
    ):
        lists = ListService(http, clock)
        library = Library(db, workers, settings.cache_dir, files)
        mal = MalCatalog(http, workers.run)
        try:
            yield App(settings, clock, db, CatalogStore(db), http, lists, mal, library, workers)
        finally:
            await lists.close()
