"""Deletes what has outlived its use."""

import time
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path

from bot.app import App
from data.store.parties import PartyStore
from data.store.results import ResultStore

RESULTS_KEPT = timedelta(days=30)
_MIGRATION_BACKUPS_KEPT = timedelta(days=30)  # they hold people who may since have asked to be forgotten
_DRAFTS_KEPT = timedelta(days=1)  # a killed process leaves its half-written file behind


async def prune(app: App) -> datetime:
    _delete_old_files(app.settings.data_dir, "*-before-migration-*.db", _MIGRATION_BACKUPS_KEPT)
    for folder in (app.settings.data_dir, app.settings.cache_dir):
        _delete_old_files(folder, ".*.draft", _DRAFTS_KEPT)
    await ResultStore(app.db).prune(app.clock() - RESULTS_KEPT)
    await PartyStore(app.db).prune(app.clock() - RESULTS_KEPT)
    return app.clock() + timedelta(days=1)


def _delete_old_files(folder: Path, pattern: str, age: timedelta) -> None:
    for file in folder.glob(pattern):
        with suppress(FileNotFoundError):
            if time.time() - file.stat().st_mtime > age.total_seconds():
                file.unlink()
