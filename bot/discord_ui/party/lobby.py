"""The lobby, and the channel's club."""

from collections.abc import Mapping
from typing import Any

import discord

from bot.app import App
from bot.discord_ui.actions import action
from bot.discord_ui.cards import COLOR
from bot.discord_ui.client import Interaction
from bot.discord_ui.pages import describe_filters
from bot.discord_ui.party import roster
from bot.discord_ui.party.board import changing, draws, reranking
from bot.discord_ui.party.filters import filter_buttons
from bot.discord_ui.screens import Row, Screen, show, tell
from bot.discord_ui.text import ago, escape
from bot.party import lobby, picks
from bot.party.editing import Role, look
from bot.party.ranking import Scene
from bot.party.titles import showable
from bot.usecases.members import account_of
from bot.wording import listed
from data.limits import MAX_MEMBERS
from data.parties import Party, Stage
from data.results import mention
from data.store.parties import Evening
from data.store.people import PeopleStore, Profile

_MOST_LISTED = 3


@draws(Stage.LOBBY)
async def draw_lobby(app: App, scene: Scene) -> Screen:
    evening = scene.evening
    party = evening.party
    profiles = await PeopleStore(app.db).profiles(party.members)
    lines = [f"{mention(member)} · {_source(party, profiles[member])}" for member in party.members]
    card = discord.Embed(
        title=f"Watch party: who is in? ({len(party.members)} of {MAX_MEMBERS})",
        description="\n".join(lines) or "Nobody yet. The first to join is the host.",
        color=COLOR,
    )
    fields = {
        "Filters": describe_filters(party.filters) or "None: anything that nobody here has seen",
        "Vetoed": await _latest_few(app, [veto.anime_id for veto in party.vetoes]),
        "This channel's club": await _club(app, evening),
    }
    for name, value in fields.items():
        if value:
            card.add_field(name=name, value=value, inline=False)
    start = [show_picks.button("Show picks", party.id, style=discord.ButtonStyle.primary)]
    if party.guild_id:
        start.append(roster.add_voice.button("Add my voice channel", party.id))
    joining = [
        *roster.join_and_leave(party),
        roster.join_without_list.button("Join without a list", party.id),
    ]
    rows: list[Row] = [joining, start, filter_buttons(party), _absentees(party)]
    rows.insert(0 if lobby.can_resume(evening) else len(rows), _club_buttons(evening))
    return Screen(_next_step(evening, profiles), [card], rows)


def _next_step(evening: Evening, profiles: Mapping[int, Profile]) -> str:
    step = "Press **Join** if you are coming, then **Show picks** once everyone is in."
    if lobby.can_resume(evening):
        step = "The host can **Bring back the club** in one click, or people can **Join** afresh."
    if not all(profile.has_list for profile in profiles.values()):
        step += "\n-# No list yet? Join asks for a MAL or AniList name. `/favorites` needs no account."
    return step


def _source(party: Party, profile: Profile) -> str:
    if profile.user_id in party.without_list or not profile.has_list:
        source = "no list"
    elif profile.imported:
        source = f"list imported {ago(profile.imported.imported_at)}"
    elif account := account_of(profile):
        source = account.site.label
    else:
        source = "favorites"
    return f"{source} · **host**" if profile.user_id == party.host else source


async def _latest_few(app: App, anime_ids: list[int]) -> str:
    titles = await showable(app, list(dict.fromkeys(reversed(anime_ids))))
    return listed([escape(title.title, 50) for title in titles], _MOST_LISTED)


async def _club(app: App, evening: Evening) -> str:
    party, club = evening.party, evening.club
    lines = []
    if lobby.can_resume(evening):
        lines.append(listed([mention(member) for member in club.members], 5))
        lines.append(describe_filters(club.filters))
    if zone := party.zone or club.zone:
        lines.append(f"Time zone: {escape(zone)}")
    if watched := await _latest_few(app, list(club.watched)):
        lines.append(f"Watched: {watched}")
        if party.filters.sequels == "hide":
            lines.append("To go on with a series, choose `ready` under **Sequels and more**.")
    return "\n".join(filter(None, lines))


def _club_buttons(evening: Evening) -> Row:
    party, club = evening.party, evening.club
    resume = resume_club.button("Bring back the club", party.id, style=discord.ButtonStyle.success)
    return [
        *([resume] if lobby.can_resume(evening) else []),
        *([ask_to_clear.button("Clear the club", party.id)] if club.members or club.watched else []),
    ]


def _absentees(party: Party) -> list[discord.ui.UserSelect[Any]]:
    if len(party.members) < 2:
        return []
    custom_id = roster.take_off.custom_id(party.id)
    placeholder = "Host: take off who isn't coming"
    return [discord.ui.UserSelect(custom_id=custom_id, placeholder=placeholder, max_values=MAX_MEMBERS)]


@action("party-picks")
async def show_picks(interaction: Interaction, party_id: str) -> None:
    interaction.client.fetch_limit.spend(interaction.user.id)
    async with changing(interaction, party_id):
        await picks.show_picks(interaction.client.app, party_id, interaction.user.id)


@action("party-lobby")
async def back_to_lobby(interaction: Interaction, party_id: str) -> None:
    async with changing(interaction, party_id):
        await lobby.back_to_lobby(interaction.client.app, party_id, interaction.user.id)


@action("party-resume")
async def resume_club(interaction: Interaction, party_id: str) -> None:
    async with reranking(interaction, party_id):
        left_out = await lobby.resume_club(interaction.client.app, party_id, interaction.user.id)
    await roster.tell_if_full(interaction, left_out)


@action("party-clear")
async def ask_to_clear(interaction: Interaction, party_id: str) -> None:
    evening = await look(interaction.client.app, party_id, interaction.user.id, Role.HOST)
    lobby.check_may_clear(evening, interaction.user.id, is_moderator=interaction.permissions.manage_messages)
    warning = "This deletes the club's roster, filters, time zone, vetoes and what it watched, for good."
    confirm = clear_club.button("Yes, clear it all", party_id, style=discord.ButtonStyle.danger)
    await tell(interaction, Screen(warning, rows=[[confirm]]))


@action("party-cleared")
async def clear_club(interaction: Interaction, party_id: str) -> None:
    app, is_moderator = interaction.client.app, interaction.permissions.manage_messages
    async with changing(interaction, party_id, aside=True):
        await lobby.clear_club(app, party_id, interaction.user.id, is_moderator=is_moderator)
    await show(interaction, Screen("The club is cleared. The next party to see its picks starts a new one."))


ACTIONS = (show_picks, back_to_lobby, resume_club, ask_to_clear, clear_club)
