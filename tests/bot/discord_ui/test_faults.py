"""In each of these the person is told the truth, nothing stored is lost, and the bot recovers unaided."""

import pytest

from bot.discord_ui import results
from bot.usecases import members
from data.store.people import PeopleStore
from scraper import http
from tests.standins.mal import CLIENT_ID, Fault
from tests.support.database import full_disk, integrity, locked
from tests.support.waiting import eventually


@pytest.mark.parametrize("client_id", [None, CLIENT_ID])
@pytest.mark.parametrize(
    ("fault", "truth"),
    [
        (Fault.HANG, "too slow"),
        (Fault.DOWN, "is down"),
        (Fault.REDIRECT, "throttling"),
        (Fault.CUT_SHORT, "broke off"),
        (Fault.HTML_FOR_JSON, "could not be read"),
    ],
)
async def test_mal_failing(
    start_bot, discord, mal, clock, monkeypatch, quick_retries, client_id, fault, truth
):
    ann = discord.person("Ann")
    async with start_bot(mal_client_id=client_id):
        await ann.command("link", name="Aki")
        mal.fail(fault)
        with monkeypatch.context() as patch:
            if fault is Fault.HANG:
                patch.setattr(http, "REPLY_SECONDS", 0.5)
            message = (await ann.command("recommend", users=f"{ann.mention} Bea")).message
        assert "Bea" in message.content
        assert truth in message.content
        assert not message.embeds
        mal.recover()
        clock.advance(minutes=5)
        await ann.click(message, "Try again")
        assert len(message.anime_ids) == 5


async def test_a_command_gives_up_but_its_fetch_goes_on(bot, discord, mal, monkeypatch):
    monkeypatch.setattr(members, "COMMAND_SECONDS", 0.2)
    ann = discord.person("Ann")
    with mal.holding():
        message = (await ann.command("recommend", users="Aki")).message
    assert "Aki's list did not arrive within" in message.content
    monkeypatch.undo()
    await ann.click(message, "Try again")
    assert message.anime_ids
    assert len(mal.requests) == 1


async def test_while_mal_is_down_an_old_copy_serves_with_its_age(bot, discord, mal, clock, quick_retries):
    ann, fetched_at = discord.person("Ann"), clock()
    await ann.command("recommend", users="Aki")
    mal.fail(Fault.DOWN)
    clock.advance(hours=5)
    reply = await ann.command("recommend", users="Aki")
    assert reply.message.anime_ids
    assert f"a copy from <t:{fetched_at.timestamp():.0f}:R> for Aki" in reply.text


@pytest.mark.parametrize("code", [None, 4000])
async def test_the_gateway_dropping_during_a_command(bot, discord, mal, code):
    ann = discord.person("Ann")
    with mal.holding():
        reply = await ann.command("recommend", users="Aki", wait=False)
        await discord.until(lambda: reply.acknowledged_at)
        await discord.gateway.drop(code)
    await discord.until(lambda: discord.gateway.connected and reply.message.anime_ids)
    assert "Page 2" in (await ann.click(reply.message, "Next")).text
    assert discord.gateway.logins == 1


@pytest.mark.parametrize("status", [429, 502])
@pytest.mark.parametrize("request_line", ["POST /interactions", "PATCH /webhooks"])
async def test_discord_failing_once_goes_unnoticed(bot, discord, request_line, status):
    discord.fail(request_line, status)
    assert (await discord.person("Ann").command("recommend", users="Aki")).message.anime_ids
    assert status in [request.status for request in discord.requests]


@pytest.mark.parametrize(
    ("status", "times", "code", "truth"),
    [(429, 5, 0, "Discord did not take the answer"), (400, 1, 200000, "AutoMod blocked")],
)
async def test_discord_refusing_the_picks(bot, discord, status, times, code, truth):
    ann = discord.person("Ann")
    discord.fail("PATCH /webhooks", status, times=times, code=code)
    assert truth in (await ann.command("recommend", users="Aki")).text
    assert (await ann.command("recommend", users="Aki")).message.anime_ids


async def test_the_message_deleted_while_fetching(bot, discord, mal):
    ann = discord.person("Ann")
    with mal.holding():
        reply = await ann.command("recommend", users="Aki", wait=False)
        await discord.until(lambda: reply.original)
        reply.original.deleted = True
    [message] = await discord.until(discord.messages)
    assert "Page 2" in (await ann.click(message, "Next")).text


async def test_an_expired_interaction_is_only_logged(bot, discord, caplog):
    ann = discord.person("Ann")
    discord.fail("PATCH /webhooks", 404, code=10015)
    await ann.command("recommend", users="Aki", wait=False)
    await eventually(lambda: "no longer takes an answer" in caplog.text)
    assert (await ann.command("recommend", users="Aki")).message.anime_ids


async def test_a_full_disk(bot, discord):
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    earlier = (await ann.command("recommend")).message
    async with full_disk(bot.app.db):
        reply = await ann.command("recommend")
        assert reply.message.anime_ids == earlier.anime_ids
        assert "disk is full" in reply.text
        assert not reply.message.controls
        assert "Page 2" in (await ann.click(earlier, "Next")).text
    assert (await ann.command("recommend")).message.controls
    assert integrity(bot.app.db.path) == "ok"


async def test_a_locked_database(bot, discord, short_lock_wait):
    ann = discord.person("Ann")
    await ann.command("link", name="Aki")
    with locked(bot.app.db.path):
        reply = await ann.command("recommend")
        assert reply.message.anime_ids
        assert "locked" in reply.text
        for command, options in (
            ("link", {"name": "Bea"}),
            ("favorites", {"title": "Monster"}),
            ("forget", {}),
        ):
            assert "locked" in (await ann.command(command, **options)).text
    assert (await PeopleStore(bot.app.db).profile(ann.id)).account == "Aki"
    assert "Linked" in (await ann.command("link", name="Bea")).text


async def test_a_bug_is_logged_and_owned_up_to_in_commands_and_controls(bot, discord, monkeypatch, caplog):
    ann = discord.person("Ann")
    message = (await ann.command("recommend", users="Aki")).message
    monkeypatch.setattr(results, "draw_cards", None)
    replies = [
        await ann.command("recommend", users="Aki"),
        await ann.click(message, "Next"),
        await ann.select(message, "Choose a genre", "Drama"),
    ]
    assert all("Something went wrong" in reply.text for reply in replies)
    assert [reply.ephemeral for reply in replies] == [False, True, True]
    assert len(message.history) == 1
    assert caplog.text.count("TypeError") == 3


async def test_a_control_from_another_version(bot, discord):
    ann = discord.person("Ann")
    message = (await ann.command("recommend", users="Aki")).message
    assert "no longer works" in (await ann.click(message, {"type": 2, "custom_id": "gone:1"})).text
