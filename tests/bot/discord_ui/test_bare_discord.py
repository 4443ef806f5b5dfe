"""The bot needs no cached server, no permissions in an interaction, and no optional field in a reply."""

import pytest

from data.sample.load import sample_lists
from tests.standins.discord import FakeDiscord
from tests.standins.discord_api import Api
from tests.standins.discord_world import Message, Upload
from tests.standins.mal_pages import export_xml

MESSAGE = ("id", "channel_id", "type", "content", "components")
INTERACTION = ("id", "application_id", "type", "token", "version", "data", "attachment_size_limit", "channel")


def only(payload, *names):
    return {name: payload[name] for name in names if name in payload}


@pytest.fixture
async def discord(clock, monkeypatch):
    full_message, full_callback = Message.payload, Api.callback
    monkeypatch.setattr(Message, "payload", lambda self: only(full_message(self), *MESSAGE))
    monkeypatch.setattr(
        Api,
        "callback",
        lambda *args, **path: {"interaction": only(full_callback(*args, **path)["interaction"], "id")},
    )
    standin = FakeDiscord(clock=clock)
    dispatch = standin.gateway.dispatch

    async def dispatch_bare(name, data):
        if name == "READY":
            await dispatch(name, only(data, "user", "session_id", "resume_gateway_url") | {"guilds": []})
        elif name == "INTERACTION_CREATE":
            bare = only(data, *INTERACTION, "guild_id", "user", "message")
            if "member" in data:
                bare["member"] = only(data["member"], "user", "roles", "flags")
            if not data["data"].get("resolved"):
                bare["data"].pop("resolved", None)
            await dispatch(name, bare)

    standin.gateway.dispatch = dispatch_bare
    async with standin:
        yield standin


@pytest.mark.parametrize("place", ["server", "dm", "group_dm", "foreign_channel"])
async def test_every_command_works(bot, discord, place):
    channel = discord.channel if place == "server" else getattr(discord, place)()
    ann, bob = discord.person("Ann", channel), discord.person("Bob", channel)
    export = Upload("list.xml", export_xml(sample_lists()["Bea"]))
    assert "Linked" in (await ann.command("link", name="Aki")).text
    assert "Imported" in (await bob.command("import", file=export)).text
    assert "Monster" in (await ann.command("favorites", title="monster")).text
    assert (await ann.autocomplete("anime", title="aot")).choices

    picks = (await ann.command("recommend", users=f"me {bob.mention} Nobody")).message
    await bob.click(picks, "Go on without them")
    assert "Page 2" in (await bob.click(picks, "Next")).text
    assert "genres: Drama" in (await bob.select(picks, "Choose a genre", "Drama")).text
    for command, options in (
        ("anime", {"title": "aot"}),
        ("similar", {"title": "aot"}),
        ("season", {"season": "fall 2022"}),
        ("compare", {"users": f"{bob.mention} me Cy Dee"}),
        ("status", {}),
        ("help", {}),
    ):
        assert (await ann.command(command, **options)).message.embeds, command
    assert "Deleted" in (await ann.command("forget")).text


async def test_private_picks_stay_private_when_their_message_is_gone(bot, discord):
    ann = discord.person("Ann")
    await ann.command("import", file=Upload("list.xml", export_xml(sample_lists()["Bea"])))
    picks = (await ann.command("recommend")).message
    discord.fail("PATCH /webhooks", 404, code=10008)
    reply = await ann.select(picks, "Choose a genre", "Drama")
    assert "Because you liked" in reply.text
    assert not discord.messages()
