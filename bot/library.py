"""The ranker in use, kept in step with the catalogue and the model by swapping it whole."""

import asyncio
import time
from dataclasses import dataclass
from pathlib import Path

from threadpoolctl import threadpool_limits

from bot.index_cache import IndexCache, build_cached_index
from bot.models import ModelFiles
from bot.workers import Workers
from data.errors import AniPartyError
from data.store.catalog import CatalogStore
from data.store.database import Database
from recommender.index import Index
from recommender.model.model import Model
from recommender.ranking import Ranker

FIRST_TITLES_WAIT_SECONDS = 45.0
_BUILD_ATTEMPTS = 3


class CatalogNotReadyError(AniPartyError):
    """The first fill has brought nothing to pick from yet."""


@dataclass(frozen=True, slots=True)
class _Loaded:
    ranker: Ranker
    fingerprint: str
    revision: str


class Library:
    """A one-off command gets a ranker that is up to date, and waits for it to be built.

    The scheduler sets `serving`: people then get the ranker at hand, while jobs call `update`.
    """

    def __init__(self, db: Database, workers: Workers, cache_dir: Path, files: ModelFiles) -> None:
        self.serving = False
        self.files = files
        self._db = db
        self._catalog = CatalogStore(db)
        self._workers = workers
        self._cache = IndexCache(cache_dir)
        self._model: tuple[object, Model] | None = None
        self._loaded: _Loaded | None = None
        self._last_seen_revision: str | None = None
        self._loading_model = asyncio.Lock()
        self._swapping = asyncio.Lock()

    @property
    def ready(self) -> bool:
        """Whether a serving library would answer at once."""
        return self._loaded is not None

    async def model(self) -> Model:
        async with self._loading_model:
            stamp = self.files.stamp()
            if self._model is None or self._model[0] != stamp:
                self._model = stamp, await asyncio.to_thread(self.files.load)
            return self._model[1]

    async def ranker(self) -> Ranker:
        if not self.serving:
            return await self.update()
        if self._loaded is None:
            return await self._first_ranker()
        revision = (await self._catalog.state()).revision
        outdated = revision != self._loaded.revision and not self._swapping.locked()
        if outdated and self._cache.path(self._loaded.fingerprint, revision).exists():
            await self._adopt_newest()  # another process changed the catalogue and has built its index
        return self._loaded.ranker

    async def update(self) -> Ranker:
        """Take in everything that was stored before this call."""
        async with self._swapping:
            for _ in range(_BUILD_ATTEMPTS):
                model, revision = await self.model(), (await self._catalog.state()).revision
                if ranker := await self._load(model, revision):
                    return ranker
                built = await self._workers.run_alone(
                    build_cached_index, self._db.path, self.files, self._cache
                )
                # Another process may have replaced the layer or the cached file meanwhile.
                if built.fingerprint == model.fingerprint and (
                    ranker := await self._load(model, built.revision, built.unsaved)
                ):
                    return ranker
        raise AniPartyError("A new index could not be loaded; if AniParty was just upgraded, restart it.")

    async def catch_up(self) -> None:
        """Called every few seconds. Builds only once the catalogue has stopped changing."""
        if self._loaded is None:
            await self._warm_up()
        revision = (await self._catalog.state()).revision
        settled, self._last_seen_revision = revision == self._last_seen_revision, revision
        if settled and not await self._catalog.is_empty():
            await self.update()

    async def _first_ranker(self) -> Ranker:
        deadline = time.monotonic() + FIRST_TITLES_WAIT_SECONDS
        while time.monotonic() < deadline:
            await self._warm_up()
            if self._loaded:
                return self._loaded.ranker
            await asyncio.sleep(0.25)
        raise CatalogNotReadyError(
            "No titles have arrived from MyAnimeList yet, so there is nothing to pick from; "
            "try again in a few minutes."
        )

    async def _warm_up(self) -> None:
        """An outdated index will do. The first fill decides for itself when it has enough for one."""
        await self._adopt_newest()
        if not (self._loaded or await self._catalog.is_loading() or await self._catalog.is_empty()):
            await self.update()

    async def _adopt_newest(self) -> None:
        async with self._swapping:
            model = await self.model()
            if revision := await asyncio.to_thread(self._cache.newest_revision, model.fingerprint):
                await self._load(model, revision)

    async def _load(self, model: Model, revision: str, index: Index | None = None) -> Ranker | None:
        loaded = self._loaded
        if loaded and (loaded.fingerprint, loaded.revision) == (model.fingerprint, revision):
            return loaded.ranker
        if index is None:
            index = await asyncio.to_thread(self._cache.load, model.fingerprint, revision)
        if index is None:
            return None
        ranker = await asyncio.to_thread(_single_threaded_ranker, model, index)
        self._loaded = _Loaded(ranker, model.fingerprint, revision)
        return ranker


def _single_threaded_ranker(model: Model, index: Index) -> Ranker:
    # One request's matrices are too small to share out, and BLAS threads would spin against the event loop.
    threadpool_limits(1)
    return Ranker(model, index)
