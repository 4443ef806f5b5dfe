"""/anime, /similar and /season."""

import asyncio

import discord
from discord import app_commands

from bot.discord_ui import results
from bot.discord_ui.cards import title_card
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import explain
from bot.discord_ui.filter_options import MOST_CHOICES, with_filters
from bot.discord_ui.groups import USERS_HELP, read_users
from bot.discord_ui.pages import stale_note
from bot.discord_ui.screens import Screen, deferring, show
from bot.discord_ui.text import ago, escape, seat_name
from bot.discord_ui.title_options import read_title, suggest_titles
from bot.usecases.explore import Lookup, look_up, read_season, season_query, similar_query
from bot.usecases.member_names import Person
from bot.usecases.members import Member, fetch_members
from bot.usecases.privacy import private_owners
from data.errors import AniPartyError, InputError
from data.filters import HELP, Filters
from data.lists import Status
from data.seasons import FIRST_YEAR, Season
from data.store.people import PeopleStore

# Of the three seconds that Discord allows for a first answer.
_CATALOG_WAIT_SECONDS = 2
_SYNOPSIS_LENGTH = 400
_STATUS_WORDS = {
    Status.WATCHING: "is watching it",
    Status.COMPLETED: "completed it",
    Status.ON_HOLD: "has it on hold",
    Status.DROPPED: "dropped it",
    Status.PLAN_TO_WATCH: "plans to watch it",
}


def register(bot: Bot) -> None:
    bot.tree.add_command(anime)
    bot.tree.add_command(similar)
    bot.tree.add_command(season)


async def _await_catalog(interaction: Interaction) -> None:
    """These commands read the catalogue before they defer, so that a refusal can be private."""
    try:
        await asyncio.wait_for(asyncio.shield(interaction.client.app.library.ranker()), _CATALOG_WAIT_SECONDS)
    except TimeoutError:
        raise InputError("The catalogue is still loading; try again in a minute.") from None


@app_commands.command(description="Look up an anime: where its franchise starts, and your predicted score")
@app_commands.describe(title="Any of its names, or its MAL link")
@app_commands.autocomplete(title=suggest_titles)
async def anime(interaction: Interaction, title: str) -> None:
    app = interaction.client.app
    await _await_catalog(interaction)
    found = await read_title(app, title)
    profile = await PeopleStore(app.db).profile(interaction.user.id)
    member, note = None, "For a predicted score, use `/link`, `/import` or `/favorites`."
    async with deferring(interaction, private=bool(private_owners([profile]))):
        if profile.has_list:
            try:
                # The higher limit: however many titles they look up, it is one list that gets fetched.
                interaction.client.rerank_limit.spend(interaction.user.id)
                (member,) = await fetch_members(app, [profile], interaction.user.id)
            except AniPartyError as error:
                note = f"No predicted score: {explain(error, 400)}"
        lookup = await look_up(app, found, member.anime_list if member else None)
    await show(interaction, Screen(_age_note(member) if member else f"-# {note}", [_card(lookup, member)]))


def _age_note(member: Member) -> str:
    imported_at = member.seat.imported_at
    return f"-# From the list you imported {ago(imported_at)}." if imported_at else stale_note([member.seat])


def _card(lookup: Lookup, member: Member | None) -> discord.Embed:
    card = title_card(lookup.title, _SYNOPSIS_LENGTH)
    if start := _where_to_start(lookup):
        card.add_field(name="Where to start", value=start, inline=False)
    if member and lookup.predicted is not None:
        name = seat_name(member.seat)
        if said := _on_the_list(lookup, member):
            card.add_field(name="On the list", value=f"{name} {said}", inline=False)
        card.add_field(name="Predicted score", value=f"{name} **{lookup.predicted:.1f}**", inline=False)
    return card


def _on_the_list(lookup: Lookup, member: Member) -> str:
    if lookup.title.anime_id in member.favorites:
        return "has it as a favorite"
    if lookup.entry is None:
        return ""
    _, score, status = lookup.entry
    return _STATUS_WORDS[status] + (f" and scored it **{round(score, 1):g}**" if score else "")


def _where_to_start(lookup: Lookup) -> str:
    start = lookup.start
    if start is None:
        return "It continues a story whose first part is not in the catalogue." if lookup.is_sequel else ""
    if start.anime_id == lookup.title.anime_id:
        return "Right here."
    year = f" ({start.year})" if start.year and str(start.year) not in start.title else ""
    return f"**{escape(start.title, 200)}**{year} · [open]({start.url})"


@app_commands.command(description="Find anime like one that you know")
@app_commands.describe(title="The one that you know", users=f"Unseen by: {USERS_HELP}")
@app_commands.autocomplete(title=suggest_titles)
@with_filters()
async def similar(
    interaction: Interaction, title: str, users: str | None = None, *, filters: Filters
) -> None:
    who = read_users(interaction, users)
    await _await_catalog(interaction)
    await results.answer(
        interaction, who, similar_query(await read_title(interaction.client.app, title), filters)
    )


async def _suggest_seasons(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    now = Season.of(interaction.client.app.clock().date()).number
    words = typed.lower().replace("autumn", "fall").replace("-", " ").split()[:4]
    seasons = map(Season.numbered, (now, now + 1, *range(now - 1, FIRST_YEAR * 4 - 1, -1)))
    matches = [each for each in seasons if all(word in str(each) for word in words)]
    return [app_commands.Choice(name=each.label, value=str(each)) for each in matches[:MOST_CHOICES]]


@app_commands.command(description="Rank this season's anime, or another's, for you or your group")
@app_commands.describe(
    season='Such as "spring 2018", "next" or "last" (default: this one)', users=f"{USERS_HELP} (default: you)"
)
@app_commands.autocomplete(season=_suggest_seasons)
@with_filters(*(name for name in HELP if not name.endswith("_year")))
async def season(
    interaction: Interaction, season: str | None = None, users: str | None = None, *, filters: Filters
) -> None:
    app = interaction.client.app
    wanted = read_season(season or "", app.clock().date())
    who = read_users(interaction, users)
    # A season is worth browsing without a list, too.
    if not who and (await PeopleStore(app.db).profile(interaction.user.id)).has_list:
        who = [Person(interaction.user.id)]
    await _await_catalog(interaction)
    await results.answer(interaction, who, await season_query(app, wanted, filters))
