from contextlib import AsyncExitStack
from datetime import UTC, datetime, timedelta

import pytest

from scraper.http import HttpClient
from scraper.lists import ListService
from tests.standins.mal import MalStandin


class MovableClock:
    def __init__(self):
        self.now = datetime(2027, 1, 2, tzinfo=UTC)

    def __call__(self):
        return self.now

    def move(self, **amount):
        self.now += timedelta(**amount)


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr("scraper.http.RETRY_DELAYS", (0, 0))


@pytest.fixture
def clock():
    return MovableClock()


@pytest.fixture
def mal():
    with MalStandin() as standin:
        yield standin


@pytest.fixture
async def stack():
    async with AsyncExitStack() as opened:
        yield opened


@pytest.fixture
def connect(mal, clock, stack):
    return lambda **sources: stack.enter_async_context(HttpClient(mal.sources(**sources), clock))


@pytest.fixture
def open_lists(connect, clock, stack):
    async def open_service(**sources):
        service = ListService(await connect(**sources), clock)
        stack.push_async_callback(service.close)
        return service

    return open_service
