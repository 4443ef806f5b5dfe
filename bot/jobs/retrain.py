"""Trains the local layer on the stored lists, and adopts it only if it does better."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from bot.app import App
from bot.blocking import run_blocking
from bot.memory import available_memory
from bot.models import ModelFiles
from data.errors import AniPartyError, InputError
from data.lists import TrainingList
from data.seasons import Season
from data.store.catalog import CatalogStore
from data.store.database import Database
from data.store.jobs import JobStore, Retraining
from data.store.training_lists import TrainingListStore
from data.titles import Relation, Title
from recommender.model.files import load_model, save_layer

log = logging.getLogger(__name__)

_MEGABYTE = 1_000_000


class NotEnoughMemoryError(AniPartyError):
    """Training now could get the bot itself killed."""


@dataclass(frozen=True, slots=True)
class Retrained:
    """How the model in use and the new layer scored on the lists that were held back."""

    adopted: bool
    before: float
    after: float
    held_back: int


async def retrain(app: App, progress: Callable[[str], None]) -> Retrained:
    lists = await TrainingListStore(app.db).summary()
    if not lists.lists:
        raise InputError("There are no lists to train on; add some with `aniparty import lists FILE`.")
    await app.catalog.require_titles()
    layer_path = app.settings.layer_path
    starter, outcome = await app.workers.run_alone(
        _train, app.db.path, app.library.files.base, layer_path, lists.lists, lists.entries, progress=progress
    )
    attempt = Retraining(app.clock(), lists.revision, starter, layer_path.exists())
    await JobStore(app.db).save_retraining(attempt)
    await app.library.update()
    return outcome


async def scheduled_retrain(app: App) -> datetime:
    if not await _is_wanted(app):
        return app.clock() + timedelta(hours=1)
    try:
        outcome = await retrain(app, log.debug)
    except InputError as too_little:
        log.info("The local layer was not trained: %s", too_little)
    else:
        verdict = "adopted" if outcome.adopted else "discarded"
        log.info("A new local layer was %s (%.4f against %.4f).", verdict, outcome.after, outcome.before)
    return app.clock() + timedelta(days=1)


async def _is_wanted(app: App) -> bool:
    lists = await TrainingListStore(app.db).summary()
    if not lists.lists or await app.catalog.is_empty() or await app.catalog.is_loading():
        return False
    last = await JobStore(app.db).last_retraining()
    if last is None:
        return True
    starter = (await app.library.model()).starter.fingerprint  # loading also sets a damaged layer aside
    if last.starter != starter or (last.left_a_layer and not app.settings.layer_path.exists()):
        return True
    new_quarter = Season.of(app.clock().date()) != Season.of(last.tried_at.date())
    return new_quarter and lists.revision != last.lists_revision


def _train(
    database: Path,
    base_path: Path | None,
    layer_path: Path,
    list_count: int,
    entry_count: int,
    *,
    progress: Callable[[str], None],
) -> tuple[str, Retrained]:
    """Runs in a worker, the only place where the training libraries may be imported."""
    from recommender.training.layer import memory_needed, train_layer

    needed, available = memory_needed(list_count, entry_count), available_memory()
    if needed > available:
        raise NotEnoughMemoryError(
            f"Training on {list_count:,} lists needs about {needed // _MEGABYTE:,} MB of memory and only "
            f"{available // _MEGABYTE:,} MB is free; free some, or train on a larger machine."
        )
    base = load_model(base_path)
    in_use = ModelFiles(base_path, layer_path).load_layer(base)
    trial = train_layer(base, *run_blocking(_read(database)), in_use=in_use, progress=progress)
    if trial.layer is not None:
        save_layer(trial.layer, layer_path)
    elif trial.retire_old:
        layer_path.unlink(missing_ok=True)
    return base.fingerprint, Retrained(trial.layer is not None, trial.before, trial.after, trial.held_back)


async def _read(database: Path) -> tuple[list[Title], list[Relation], list[TrainingList]]:
    async with Database.open(database) as db:
        catalog = CatalogStore(db)
        return await catalog.everything(), await catalog.relations(), await TrainingListStore(db).everything()
