"""The stand-in must refuse what Discord refuses, or every test that leans on it proves nothing."""

import asyncio
import contextlib
import io
from datetime import timedelta

import discord
import pytest
import yarl
from discord import app_commands, ui

from tests.real_data import needs_real_data
from tests.standins import discord_limits as limits
from tests.standins.discord import TOKEN, FakeDiscord
from tests.standins.discord_world import Upload


@pytest.fixture
async def server(monkeypatch):
    async with FakeDiscord() as server:
        monkeypatch.setattr(discord.http.Route, "BASE", server.api_url)
        monkeypatch.setattr(discord.gateway.DiscordWebSocket, "DEFAULT_GATEWAY", yarl.URL(server.gateway_url))
        yield server


@contextlib.asynccontextmanager
async def bot(server, callback):
    async with discord.Client(intents=discord.Intents(guilds=True, voice_states=True)) as client:
        tree = app_commands.CommandTree(client)
        tree.command(name="try", description="Try")(app_commands.user_install(callback))
        await client.login(TOKEN)
        await tree.sync()
        task = asyncio.create_task(client.connect())
        await server.ready()
        yield client
    await task


async def test_files_go_both_ways_and_a_deferral_settles_privacy(server):
    async def echo(interaction: discord.Interaction, file: discord.Attachment):
        await interaction.response.defer(ephemeral=True)
        copy = discord.File(io.BytesIO((await file.read()).upper()), "copy.txt")
        await interaction.edit_original_response(attachments=[copy])

    async with bot(server, echo):
        reply = await server.person("Ann").command("try", file=Upload("a.txt", b"abc"))
    assert (reply.deferred, reply.ephemeral, reply.message.files) == (True, True, {"copy.txt": b"ABC"})
    assert reply.sent_at < reply.acknowledged_at < reply.answered_at


async def test_a_click_opens_a_modal_that_rewrites_the_message(server):
    class Form(ui.Modal, title="Form"):
        word = ui.Label(text="Word", component=ui.TextInput())

        async def on_submit(self, interaction):
            await interaction.response.edit_message(content=self.word.component.value)

    class Buttons(ui.View):
        @ui.button(label="Open")
        async def open(self, interaction, button):
            await interaction.response.send_modal(Form())

    async def post(interaction: discord.Interaction):
        await interaction.response.send_message(f"{interaction.user.mention} @everyone", view=Buttons())

    async with bot(server, post):
        ann = server.person("Ann")
        message = (await ann.command("try")).message
        await ann.submit(await ann.click(message, "Open"), {"Word": "hello"})
    assert (message.content, server.pings) == ("hello", {ann.id})


async def test_polls_events_voice_and_permissions(server):
    async def post(interaction: discord.Interaction):
        poll = discord.Poll("Which?", timedelta(hours=1)).add_answer(text="A").add_answer(text="B")
        await interaction.response.send_message(poll=poll)

    async with bot(server, post) as client:
        ann = server.person("Ann")
        await ann.join_voice(server.voice)
        message = (await ann.command("try")).message
        ann.vote(message, 2)
        channel, voice = client.get_channel(server.channel.id), client.get_channel(server.voice.id)
        assert not (await channel.get_partial_message(message.id).end_poll()).poll.is_finalized()
        poll = (await channel.fetch_message(message.id)).poll
        assert (poll.is_finalized(), [answer.vote_count for answer in poll.answers]) == (True, [0, 1])
        assert [member.display_name for member in voice.members] == ["Ann"]
        event = {"name": "Night", "start_time": server.clock() + timedelta(1), "channel": voice}
        await channel.guild.create_scheduled_event(**event, privacy_level=discord.PrivacyLevel.guild_only)
        await server.set_bot_permissions(create_events=False)
        with pytest.raises(discord.Forbidden):
            await channel.guild.create_scheduled_event(**event, privacy_level=discord.PrivacyLevel.guild_only)
    assert len(server.events) == 1


@pytest.mark.parametrize("place", ["dm", "group_dm", "foreign_channel"])
async def test_other_places_after_a_429_and_a_reconnect(server, place):
    @app_commands.allowed_contexts(guilds=True, dms=True, private_channels=True)
    async def where(interaction: discord.Interaction):
        await interaction.response.send_message(str(interaction.channel_id))

    async with bot(server, where):
        await server.gateway.ask_to_reconnect()
        server.fail("callback", 429)
        channel = getattr(server, place)()
        assert (await server.person("Ann", channel).command("try")).text == str(channel.id)
    assert (server.gateway.logins, server.gateway.resumes) == (1, 1)


async def test_a_late_answer_is_a_violation(server):
    async def late(interaction: discord.Interaction):
        with contextlib.suppress(discord.NotFound):
            await interaction.response.send_message("Late")

    async with bot(server, late):
        exchange = await server.person("Ann").command("try", wait=False)
        exchange.sent_at -= 3
        await server.until(lambda: server.violations)
    assert "first answer came after" in server.violations.pop()


async def test_a_bad_token_is_refused(server):
    async with discord.Client(intents=discord.Intents.none()) as client:
        with pytest.raises(discord.LoginFailure):
            await client.login("another")


async def test_a_violation_fails_the_test():
    with pytest.raises(AssertionError, match="too long"):
        async with FakeDiscord() as server:
            server.violations.append("too long")


def row(*custom_ids):
    return {"type": 1, "components": [{"type": 2, "label": "A", "custom_id": key} for key in custom_ids]}


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda n: {"content": "x" * n}, 2000),
        (lambda n: {"content": "🎉" * n}, 1000),
        (lambda n: {"embeds": [{"title": "x" * n}]}, 256),
        (lambda n: {"embeds": [{"description": "x" * 3000}, {"description": "x" * n}]}, 3000),
        (lambda n: {"embeds": [{"url": "https://example.org/"}] * n}, 1),
        (lambda n: {"components": [row("x" * n)]}, 100),
        (lambda n: {"components": [row("same")] * n}, 1),
        (lambda n: {"components": [row(*"abcdef"[:n])]}, 5),
        (lambda n: {"poll": {"question": {"text": "?"}, "answers": [{"poll_media": {"text": "x" * n}}]}}, 55),
    ],
)
def test_limits_hold_at_their_edge(make, limit):
    assert [len(list(limits.message_problems(make(n)))) for n in (limit, limit + 1)] == [0, 1]


@needs_real_data
def test_the_openapi_file_is_applied():
    route = "/channels/{channel_id}/messages"
    assert not list(limits.schema_problems("POST", route, {"content": "x"}))
    assert list(limits.schema_problems("POST", route, {"content": 5}))
