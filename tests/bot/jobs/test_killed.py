"""The real command is killed outright, and then run again."""

import asyncio
import signal
from asyncio.subprocess import DEVNULL

import psutil
import pytest

from bot.app import open_app
from data.merging import Source
from data.store.training_lists import TrainingListStore
from data.tables.catalog import write_catalog
from data.titles import Title
from tests.support.app import ANIPARTY, safe_environment, store_sample
from tests.support.crowd import crowd_lists, crowd_titles
from tests.support.database import integrity, locked
from tests.support.jobs import seasons_asked
from tests.support.waiting import eventually

# An import's last statement then never ends, so that no kill can come after its commit.
NEVER_COMMIT = """
CREATE TRIGGER endless AFTER UPDATE OF imported_at ON catalog_state BEGIN
    SELECT count(*) FROM titles a, titles b, titles c, titles d;
END
"""


@pytest.fixture
def kill_when(settings, mal, tmp_path):
    async def run(condition, *arguments):
        environment = safe_environment(settings.data_dir, mal)
        process = await asyncio.create_subprocess_exec(
            ANIPARTY, *arguments, env=environment, cwd=tmp_path, stdout=DEVNULL, stderr=DEVNULL
        )
        try:
            await eventually(lambda: condition(psutil.Process(process.pid)))
        finally:
            process.kill()
        assert await process.wait() == -signal.SIGKILL
        assert integrity(settings.database_path) == "ok"

    return run


async def assert_filled(settings, mal):
    async with open_app(settings) as app:
        assert set((await app.library.ranker()).catalog.ids.tolist()) == set(mal.titles)
        assert not await app.catalog.is_loading()


async def test_a_refresh_carries_on_where_it_was_killed(kill_when, aniparty, settings, mal):
    # Titles have been stored by the first of these, however late the kill lands.
    kills = ("2012-fall", "1995-fall", "1970-fall")
    for season in kills:
        await kill_when(lambda _, season=season: season in seasons_asked(mal), "refresh")
    assert aniparty("refresh").returncode == 0
    # Each start repeats the three daily seasons, and at most the four that were in flight.
    assert len(seasons_asked(mal)) - len(set(seasons_asked(mal))) <= 7 * len(kills)
    await assert_filled(settings, mal)


async def test_a_refresh_killed_before_its_first_title_starts_again(kill_when, aniparty, settings, mal):
    with mal.holding():
        await kill_when(lambda _: mal.requests, "refresh")
    assert aniparty("refresh").returncode == 0
    await assert_filled(settings, mal)


async def test_an_import_killed_while_writing_changes_nothing(kill_when, aniparty, settings, tmp_path):
    async with open_app(settings) as app:
        await store_sample(app)
        before = await app.catalog.everything()
        await app.db.execute(NEVER_COMMIT)
    titles = [Title(100_000 + number, f"Show {number}", image_url="x" * 4000) for number in range(8000)]
    write_catalog(titles, tmp_path / "big.parquet")
    log = settings.database_path.with_name("aniparty.db-wal")

    await kill_when(lambda _: log.exists() and log.stat().st_size > 10**6, "import", "catalog", "big.parquet")
    async with open_app(settings) as app:
        assert await app.catalog.everything() == before
        await app.db.execute("DROP TRIGGER endless")
        assert aniparty("import", "catalog", "big.parquet").returncode == 0
        assert await app.catalog.count() == len(before) + len(titles)


async def test_a_killed_retrain_leaves_a_model_that_loads(kill_when, aniparty, settings):
    async with open_app(settings) as app:
        await app.catalog.merge(crowd_titles(), Source.API)
        await TrainingListStore(app.db).add(crowd_lists(600))

    for condition in (psutil.Process.children, lambda _: settings.layer_path.exists()):
        with locked(settings.database_path):  # the command cannot note its result and end before the kill
            await kill_when(condition, "train")
        async with open_app(settings) as app:
            assert len((await app.library.ranker()).catalog.ids) == len(crowd_titles())
    assert aniparty("train").returncode == 0
    async with open_app(settings) as app:
        assert (await app.library.model()).layer is not None
