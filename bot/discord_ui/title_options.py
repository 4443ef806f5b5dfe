"""A title as an option of a slash command."""

from discord import app_commands

from bot.app import App
from bot.discord_ui.cards import title_label
from bot.discord_ui.client import Interaction
from bot.discord_ui.filter_options import MOST_CHOICES
from bot.usecases.titles import find_title, search_titles
from data.titles import Title


def title_choice(title: Title) -> app_commands.Choice[str]:
    return app_commands.Choice(name=title_label(title), value=title.url)


async def suggest_titles(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    app = interaction.client.app
    if not app.library.ready:  # suggestions cannot be deferred
        return []
    return [title_choice(title) for title in await search_titles(app, typed, MOST_CHOICES)]


async def read_title(app: App, typed: str) -> Title:
    """A suggestion, or free text. When a command is edited, Discord sends a suggestion's label instead."""
    name, is_label, _ = typed.partition(" · ")
    if is_label:
        namesakes = await search_titles(app, name, MOST_CHOICES)
        if labelled := [title for title in namesakes if title_label(title) == typed]:
            return labelled[0]
    return await find_title(app, name)
