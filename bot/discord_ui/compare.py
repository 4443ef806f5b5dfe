"""/compare."""

import asyncio
import io
from collections.abc import Sequence

import discord
from discord import app_commands

from bot.discord_ui.cards import COLOR
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.groups import USERS_HELP, check_group, describe_failures, spend_fetch
from bot.discord_ui.pages import roster, stale_note
from bot.discord_ui.screens import Screen, deferring, show
from bot.discord_ui.taste_picture import draw_tastes, percent
from bot.discord_ui.text import escape, seat_name
from bot.usecases.compare import Tastes, compare_members
from bot.usecases.members import ListsUnavailableError, Person, fetch_members, parse_members
from bot.wording import listed
from data.errors import InputError
from data.results import Seat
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


@app_commands.command(description="See how alike your tastes are, with shared favorites and disagreements")
@app_commands.describe(users=f"{USERS_HELP}. One: versus you")
async def compare(interaction: Interaction, users: str) -> None:
    app, who = interaction.client.app, parse_members(users)
    if len(who) == 1:
        who = list(dict.fromkeys([Person(interaction.user.id), *who]))
    sources = await check_group(interaction, who)
    if len(sources) < 2:
        raise InputError("It takes two to compare, so name someone else in users.")
    spend_fetch(interaction, sources)
    try:
        async with deferring(interaction):
            members = await fetch_members(app, sources, interaction.user.id)
    except ListsUnavailableError as error:
        await show(interaction, Screen(describe_failures(error)))
        return
    await show(interaction, await _draw(interaction, await compare_members(app, members)))


async def _draw(interaction: Interaction, tastes: Tastes) -> Screen:
    seats, comparison = tastes.seats, tastes.comparison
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
    if any(seat.user_id for seat in seats):
        key = (f"`{number}`\N{NO-BREAK SPACE}{seat_name(seat)}" for number, seat in enumerate(seats, 1))
        lines.append(" · ".join(key))
    return "\n".join(lines)


def _opinion_line(tastes: Tastes, opinions: Opinions) -> str:
    """Five fit in a field, with the longest names."""
    title = escape(tastes.titles[opinions.anime_id].title, 60)
    if len(opinions.scores) > 2:
        return f"**{title}**: {len(opinions.scores)} of you"
    scores = (
        f"{seat_name(tastes.seats[member])}\N{NO-BREAK SPACE}{round(score, 1):g}"
        for member, score in opinions.scores
    )
    return f"**{title}**: {' · '.join(scores)}"


def _plain_name(interaction: Interaction, seat: Seat) -> str:
    """A picture cannot hold a mention, and Discord does not always say what a mentioned person is called."""
    if seat.user_id == interaction.user.id:
        return interaction.user.display_name
    known = interaction.guild.get_member(seat.user_id) if interaction.guild and seat.user_id else None
    return known.display_name if known else seat.name.removeprefix("anilist:")
