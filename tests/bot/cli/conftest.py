import asyncio
import shutil

import pytest

from bot.app import open_app
from tests.support.app import make_settings, store_sample


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    """Made once, with its index, so that each test need not build one."""
    folder = tmp_path_factory.mktemp("sample") / "data"

    async def fill():
        async with open_app(make_settings(folder)) as app:
            await store_sample(app)
            await app.library.update()

    asyncio.run(fill())
    return folder


@pytest.fixture
def filled(sample_folder, tmp_path):
    """The `aniparty` fixture's data folder, with the sample imported."""
    return shutil.copytree(sample_folder, tmp_path / "data")
