import asyncio
import shutil
import sqlite3
import stat
from contextlib import closing

import pytest

from data.errors import InputError
from data.merging import Source
from data.store.backup import back_up
from data.store.catalog import CatalogStore
from data.store.database import Database
from data.store.errors import DatabaseLockedError, NewerDatabaseError, StorageError
from data.store.schema import migrate
from data.titles import Title
from tests.support.database import full_disk, integrity, locked

ONE = [Title(1, "One")]
MANY = [Title(number, "Title", synopsis="x" * 2000) for number in range(2, 100)]


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


async def test_a_new_database_is_private_and_in_wal_mode(db):
    assert stat.S_IMODE(db.path.stat().st_mode) == 0o600
    assert await db.fetch_value("PRAGMA journal_mode") == "wal"


async def test_opening_a_new_database_several_times_at_once_works(tmp_path):
    async def count():
        async with Database.open(tmp_path / "a.db") as db:
            return await CatalogStore(db).count()

    assert await asyncio.gather(*(count() for _ in range(6))) == [0] * 6
    assert not list(tmp_path.glob("*before-migration*"))


async def test_reads_pass_an_open_transaction_and_do_not_see_it(db):
    async with db.transaction() as transaction:
        await transaction.execute("INSERT INTO relations VALUES (1, 2, 'sequel')")
        assert await db.fetch_all("SELECT * FROM relations") == []
    assert len(await db.fetch_all("SELECT * FROM relations")) == 1


async def test_a_transaction_cancelled_at_any_step_is_whole_or_absent(db):
    async def write(anime_id):
        async with db.transaction() as transaction:
            await transaction.execute("INSERT INTO relations VALUES (?, 1, 'sequel')", (anime_id,))
            await transaction.execute("INSERT INTO relations VALUES (?, 2, 'sequel')", (anime_id,))

    for step in range(40):
        task = asyncio.create_task(write(step))
        for _ in range(step):
            await asyncio.sleep(0.0001)
        task.cancel()
        await asyncio.gather(task, return_exceptions=True)
    await write(100)
    assert {row[0] for row in await db.fetch_all("SELECT count(*) FROM relations GROUP BY anime_id")} == {2}


async def test_a_write_waits_for_a_brief_lock(db):
    with locked(db.path):
        writing = asyncio.create_task(CatalogStore(db).merge(ONE, Source.API))
        await asyncio.sleep(0.3)
        assert not writing.done()
    assert await writing == 1


@pytest.mark.usefixtures("short_lock_wait")
async def test_a_locked_database_can_be_opened_and_read_and_recovers(db):
    catalog = CatalogStore(db)
    with locked(db.path):
        async with Database.open(db.path) as again:
            assert await CatalogStore(again).is_empty()
        with pytest.raises(DatabaseLockedError, match="locked"):
            await catalog.merge(ONE, Source.API)
    assert await catalog.merge(ONE, Source.API) == 1


async def test_a_full_disk_loses_nothing_and_recovers(db):
    catalog = CatalogStore(db)
    await catalog.merge(ONE, Source.API)
    async with full_disk(db):
        with pytest.raises(StorageError, match="disk is full"):
            await catalog.merge(MANY, Source.API)
    assert await catalog.everything() == ONE
    assert await catalog.merge(MANY, Source.API) == len(MANY)
    assert integrity(db.path) == "ok"


async def test_a_checkpoint_leaves_no_bytes_of_a_deleted_row(db):
    await db.execute("INSERT INTO relations VALUES (1, 2, 'a private word')")
    await db.execute("DELETE FROM relations")
    await db.checkpoint()
    assert not any(b"a private word" in file.read_bytes() for file in db.path.parent.iterdir())


async def test_a_newer_database_is_refused_untouched(tmp_path):
    path = tmp_path / "a.db"
    query(path, "PRAGMA user_version = 999")
    before = path.read_bytes()
    with pytest.raises(NewerDatabaseError, match="newer version"):
        async with Database.open(path):
            pass
    assert path.read_bytes() == before


@pytest.mark.parametrize(("inside", "message"), [("", "damaged"), ("a.db", "ANIPARTY_DATA_DIR")])
async def test_an_unusable_path_is_explained(tmp_path, inside, message):
    (tmp_path / "notes").write_text("not a database, " * 100)
    with pytest.raises(StorageError, match=message):
        async with Database.open(tmp_path / "notes" / inside):
            pass


def test_a_migration_is_preceded_by_a_backup_and_is_all_or_nothing(tmp_path):
    path = tmp_path / "a.db"
    (tmp_path / "0001_first.sql").write_text("CREATE TABLE a (x);\nINSERT INTO a VALUES (';');\n")
    migrate(path, tmp_path)
    (tmp_path / "0002_second.sql").write_text("DELETE FROM a;\nnonsense;\n")
    with pytest.raises(sqlite3.OperationalError):
        migrate(path, tmp_path)
    assert query(path, "SELECT * FROM a") == [(";",)]

    (tmp_path / "0002_second.sql").write_text("DELETE FROM a; -- all of it\n")
    migrate(path, tmp_path)
    backup = tmp_path / "a-before-migration-2.db"
    assert (query(path, "SELECT * FROM a"), query(path, "PRAGMA user_version")) == ([], [(2,)])
    assert (query(backup, "SELECT * FROM a"), query(backup, "PRAGMA user_version")) == ([(";",)], [(1,)])


async def test_a_backup_made_during_a_write_restores_what_was_committed(db, tmp_path):
    await CatalogStore(db).merge(ONE, Source.API)
    async with db.transaction() as transaction:
        await transaction.execute("DELETE FROM titles")
        back_up(db.path, tmp_path / "backup.db")
    assert stat.S_IMODE((tmp_path / "backup.db").stat().st_mode) == 0o600

    shutil.copy(tmp_path / "backup.db", tmp_path / "aniparty.db")
    async with Database.open(tmp_path / "aniparty.db") as restored:
        assert await CatalogStore(restored).everything() == ONE
        assert await restored.fetch_value("PRAGMA journal_mode") == "wal"


@pytest.mark.parametrize("target", ["aniparty.db", "aniparty.db-wal", ".", "missing/backup.db"])
async def test_a_backup_refuses_a_harmful_target(db, target):
    with pytest.raises(InputError):
        back_up(db.path, db.path.parent / target)
    assert integrity(db.path) == "ok"
