"""An App, and the `aniparty` command, on a loopback MAL that serves the bundled sample."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from bot.app import open_app
from bot.settings import Settings
from data.merging import Source
from data.sample.load import sample_lists, sample_relations, sample_titles
from scraper import http
from tests.standins.mal import MalStandin
from tests.support.clock import FakeClock

ANIPARTY = str(Path(sys.executable).with_name("aniparty"))
NOWHERE = "127.0.0.1:9"


def safe_environment(data_dir, mal=None, **overrides):
    """Every setting, with each address on loopback, so that none comes from the developer's own."""
    inherited = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith(("ANIPARTY_", "DISCORD_", "MAL_"))
    }
    ours = {
        "ANIPARTY_DATA_DIR": str(data_dir),
        "ANIPARTY_MAL_RATE": "10000",
        "ANIPARTY_MAL_URL": f"http://{NOWHERE}",
        "ANIPARTY_MAL_API_URL": f"http://{NOWHERE}/v2",
        "ANIPARTY_ANILIST_URL": f"http://{NOWHERE}",
        "ANIPARTY_DISCORD_API_URL": f"http://{NOWHERE}/api/v10",
        "ANIPARTY_DISCORD_GATEWAY_URL": f"ws://{NOWHERE}",
    }
    return inherited | ours | (mal.environment() if mal else {}) | overrides


def make_settings(data_dir, mal=None, **overrides):
    """Overrides go by field name, as in `mal_client_id=CLIENT_ID`."""
    values = {
        name.removeprefix("ANIPARTY_").lower(): value
        for name, value in safe_environment(data_dir, mal).items()
        if name.startswith("ANIPARTY_")
    }
    unset = {"discord_token": None, "mal_client_id": None, "alert_webhook_url": None, "crawl": False}
    return Settings(_env_file=None, **values | unset | overrides)


async def store_sample(app):
    await app.catalog.merge_import(sample_titles(), sample_relations(), Source.TABLE, app.clock())


@pytest.fixture
def quick_retries(monkeypatch):
    monkeypatch.setattr(http, "RETRY_DELAYS", (0, 0))


@pytest.fixture
def clock():
    return FakeClock()


@pytest.fixture
def mal():
    with MalStandin(sample_titles(), sample_relations(), sample_lists()) as standin:
        yield standin


@pytest.fixture
def settings(tmp_path, mal):
    return make_settings(tmp_path / "data", mal)


@pytest.fixture
async def empty_app(settings, clock):
    async with open_app(settings, clock) as opened:
        yield opened


@pytest.fixture
async def app(empty_app):
    """With the sample imported."""
    await store_sample(empty_app)
    return empty_app


@pytest.fixture
def aniparty(tmp_path, mal):
    """Runs the command on the data folder of `settings`. Names in capitals are settings."""

    def run(*arguments, stdin=None, timeout=120, **overrides):
        return subprocess.run(
            [ANIPARTY, *map(str, arguments)],
            input=stdin,
            capture_output=True,
            text=True,
            timeout=timeout,
            cwd=tmp_path,
            env=safe_environment(tmp_path / "data", mal, **overrides),
        )

    return run
