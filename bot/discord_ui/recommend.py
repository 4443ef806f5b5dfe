"""/recommend."""

from discord import app_commands

from bot.discord_ui import results
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.filter_options import with_filters
from bot.discord_ui.groups import USERS_HELP, read_users
from bot.usecases.member_names import Person
from data.filters import Filters
from data.results import Query


def register(bot: Bot) -> None:
    bot.tree.add_command(recommend)
    results.register(bot)


@app_commands.command(description="Find anime that all of you will enjoy and none of you has seen")
@app_commands.describe(users=f"{USERS_HELP} (default: you)")
@with_filters()
async def recommend(interaction: Interaction, users: str | None = None, *, filters: Filters) -> None:
    who = read_users(interaction, users) or [Person(interaction.user.id)]
    await results.answer(interaction, who, Query(filters=filters))
