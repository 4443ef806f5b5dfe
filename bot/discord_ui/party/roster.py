"""Joining and leaving."""

import discord

from bot.discord_ui.actions import action, chosen
from bot.discord_ui.client import Interaction
from bot.discord_ui.party.board import reranking
from bot.discord_ui.party.forms import answers, ask, text_field
from bot.discord_ui.screens import Row, tell
from bot.party import lobby
from bot.party.editing import Role, look
from bot.usecases.member_names import parse_own_account
from bot.wording import counted
from data.errors import InputError
from data.limits import MAX_MEMBERS
from data.parties import Party
from data.store.people import PeopleStore


def join_and_leave(party: Party) -> Row:
    return [join.button("Join", party.id, style=discord.ButtonStyle.success), leave.button("Leave", party.id)]


@action("party-join")
async def join(interaction: Interaction, party_id: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    if (await PeopleStore(app.db).profile(user_id)).has_list:
        async with reranking(interaction, party_id):
            await lobby.join(app, party_id, user_id)
        return
    lobby.check_room((await look(app, party_id)).party, user_id)
    hint = "A MAL name, anilist:NAME or profile link; it stays linked to you. Leave it empty for no list."
    field = text_field("name", "Your anime list", hint, longest=200)
    await ask(interaction, "Join the party", join_by_name.custom_id(party_id), [field])


@action("party-name")
async def join_by_name(interaction: Interaction, party_id: str) -> None:
    name = answers(interaction).get("name")
    account = parse_own_account(name) if name else None
    if account:
        interaction.client.fetch_limit.spend(interaction.user.id)
    async with reranking(interaction, party_id):
        await lobby.join(interaction.client.app, party_id, interaction.user.id, account)


@action("party-listless")
async def join_without_list(interaction: Interaction, party_id: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    async with reranking(interaction, party_id):
        # Whoever has none yet and links one later wants it used.
        has_list = (await PeopleStore(app.db).profile(user_id)).has_list
        await lobby.join(app, party_id, user_id, with_list=not has_list)


@action("party-leave")
async def leave(interaction: Interaction, party_id: str) -> None:
    async with reranking(interaction, party_id):
        await lobby.leave(interaction.client.app, party_id, interaction.user.id)


@action("party-voice")
async def add_voice(interaction: Interaction, party_id: str) -> None:
    app, host = interaction.client.app, interaction.user
    await look(app, party_id, host.id, Role.HOST)
    channel = voice_channel(interaction)
    if channel is None:
        raise InputError("Join a voice channel that the bot can see (View Channel), then press that again.")
    bots = {member.id for member in channel.members if member.bot}
    people = [user_id for user_id in channel.voice_states if user_id not in bots]
    async with reranking(interaction, party_id):
        left_out = await lobby.add_from_voice(app, party_id, host.id, channel.id, people)
    await tell_if_full(interaction, left_out)


def voice_channel(interaction: Interaction) -> discord.VoiceChannel | discord.StageChannel | None:
    """The one that the person is in."""
    user = interaction.user
    return user.voice.channel if isinstance(user, discord.Member) and user.voice else None


async def tell_if_full(interaction: Interaction, left_out: int) -> None:
    if left_out:
        more = counted(left_out, "friend")
        await tell(interaction, f"A party holds {MAX_MEMBERS} members, so {more} did not fit.")


@action("party-remove")
async def take_off(interaction: Interaction, party_id: str) -> None:
    people = map(int, chosen(interaction))
    async with reranking(interaction, party_id):
        await lobby.take_off(interaction.client.app, party_id, interaction.user.id, people)


ACTIONS = (join, join_by_name, join_without_list, leave, add_voice, take_off)
