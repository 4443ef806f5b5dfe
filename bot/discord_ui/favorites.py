"""/favorites: a few titles that stand in for a list, or add to one."""

from contextlib import suppress

from discord import app_commands

from bot.app import App
from bot.discord_ui.cards import title_label
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.screens import deferring, tell
from bot.discord_ui.text import escape
from bot.discord_ui.title_options import read_title, suggest_titles, title_choice
from data.errors import InputError
from data.store.people import MAX_FAVORITES, PeopleStore
from data.titles import Title

_ADDING = ("title", "title2", "title3", "title4", "title5")


def register(bot: Bot) -> None:
    bot.tree.add_command(favorites)


async def _favorites_of(app: App, user_id: int) -> list[Title]:
    titles = await app.catalog.titles((await PeopleStore(app.db).profile(user_id)).favorites)
    return sorted((title for title in titles.values() if not title.is_adult), key=lambda title: title.title)


def _matching(titles: list[Title], typed: str) -> list[Title]:
    wanted = typed.strip().casefold()
    exact = [title for title in titles if wanted in (title.url, title.title.casefold())]
    return exact or [title for title in titles if wanted in title_label(title).casefold()]


async def _read_titles(app: App, typed: str) -> list[Title]:
    """Names hold commas too, so the text is split unless it leads to such a name."""
    parts = [part for part in typed.split(",") if part.strip()]
    if not 1 < len(parts) <= MAX_FAVORITES:
        return [await read_title(app, typed)]
    with suppress(InputError):
        whole = await read_title(app, typed)
        if any("," in name for name in (whole.title, whole.title_english or "")):
            return [whole]
    return [await read_title(app, part) for part in parts]


async def _suggest_own(interaction: Interaction, typed: str) -> list[app_commands.Choice[str]]:
    own = await _favorites_of(interaction.client.app, interaction.user.id)
    return [title_choice(title) for title in _matching(own, typed)]


@app_commands.command(description="Name a few anime you love; no account needed. With no option, see yours")
@app_commands.describe(**dict.fromkeys(_ADDING, "An anime you love"), remove="A favorite to take off")
@app_commands.autocomplete(**dict.fromkeys(_ADDING, suggest_titles), remove=_suggest_own)
async def favorites(
    interaction: Interaction,
    title: str | None = None,
    title2: str | None = None,
    title3: str | None = None,
    title4: str | None = None,
    title5: str | None = None,
    remove: str | None = None,
) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    async with deferring(interaction, private=True):
        options = filter(None, (title, title2, title3, title4, title5))
        added = [found for typed in options for found in await _read_titles(app, typed)]
        removed = _matching(await _favorites_of(app, user_id), remove) if remove else []
        if remove and len(removed) != 1:
            raise InputError("Pick the favorite to remove from the suggestions, which are your own.")
        if added or removed:
            await PeopleStore(app.db).change_favorites(
                user_id, [each.anime_id for each in added], [each.anime_id for each in removed]
            )
        kept = await _favorites_of(app, user_id)
    lines = [f"- {escape(each.title, 64)}{' (new)' if each in added else ''}" for each in kept]
    if lines:
        lines = ["**Your favorites**", *lines, "-# Picks count them as seen and loved, and may name them."]
    await tell(interaction, "\n".join(lines) or "You have no favorites; name a few with `/favorites title:`.")
