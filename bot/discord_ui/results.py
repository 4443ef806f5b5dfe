"""From a group's question to paged picks, and the controls under them."""

from collections.abc import Sequence
from dataclasses import replace

import discord

from bot.app import App
from bot.discord_ui.actions import action, chosen
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.groups import check_group, spend_fetch
from bot.discord_ui.keeping import keep_and_show, load_result, sources_of
from bot.discord_ui.pages import (
    describe_filters,
    draw_cards,
    notes,
    page_buttons,
    page_count,
    picks_on,
    rewatch_button,
    roster,
)
from bot.discord_ui.retrying import failure_screen, query_to_retry
from bot.discord_ui.screens import Screen, deferring, show
from bot.discord_ui.text import escape, length
from bot.usecases.members import ListsUnavailableError, Source, Who, as_typed, fetch_members
from bot.usecases.privacy import private_owners, without_secret_completions
from bot.usecases.recommend import recommend
from data.filters import Filters
from data.picks import Ranking
from data.results import Query, Result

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
    spend_fetch(interaction, sources)
    # Someone alone with a private list gets their reasons, where nobody else can read them.
    alone = len(sources) == 1 and private_owners(sources) == [interaction.user.id]
    await _rank_and_show(interaction, sources, replace(query, viewer=interaction.user.id if alone else None))


@action("page")
async def turn_page(interaction: Interaction, result_id: str, page: str, _role: str) -> None:
    app = interaction.client.app
    result = await load_result(app, result_id)
    assert result.ranking
    await show(interaction, await _draw(app, result, result.ranking, int(page)))


@action("genre")
async def choose_genre(interaction: Interaction, result_id: str) -> None:
    query = (await load_result(interaction.client.app, result_id)).query
    genres = tuple(genre for genre in chosen(interaction) if genre != _ANY_GENRE)
    await _rank_again(interaction, replace(query, filters=replace(query.filters, genres=genres)))


@action("rewatch")
async def allow_rewatchers(interaction: Interaction, result_id: str, seen_by: str) -> None:
    query = (await load_result(interaction.client.app, result_id)).query
    await _rank_again(interaction, replace(query, filters=replace(query.filters, seen_by=int(seen_by))))


@action("retry")
async def try_again(interaction: Interaction, result_id: str, left_out: str) -> None:
    query = await query_to_retry(interaction.client.app, result_id, left_out)
    await _rank_again(interaction, query, fetches=not int(left_out))


async def _rank_again(interaction: Interaction, query: Query, *, fetches: bool = False) -> None:
    sources = await sources_of(interaction, query)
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
        screen = failure_screen(try_again, result, error)
    else:
        result = await recommend(
            app, [without_secret_completions(member, query) for member in members], query
        )
        assert result.ranking
        screen = await _draw(app, result, result.ranking, 0)
    await keep_and_show(interaction, result, sources, screen)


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
            rewatch_button(allow_rewatchers, result.id, len(result.seats), query.filters),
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
