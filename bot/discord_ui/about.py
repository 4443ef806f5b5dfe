"""/help and /status."""

from datetime import UTC, datetime, time

import discord
from discord import app_commands

from bot.discord_ui.cards import COLOR
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.screens import Screen, deferring, tell
from bot.discord_ui.text import ago, escape
from bot.usecases.status import Status, read_status
from bot.wording import counted

_HELP = {
    "Get picks": (
        "`/recommend users: name1 @friend` finds anime that none of you has seen. "
        "Add `genres`, `max_hours` or other options to narrow it.\n"
        "`/party` does the whole evening: join, veto, vote, schedule."
    ),
    "Bring your list": (
        "`/link` your MAL name, or `anilist:NAME`\n"
        "`/import` a MAL export, if your list is private\n"
        "`/favorites` a few titles, if you have no list"
    ),
    "Look around": (
        "`/anime` one title, and where to start it\n"
        "`/similar` more like a title\n"
        "`/season` this season, ranked for you\n"
        "`/compare` how alike your tastes are"
    ),
    "Your data": (
        "The bot keeps your link, import, favorites, parties, and 30 days of picks. "
        "`/forget` deletes it all. For trouble, see `/status` or ask the bot's admin."
    ),
}


def register(bot: Bot) -> None:
    bot.tree.add_command(help_)
    bot.tree.add_command(status)


def _panel(title: str, sections: dict[str, str]) -> discord.Embed:
    panel = discord.Embed(title=title, color=COLOR)
    for name, value in sections.items():
        panel.add_field(name=name, value=value, inline=False)
    return panel


@app_commands.command(name="help", description="How to use AniParty")
async def help_(interaction: Interaction) -> None:
    panel = _panel("What should we watch together?", _HELP)
    panel.set_footer(text="Titles, covers and scores come from MyAnimeList.")
    await tell(interaction, Screen(embeds=[panel]))


@app_commands.command(description="How fresh the bot's data is, and whether anything is failing")
async def status(interaction: Interaction) -> None:
    async with deferring(interaction, private=True):
        found = await read_status(interaction.client.app)
    sections = {"Catalogue": _catalog(found), "Taste data": _taste(found), "Background jobs": _jobs(found)}
    await tell(interaction, Screen(embeds=[_panel("Status", sections)]))


def _catalog(status: Status) -> str:
    updated = f"updated {ago(status.catalog_updated_at)}" if status.catalog_updated_at else "never updated"
    loading = "\nOlder titles are still loading." if status.loading else ""
    return f"{counted(status.titles, 'title')}, {updated}.{loading}"


def _taste(status: Status) -> str:
    newest = ago(datetime.combine(status.taste_data_until, time(12), UTC))
    return f"Learnt from {counted(status.model_lists, 'list')}, the newest from {newest}."


def _jobs(status: Status) -> str:
    room = 1000 // len(status.jobs) - 50  # a field holds 1,024 characters, and all may fail at once
    lines = [
        f"**{job.name}** began to fail {ago(job.failing_since)}: {escape(job.error or '', room)}"
        for job in status.jobs
        if job.failing_since
    ]
    return "\n".join(lines) or "None is failing."
