from contextlib import AsyncExitStack

import pytest

from scraper.http import HttpClient
from scraper.lists import ListService
from tests.standins.mal import MalStandin


@pytest.fixture
def mal():
    with MalStandin() as standin:
        yield standin


@pytest.fixture
async def stack():
    async with AsyncExitStack() as opened:
        yield opened


@pytest.fixture
def connect(mal, clock, stack, quick_retries):
    return lambda **sources: stack.enter_async_context(HttpClient(mal.sources(**sources), clock))


@pytest.fixture
def open_lists(connect, clock, stack):
    async def open_service(**sources):
        service = ListService(await connect(**sources), clock)
        stack.push_async_callback(service.close)
        return service

    return open_service
