"""Built indexes on disk, named by the code, model and catalogue revision that made them."""

import hashlib
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

import recommender
from bot.blocking import run_blocking
from bot.models import ModelFiles
from data.errors import AniPartyError
from data.store.catalog import CatalogStore
from data.store.database import Database
from data.titles import Relation, Title
from recommender.index import Index, build_index, load_index, save_index

log = logging.getLogger(__name__)

_MODELS_KEPT = 3


def _code_version() -> str:
    """An upgrade can change the rules that an index has baked in without changing the model."""
    digest = hashlib.blake2b(digest_size=4)
    for source in sorted(Path(recommender.__file__).parent.rglob("*.py")):
        digest.update(source.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True, slots=True)
class IndexCache:
    """Holds the newest index of each recent model. Losing it costs only time. Its methods block."""

    folder: Path
    # Travels to the worker, which would otherwise disagree after an upgrade under a running bot.
    version: str = field(default_factory=_code_version)

    def path(self, fingerprint: str, revision: str) -> Path:
        return self.folder / f"index-{self.version}-{fingerprint}-{revision}.npz"

    def newest_revision(self, fingerprint: str) -> str | None:
        files = self._newest_first(self.path(fingerprint, "*").name)
        return files[0].stem.rpartition("-")[2] if files else None

    def load(self, fingerprint: str, revision: str) -> Index | None:
        path = self.path(fingerprint, revision)
        if not path.exists():
            return None
        try:
            return load_index(path)
        except AniPartyError:
            log.warning("A cached index is damaged, and will be built again.")
            with suppress(OSError):
                path.unlink()
            return None

    def save(self, index: Index, fingerprint: str, revision: str) -> None:
        self.folder.mkdir(exist_ok=True)
        save_index(index, self.path(fingerprint, revision))
        models: set[str] = set()
        for file in self._newest_first("index-*.npz"):
            model = file.stem.rpartition("-")[0]
            if model in models or len(models) == _MODELS_KEPT:
                file.unlink(missing_ok=True)
            else:
                models.add(model)

    def _newest_first(self, pattern: str) -> list[Path]:
        written: dict[Path, int] = {}
        for file in self.folder.glob(pattern):
            with suppress(FileNotFoundError):
                written[file] = file.stat().st_mtime_ns
        return sorted(written, key=written.__getitem__, reverse=True)


@dataclass(frozen=True, slots=True)
class Built:
    """What a worker made. The index itself comes back only when the disk would not take it."""

    fingerprint: str
    revision: str
    unsaved: Index | None = None


def build_cached_index(database: Path, files: ModelFiles, cache: IndexCache) -> Built:
    """Runs in a worker, which reads the catalogue itself so that the bot never holds it."""
    model = files.load()
    revision, titles, relations = run_blocking(_read_catalog(database))
    index = build_index(titles, relations, model)
    try:
        cache.save(index, model.fingerprint, revision)
    except (AniPartyError, OSError):
        return Built(model.fingerprint, revision, index)
    return Built(model.fingerprint, revision)


async def _read_catalog(database: Path) -> tuple[str, list[Title], list[Relation]]:
    async with Database.open(database) as db:
        catalog = CatalogStore(db)
        # The revision comes first: a write in between then causes one build too many, never one too few.
        return (await catalog.state()).revision, await catalog.everything(), await catalog.relations()
