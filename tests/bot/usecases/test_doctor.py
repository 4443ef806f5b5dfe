from urllib.parse import parse_qs, urlsplit

import discord as discord_py
import pytest

from bot.usecases.doctor import Verdict, check_up
from data.store.jobs import JobRecord, JobStore
from tests.standins.discord import TOKEN
from tests.standins.mal import CLIENT_ID, Fault
from tests.support.app import make_settings


@pytest.fixture
def check(tmp_path, mal, discord, clock):
    discord.bot_public = False

    async def check(**overrides):
        good = {"discord_token": TOKEN, "mal_client_id": CLIENT_ID, "discord_api_url": discord.api_url}
        return await check_up(make_settings(tmp_path / "data", mal, **good | overrides), clock)

    return check


def remarks(checkup):
    return {
        each.subject: (each.verdict, each.text) for each in checkup.findings if each.verdict is not Verdict.OK
    }


async def test_a_sound_set_up_gets_its_invite_link(app, check, discord):
    checkup = await check()
    assert remarks(checkup) == {}
    query = parse_qs(urlsplit(checkup.invite_url).query)
    granted = discord_py.Permissions(int(query["permissions"][0]))
    assert granted >= discord_py.Permissions(send_polls=True, create_events=True, connect=True)
    assert not granted.administrator
    assert query["scope"] == ["bot applications.commands"]
    assert discord.gateway.logins == 0


async def test_one_problem_hides_no_other(check):
    checkup = await check(discord_token="wrong-token", mal_client_id="wrong-id")
    found = remarks(checkup)
    assert {subject: verdict for subject, (verdict, _) in found.items()} == {
        "Token": Verdict.PROBLEM,
        "Client id": Verdict.PROBLEM,
        "Catalogue": Verdict.NOTE,
    }
    assert "wrong-" not in str(found)
    assert checkup.invite_url is None


async def test_an_outage_is_not_blamed_on_the_settings(app, check, mal, discord):
    mal.fail(Fault.DOWN)
    discord.fail("applications/@me", 500)
    checkup = await check()
    assert set(remarks(checkup)) == {"Token", "Client id"}
    assert not any(each.is_bad_setting for each in checkup.findings)


async def test_portal_settings(app, check, discord):
    discord.bot_public = True
    assert "Public Bot" in remarks(await check())["Portal"][1]
    discord.bot_public = False
    discord.application["interactions_endpoint_url"] = "https://example.org"
    assert remarks(await check())["Portal"][0] is Verdict.PROBLEM


async def test_a_damaged_database(check, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/aniparty.db").write_text("no database " * 100)
    assert "backup" in remarks(await check())["Data folder"][1]


async def test_a_damaged_layer_and_a_failing_job(app, check, clock):
    app.settings.layer_path.write_text("no layer")
    await JobStore(app.db).save_job(
        JobRecord("refresh", clock(), failing_since=clock(), error="MAL is down.")
    )
    found = remarks(await check())
    assert "aniparty train" in found["Model"][1]
    assert "MAL is down." in found["Job"][1]
