"""/link, /import and /forget. Each acts on the caller alone, and answers privately."""

import asyncio

import discord
from discord import app_commands

from bot.discord_ui.actions import action
from bot.discord_ui.client import Bot, Interaction
from bot.discord_ui.errors import DISCORD_FAILURES
from bot.discord_ui.screens import Screen, deferring, show, tell
from bot.discord_ui.text import ago, escape
from bot.usecases.accounts import choose_list, forget_person, import_export, link_account, share_import
from bot.usecases.member_names import parse_own_account
from bot.wording import counted
from data.errors import AniPartyError, InputError
from data.limits import REPLY_SECONDS
from data.store.people import PeopleStore, Profile
from scraper.exports import check_export_size

_HOW_TO_EXPORT = (
    "Export your anime list at <https://myanimelist.net/panel.php?go=export>, "
    "then use `/import` with that file as it is. Your MAL list can stay private."
)


def register(bot: Bot) -> None:
    bot.tree.add_command(link)
    bot.tree.add_command(import_)
    bot.tree.add_command(forget)
    bot.add_actions(switch_list)


@app_commands.command(
    description="Link your MyAnimeList or AniList account, so that friends can @mention you"
)
@app_commands.describe(name="Your MAL name, anilist:NAME, or a link to your profile on either")
async def link(interaction: Interaction, name: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    account = parse_own_account(name)
    interaction.client.fetch_limit.spend(user_id)
    async with deferring(interaction, private=True):
        anime_list = await link_account(app, user_id, account)
        profile = await PeopleStore(app.db).profile(user_id)
    size = counted(len(anime_list), "title")
    done = f"Linked you to **{escape(account.name)}** on {account.site.label}, with {size}."
    hint = "Now `/recommend` needs no name, and friends can @mention you in it."
    await tell(interaction, _with_spare(profile, done, hint))


@app_commands.command(name="import", description="Upload a MAL export, if your list is private")
@app_commands.describe(
    file="The .xml or .xml.gz file that MAL exports",
    share="Let cards show others what you liked, plan and have seen (default: no)",
)
async def import_(
    interaction: Interaction, file: discord.Attachment | None = None, share: bool | None = None
) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    if file:
        check_export_size(file.size)
        interaction.client.fetch_limit.spend(user_id)
    async with deferring(interaction, private=True):
        if file:
            await import_export(app, user_id, await _download(file), shared=bool(share))
        elif share is not None:
            await share_import(app, user_id, shared=share)
        profile = await PeopleStore(app.db).profile(user_id)
    if not (imported := profile.any_import):
        await tell(interaction, _HOW_TO_EXPORT)
        return
    size = counted(len(imported.anime_list), "title")
    done = f"Imported {size}." if file else f"Your list of {size} was imported {ago(imported.imported_at)}."
    await tell(interaction, _with_spare(profile, done, _sharing(imported.shared)))


@action("use")
async def switch_list(interaction: Interaction, which: str) -> None:
    app, user_id = interaction.client.app, interaction.user.id
    async with deferring(interaction):
        await choose_list(app, user_id, use_import=which == "import")
        profile = await PeopleStore(app.db).profile(user_id)
    if not profile.set_aside:
        raise InputError("That list is no longer kept; use /link or /import again.")
    await show(interaction, _with_spare(profile))


def _with_spare(profile: Profile, *lines: str) -> Screen:
    """Someone with both a link and an import is told which one counts, and can swap them."""
    if not profile.set_aside:
        return Screen("\n".join(lines))
    linked = f"your link to {escape(profile.any_account or '')}"
    used, kept, other = (
        ("your import", linked, "link") if profile.imported else (linked, "your import", "import")
    )
    return Screen(
        "\n".join([*lines, f"Picks use {used}; {kept} is set aside."]),
        rows=[[switch_list.button(f"Use my {other} instead", other)]],
    )


async def _download(file: discord.Attachment) -> bytes:
    try:
        async with asyncio.timeout(REPLY_SECONDS):
            return await file.read()
    except DISCORD_FAILURES:
        raise AniPartyError("Discord did not hand over the file; upload it again.") from None


def _sharing(shared: bool) -> str:
    if shared:
        return "Cards may show others what you liked, plan and have seen; `/import share: False` stops that."
    return "Nobody else sees its titles or scores unless you use `/import share: True`."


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
