import os
import time

from bot.jobs.schedule import PRUNE
from tests.support.jobs import run_job


async def test_old_drafts_and_migration_backups_go_and_the_rest_stays(empty_app):
    days_old = {
        ".a.draft": 2,
        ".b.draft": 0,
        "aniparty-before-migration-2.db": 31,
        "aniparty-before-migration-3.db": 29,
        "my-backup.db": 400,
    }
    folder = empty_app.settings.data_dir
    for name, days in days_old.items():
        (folder / name).touch()
        os.utime(folder / name, (time.time() - days * 86400,) * 2)
    assert (await run_job(empty_app, PRUNE)).error is None
    kept = [name for name in days_old if (folder / name).exists()]
    assert kept == [".b.draft", "aniparty-before-migration-3.db", "my-backup.db"]
