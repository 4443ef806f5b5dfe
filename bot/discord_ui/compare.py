"""/compare."""

import asyncio
import io
from collections.abc import Sequence
from typing import Any

import discord
from discord import app_commands

from bot.discord_ui.actions import action
from bot.discord_ui.cards import COLOR
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.groups import USERS_HELP, check_group, read_users, spend_fetch
from bot.discord_ui.keeping import check_consent, keep_and_show
from bot.discord_ui.pages import roster, stale_note
from bot.discord_ui.retrying import failure_screen, query_to_retry
from bot.discord_ui.screens import Screen, deferring, show
from bot.discord_ui.taste_picture import draw_tastes, drawable, percent
from bot.discord_ui.text import escape, seat_name
from bot.usecases.compare import Tastes, compare_members
from bot.usecases.member_names import Person, parse_member
from bot.usecases.members import ListsUnavailableError, Member, Who, as_typed, fetch_members
from bot.wording import listed
from data.errors import InputError
from data.results import Query, Result, Seat
from recommender.compare import LEAST_OVERLAP, Opinions, Pair

_PICTURE = "tastes.png"
# On real lists, strangers' affinity is about 0.2 at the median and 0.5 at the ninth decile.
_VERDICTS = (
    (0.5, "very alike"),
    (0.3, "alike"),
    (0.1, "a little alike"),
    (-0.1, "unrelated"),
    (-2, "at odds"),
)


def register(bot: Bot) -> None:
    bot.tree.add_command(compare)
    bot.add_actions(try_again)


@app_commands.command(description="See how alike your tastes are, with shared favorites and disagreements")
@app_commands.describe(users=f"{USERS_HELP}. One: versus you")
async def compare(interaction: Interaction, users: str) -> None:
    who = read_users(interaction, users)
    await _answer(interaction, who if len(who) > 1 else [*dict.fromkeys([Person(interaction.user.id), *who])])


@action("recompare")
async def try_again(interaction: Interaction, result_id: str, left_out: str) -> None:
    query = await query_to_retry(interaction.client.app, result_id, left_out)
    await _answer(interaction, [parse_member(member) for member in query.members])


async def _answer(interaction: Interaction, who: Sequence[Who]) -> None:
    app, sources = interaction.client.app, await check_group(interaction, who)
    if len(sources) < 2:
        raise InputError("It takes two to compare, so name someone else in users.")
    spend_fetch(interaction, sources)
    query = Query(tuple(map(as_typed, sources)))
    try:
        async with deferring(interaction):
            members = await fetch_members(app, sources, interaction.user.id)
    except ListsUnavailableError as error:
        result = Result(query)
        await keep_and_show(interaction, result, sources, failure_screen(try_again, result, error, fewest=2))
        return
    screen = await _draw(interaction, await compare_members(app, members))
    await check_consent(interaction, query, sources)
    await show(interaction, screen)


async def _draw(interaction: Interaction, tastes: Tastes) -> Screen:
    seats, comparison = [member.seat for member in tastes.members], tastes.comparison
    card = discord.Embed(description=_summary(seats, comparison.pairs), color=COLOR)
    sections = {"Shared favorites": comparison.favourites, "Sharpest disagreements": comparison.disagreements}
    for name, opinions in sections.items():
        if lines := [_opinion_line(tastes, each) for each in opinions if each.anime_id in tastes.titles]:
            card.add_field(name=name, value="\n".join(lines), inline=False)
    lines = [f"**Tastes** of {roster(seats)}", *filter(None, [stale_note(seats)])]
    if private := [seat_name(seat) for seat in seats if seat.private]:
        lines.append(f"-# Titles and scores are left out for {listed(private, 3)}: private import.")
    if all(pair.affinity is None for pair in comparison.pairs):
        return Screen("\n".join(lines), [card])
    names = [_plain_name(interaction, seat) for seat in seats]
    if (len(seats) > 2 or comparison.shared_scores) and (key := _key(seats, names)):
        card.description = f"{card.description}\n-# In the picture, {key}."
    picture = await asyncio.to_thread(draw_tastes, names, comparison)
    card.set_image(url=f"attachment://{_PICTURE}")
    card.set_footer(text="Affinity is the correlation of two people's scores, from −100% to 100%.")
    file = discord.File(io.BytesIO(picture), _PICTURE, description="How alike the members' scores are")
    return Screen("\n".join(lines), [card], files=[file])


def _summary(seats: Sequence[Seat], pairs: Sequence[Pair]) -> str:
    told = sorted(((pair.affinity, pair) for pair in pairs if pair.affinity is not None), key=lambda p: -p[0])
    too_little = f"it takes {LEAST_OVERLAP} shows that both have scored, and not all the same"
    if not told:
        return f"There is too little overlap to tell: {too_little}."
    if len(seats) == 2:
        affinity, pair = told[0]
        verdict = next(words for least, words in _VERDICTS if affinity >= least)
        # An exact count would tell someone who varies their own list what a private one holds.
        shows = "the" if any(seat.private for seat in seats) else f"the {pair.overlap:,}"
        return f"**{percent(affinity)}: {verdict}**, over {shows} shows that both have scored."
    ends = {"Most alike": told[0]} | ({"Least alike": told[-1]} if len(told) > 1 else {})
    lines = [
        f"{name}: {seat_name(seats[pair.first])} and {seat_name(seats[pair.second])}, **{percent(affinity)}**"
        for name, (affinity, pair) in ends.items()
    ]
    if len(told) < len(pairs):
        lines.append(f"A gray square has too little overlap to tell: {too_little}.")
    return "\n".join(lines)


def _key(seats: Sequence[Seat], names: Sequence[str]) -> str:
    """For the people whom the picture cannot call by their Discord names."""
    return listed(
        [
            f"{escape(name) or f'no. {number}'} is {seat_name(seat)}"
            for number, (seat, name) in enumerate(zip(seats, names, strict=True), 1)
            if seat.user_id and name in ("", drawable(_account_name(seat)))
        ]
    )


def _account_name(seat: Seat) -> str:
    return seat.name.removeprefix("anilist:")


def _opinion_line(tastes: Tastes, opinions: Opinions) -> str:
    """Five fit in a field, with the longest names."""
    title = escape(tastes.titles[opinions.anime_id].title, 60)
    if len(opinions.scores) > 2:
        return f"**{title}**: {len(opinions.scores)} of you"
    scores = (_score(tastes.members[place], opinions.anime_id, score) for place, score in opinions.scores)
    return f"**{title}**: {' · '.join(scores)}"


def _score(member: Member, anime_id: int, score: float) -> str:
    shown = "♥" if anime_id in member.favorites else f"{round(score, 1):g}"
    return f"{seat_name(member.seat)}\N{NO-BREAK SPACE}({shown})"


def _plain_name(interaction: Interaction, seat: Seat) -> str:
    """A picture cannot hold a mention, and Discord does not always say what a mentioned person is called."""
    data: dict[str, Any] = dict(interaction.data or {})
    resolved = data.get("resolved", {}).get("users", {}).get(str(seat.user_id), {})
    names = [resolved.get("global_name"), resolved.get("username"), _account_name(seat)]
    if seat.user_id == interaction.user.id:
        names = [interaction.user.display_name, interaction.user.name, *names]
    return next(filter(None, map(drawable, filter(None, names))), "")
