"""What is offered when a list could not be had."""

from dataclasses import replace

import discord

from bot.app import App
from bot.discord_ui.actions import Action
from bot.discord_ui.groups import describe_failures
from bot.discord_ui.keeping import load_result
from bot.discord_ui.screens import Screen
from bot.usecases.members import ListsUnavailableError
from data.results import Query, Result


def failure_screen(retry: Action, result: Result, error: ListsUnavailableError, fewest: int = 1) -> Screen:
    """The handler gets the result's id and `left_out`. It takes `fewest` members to go on."""
    buttons = [retry.button("Try again", result.id, 0, style=discord.ButtonStyle.primary)]
    if len(result.query.members) - len(error.failures) >= fewest:
        failed = sum(1 << failure.position for failure in error.failures)
        buttons.append(retry.button("Go on without them", result.id, failed))
    return Screen(describe_failures(error), rows=[buttons])


async def query_to_retry(app: App, result_id: str, left_out: str) -> Query:
    """`left_out` has a bit for each member to go on without."""
    query = (await load_result(app, result_id)).query
    members = tuple(member for place, member in enumerate(query.members) if not int(left_out) >> place & 1)
    return replace(query, members=members)
