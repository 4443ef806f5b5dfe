"""From a group's question to paged picks, and the controls under them."""

import logging
from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.app import App
from bot.discord_ui.actions import action, chosen
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.groups import check_group, describe_failures, spend_fetch
from bot.discord_ui.pages import (
    describe_filters,
    draw_cards,
    notes,
    page_buttons,
    page_count,
    picks_on,
    roster,
)
from bot.discord_ui.screens import Row, Screen, deferring, show
from bot.discord_ui.text import escape, length
from bot.usecases.members import ListsUnavailableError, Source, Who, as_typed, fetch_members, parse_member
from bot.usecases.recommend import check_privacy, private_owners, recommend
from bot.wording import MOST_NAMED
from data.errors import InputError
from data.filters import Filters
from data.picks import Ranking
from data.results import Query, Result
from data.store.errors import StorageError
from data.store.results import ResultStore

log = logging.getLogger(__name__)

REWATCHERS = 2

_HEADER_LENGTH = 1850  # of 2,000, which leaves room to say that the result could not be saved
_ANY_GENRE = "Any genre"
# A menu holds 25 options, so these are the ones most asked for. The `genres` option takes them all.
_MENU_GENRES = (
    *("Action", "Adventure", "Award Winning", "Boys Love", "Comedy", "Drama", "Fantasy", "Girls Love"),
    *("Gourmet", "Historical", "Horror", "Isekai", "Iyashikei", "Mecha", "Music", "Mystery", "Psychological"),
    *("Romance", "School", "Sci-Fi", "Slice of Life", "Sports", "Supernatural", "Suspense"),
)


def register(bot: Bot) -> None:
    bot.add_actions(turn_page, choose_genre, allow_rewatchers, try_again)


async def answer(interaction: Interaction, who: Sequence[Who], query: Query) -> None:
    """The whole of a command that gives picks. The query's members and viewer are filled in here."""
    sources = await check_group(interaction, who)
    check_privacy(sources, query, interaction.user.id)
    spend_fetch(interaction, sources)
    # Someone alone with a private list gets their reasons, where nobody else can read them.
    alone = len(sources) == 1 and private_owners(sources) == [interaction.user.id]
    await _rank_and_show(interaction, sources, replace(query, viewer=interaction.user.id if alone else None))


@action("page")
async def turn_page(interaction: Interaction, result_id: str, page: str, _role: str) -> None:
    app = interaction.client.app
    result = await _load(app, result_id)
    assert result.ranking
    await show(interaction, await _draw(app, result, result.ranking, int(page)))


@action("genre")
async def choose_genre(interaction: Interaction, result_id: str) -> None:
    query = (await _load(interaction.client.app, result_id)).query
    genres = tuple(genre for genre in chosen(interaction) if genre != _ANY_GENRE)
    await _rank_again(interaction, replace(query, filters=replace(query.filters, genres=genres)))


@action("rewatch")
async def allow_rewatchers(interaction: Interaction, result_id: str, seen_by: str) -> None:
    query = (await _load(interaction.client.app, result_id)).query
    await _rank_again(interaction, replace(query, filters=replace(query.filters, seen_by=int(seen_by))))


@action("retry")
async def try_again(interaction: Interaction, result_id: str, left_out: str) -> None:
    """`left_out` has a bit for each member to go on without."""
    query = (await _load(interaction.client.app, result_id)).query
    members = tuple(member for place, member in enumerate(query.members) if not int(left_out) >> place & 1)
    await _rank_again(interaction, replace(query, members=members), fetches=not int(left_out))


async def _load(app: App, result_id: str) -> Result:
    if result := await ResultStore(app.db).load(result_id):
        return result
    raise InputError("These picks are no longer kept; run the command again for new ones.")


async def _sources_of(interaction: Interaction, query: Query) -> list[Source]:
    return await check_group(interaction, [parse_member(member) for member in query.members])


async def _rank_again(interaction: Interaction, query: Query, *, fetches: bool = False) -> None:
    sources = await _sources_of(interaction, query)
    check_privacy(sources, query, interaction.user.id)
    bot = interaction.client
    (bot.fetch_limit if fetches else bot.rerank_limit).spend(interaction.user.id)
    await _rank_and_show(interaction, sources, query)


async def _rank_and_show(interaction: Interaction, sources: Sequence[Source], query: Query) -> None:
    app = interaction.client.app
    query = replace(query, members=tuple(map(as_typed, sources)))
    private = query.viewer is not None and interaction.message is None
    try:
        async with deferring(interaction, private=private):
            members = await fetch_members(app, sources, interaction.user.id)
    except ListsUnavailableError as error:
        result = Result(query)
        screen = Screen(describe_failures(error), rows=[_retry_buttons(result, error)])
    else:
        result = await recommend(app, members, query)
        assert result.ranking
        screen = await _draw(app, result, result.ranking, 0)
    # A fetch can take a minute, in which a member may have asked to be forgotten, or gone private.
    if set(private_owners(await _sources_of(interaction, query))) - set(private_owners(sources)):
        raise InputError("A member has just made their list private, so ask again.")
    try:
        await ResultStore(app.db).save(result, app.clock())
    except StorageError as error:
        log.warning("%s", error)
        screen = Screen(
            f"{screen.content}\n-# No buttons this time. {escape(str(error), 110)}", screen.embeds
        )
    await show(interaction, screen)


def _retry_buttons(result: Result, error: ListsUnavailableError) -> Row:
    buttons = [try_again.button("Try again", result.id, 0, style=discord.ButtonStyle.primary)]
    if len(error.failures) < len(result.query.members):
        failed = sum(1 << failure.position for failure in error.failures)
        buttons.append(try_again.button("Go on without them", result.id, failed))
    return buttons


async def _draw(app: App, result: Result, ranking: Ranking, page: int) -> Screen:
    query, pages = result.query, page_count(ranking.picks)
    small_print = [f"Page {page + 1} of {pages}" if ranking.picks else "", describe_filters(query.filters)]
    lines = [
        f"**{escape(query.heading, 100)}**",
        *notes(
            result.seats, ranking, query.filters, catalog_loading=result.catalog_loading, viewer=query.viewer
        ),
    ]
    if any(small_print):
        lines.append("-# " + " · ".join(filter(None, small_print)))
    if result.seats:
        room = _HEADER_LENGTH - length("\n".join(lines))
        lines[0] += f" for {roster(result.seats, room)}"
    return Screen(
        "\n".join(lines),
        await draw_cards(app, picks_on(ranking.picks, page), result.seats, query.viewer),
        [
            page_buttons(turn_page, result.id, page, pages),
            [_genre_menu(result.id, query.filters)],
            _rewatch_button(result),
        ],
    )


def _genre_menu(result_id: str, filters: Filters) -> discord.ui.Select[discord.ui.View]:
    return discord.ui.Select(
        custom_id=choose_genre.custom_id(result_id),
        placeholder="Choose a genre",
        options=[
            discord.SelectOption(label=genre, default=filters.genres == (genre,))
            for genre in (_ANY_GENRE, *_MENU_GENRES)
            if genre not in filters.exclude
        ],
    )


def _rewatch_button(result: Result) -> Row:
    if len(result.seats) <= MOST_NAMED:
        return []
    if result.query.filters.seen_by:
        return [allow_rewatchers.button("Only what nobody has seen", result.id, 0)]
    return [allow_rewatchers.button("Allow a rewatcher or two", result.id, REWATCHERS)]
