"""/link, /import and /forget. Each acts on the caller alone, and answers privately."""

import asyncio

import discord
from discord import app_commands

from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.screens import defer, deferring, tell
from bot.discord_ui.text import ago, escape
from bot.usecases.accounts import forget_person, import_export, link_account, share_import
from bot.wording import counted
from data.errors import AniPartyError, InputError
from data.limits import MAX_EXPORT_BYTES, REPLY_SECONDS
from data.store.people import PeopleStore, Profile
from scraper.accounts import parse_account

_HOW_TO_EXPORT = (
    "Export your anime list at <https://myanimelist.net/panel.php?go=export>, "
    "then use `/import` with that file, zipped or not. Your MAL list can stay private."
)


def register(bot: Bot) -> None:
    bot.tree.add_command(link)
    bot.tree.add_command(import_)
    bot.tree.add_command(forget)


@app_commands.command(
    description="Link your MyAnimeList or AniList account, so that friends can @mention you"
)
@app_commands.describe(name="Your MAL name, anilist:NAME, or a link to your profile on either")
async def link(interaction: Interaction, name: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    account = parse_account(name)
    interaction.client.fetch_limit.spend(user_id)
    async with deferring(interaction, private=True):
        before = await PeopleStore(app.db).profile(user_id)
        anime_list = await link_account(app, user_id, account)
    replaced = "" if before.account == str(account) else _replaced(before)
    await tell(
        interaction,
        f"Linked you to **{escape(str(account))}**, with {counted(len(anime_list), 'title')}.{replaced}\n"
        "Now `/recommend` needs no name, and friends can @mention you in it.",
    )


@app_commands.command(name="import", description="Upload a MAL export, if your list is private")
@app_commands.describe(
    file="The .xml or .xml.gz file that MAL exports",
    share="Let cards show others what you liked, plan and have seen (default: no)",
)
async def import_(
    interaction: Interaction, file: discord.Attachment | None = None, share: bool | None = None
) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    before = await PeopleStore(app.db).profile(user_id)
    if file:
        if file.size > MAX_EXPORT_BYTES:
            raise InputError(f"An export can be {MAX_EXPORT_BYTES // 10**6} MB at most; upload it gzipped.")
        interaction.client.fetch_limit.spend(user_id)
        async with deferring(interaction, private=True):
            imported = await import_export(app, user_id, await _download(file), shared=bool(share))
        done = f"Imported {counted(len(imported.anime_list), 'title')}.{_replaced(before)}"
        await tell(interaction, f"{done}\n{_sharing(imported.shared)}")
    elif before.imported:
        await defer(interaction, private=True)
        if share is not None:
            await share_import(app, user_id, shared=share)
        size, age = counted(len(before.imported.anime_list), "title"), ago(before.imported.imported_at)
        sharing = _sharing(before.imported.shared if share is None else share)
        await tell(interaction, f"Your list of {size} was imported {age}.\n{sharing}")
    else:
        await tell(interaction, _HOW_TO_EXPORT)


async def _download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(REPLY_SECONDS):
            return await file.read()
    except DISCORD_FAILURES:
        raise AniPartyError("Discord did not hand over the file; upload it again.") from None


def _replaced(before: Profile) -> str:
    if before.account:
        return f" It takes the place of your link to {escape(before.account)}."
    return " It takes the place of the list you imported before." if before.imported else ""


def _sharing(shared: bool) -> str:
    if shared:
        return "Cards may show others what you liked, plan and have seen; `/import share: False` stops that."
    return (
        "It shapes the picks, but nobody else sees its titles or scores unless you use `/import share: True`."
    )


@app_commands.command(description="Delete everything that the bot has stored about you")
async def forget(interaction: Interaction) -> None:
    async with deferring(interaction, private=True):
        await forget_person(interaction.client.app, interaction.user.id)
    await tell(
        interaction,
        "Deleted everything about you: your link, imported list, favorites and seen titles, your place in "
        "parties and clubs, and the stored picks you were part of.\n"
        "-# Messages already posted stay in Discord until someone deletes them.",
    )
