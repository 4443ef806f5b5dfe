"""One page of picks: the text above the cards, the cards, and the buttons that turn it."""

import math
from collections.abc import Sequence

import discord

from bot.app import App
from bot.discord_ui.actions import Action
from bot.discord_ui.cards import pick_card
from bot.discord_ui.screens import Row
from bot.discord_ui.text import ago, escape, length, seat_name
from bot.usecases.privacy import prying_filters
from bot.usecases.recommend import titles_of
from bot.wording import MOST_NAMED, few_left, listed
from data.filters import Filters
from data.limits import PICKS_PER_PAGE
from data.picks import Pick, Ranking
from data.results import Seat

_REWATCHERS = 2


def page_count(picks: Sequence[Pick]) -> int:
    return max(1, math.ceil(len(picks) / PICKS_PER_PAGE))


def picks_on(picks: Sequence[Pick], page: int) -> Sequence[Pick]:
    """Pages count from 0."""
    return picks[page * PICKS_PER_PAGE : (page + 1) * PICKS_PER_PAGE]


async def draw_cards(
    app: App, picks: Sequence[Pick], seats: Sequence[Seat], viewer: int | None = None
) -> list[discord.Embed]:
    titles = await titles_of(app, picks)
    return [pick_card(pick, seats, titles, viewer) for pick in picks if pick.anime_id in titles]


def page_buttons(turn: Action, key: object, page: int, pages: int) -> Row:
    """The handler gets `key`, the page and the button's role, which keeps two ways to one page distinct."""
    if pages == 1:
        return []
    targets = {"First": 0, "Previous": max(0, page - 1), "Next": min(pages - 1, page + 1), "Last": pages - 1}
    return [
        turn.button(
            label,
            key,
            target,
            label.lower(),
            style=discord.ButtonStyle.primary if label == "Next" else discord.ButtonStyle.secondary,
            disabled=target == page,
        )
        for label, target in targets.items()
    ]


def rewatch_button(allow: Action, key: object, members: int, filters: Filters) -> Row:
    """The handler gets `key` and the new `seen_by`. Only a large group runs short of unseen titles."""
    if members <= MOST_NAMED:
        return []
    if filters.seen_by:
        return [allow.button("Only what nobody has seen", key, 0)]
    return [allow.button("Allow a rewatcher or two", key, _REWATCHERS)]


def roster(seats: Sequence[Seat], limit: int = 1300) -> str:
    """The default has room for the largest group."""
    names = [
        seat_name(seat) + (f" (imported {ago(seat.imported_at)})" if seat.imported_at else "")
        for seat in seats
    ]
    shown = len(names)
    while length(listed(names, shown)) > limit:
        shown -= 1
    return listed(names, shown)


def describe_filters(filters: Filters) -> str:
    """As they would be typed. Empty when all are at their defaults."""
    parts = [
        f"{name}: {', '.join(value) if isinstance(value, list) else _plain(value)}"
        for name, value in filters.as_dict().items()
    ]
    return escape(" · ".join(parts), 200)


def _plain(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def stale_note(seats: Sequence[Seat]) -> str:
    """Empty when every list is fresh."""
    stale = [(seat.stale_since, seat_name(seat)) for seat in seats if seat.stale_since]
    if not stale:
        return ""
    whose = listed([name for _, name in stale], 2)
    return f"The list site is not answering, so this uses a copy from {ago(min(stale)[0])} for {whose}."


def notes(
    seats: Sequence[Seat],
    ranking: Ranking,
    filters: Filters,
    *,
    catalog_loading: bool,
    viewer: int | None = None,
) -> list[str]:
    """What a reader must know to trust the picks: a line each, and 450 characters in all."""
    lines = []
    if advice := few_left(ranking, f"`{ranking.loosen}`"):
        lines.append(advice)
    if stale := stale_note(seats):
        lines.append(stale)
    if (prying := prying_filters(filters)) and any(seat.is_hidden_from(viewer) for seat in seats):
        names = listed([f"`{name}`" for name in prying])
        lines.append(f"{names} cannot draw on a private list without its owner's `/import share: True`.")
    if catalog_loading:
        lines.append("Older titles are still loading, so there will be more to pick from soon.")
    return lines
