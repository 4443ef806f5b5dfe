"""A real database in a temporary folder, and the faults that can befall it."""

import sqlite3
from contextlib import asynccontextmanager, closing, contextmanager

import pytest

from data.store import database
from data.store.database import Database


@pytest.fixture
async def db(tmp_path):
    async with Database.open(tmp_path / "store" / "aniparty.db") as opened:
        yield opened


@pytest.fixture
def short_lock_wait(monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECONDS", 0.3)


@contextmanager
def locked(path):
    """Another program holds the write lock."""
    with closing(sqlite3.connect(path, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@asynccontextmanager
async def full_disk(db):
    """SQLite answers SQLITE_FULL to any write that needs a new page."""
    async with db.transaction() as transaction:
        await transaction.fetch_value("PRAGMA max_page_count = 1")
    try:
        yield
    finally:
        async with db.transaction() as transaction:
            await transaction.fetch_value("PRAGMA max_page_count = 1000000000")


def integrity(path):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute("PRAGMA integrity_check").fetchone()[0]
