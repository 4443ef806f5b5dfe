"""A person giving the bot their list, and taking it all back."""

from bot.app import App
from bot.usecases.members import account_of, fetch_list
from data.errors import InputError
from data.lists import AnimeList
from data.results import mention
from data.store.parties import PartyStore
from data.store.people import ImportedList, PeopleStore
from data.store.results import ResultStore
from scraper.accounts import Account
from scraper.exports import read_export


async def link_account(app: App, user_id: int, account: Account) -> AnimeList:
    """Nothing changes unless the account's list can be read."""
    fetched = await fetch_list(app, account, user_id)
    await PeopleStore(app.db).link(user_id, str(account))
    return fetched.anime_list


async def import_export(app: App, user_id: int, export: bytes, *, shared: bool) -> ImportedList:
    imported = ImportedList(await app.workers.run(read_export, export), app.clock(), shared)
    if not imported.anime_list:
        raise InputError("That export has no anime in it; export your anime list, or use /favorites.")
    if not shared:
        await _withdraw_results(app, user_id)
    await PeopleStore(app.db).save_import(user_id, imported)
    return imported


async def share_import(app: App, user_id: int, *, shared: bool) -> None:
    if not shared:
        await _withdraw_results(app, user_id)
    await PeopleStore(app.db).share_import(user_id, shared)


async def _withdraw_results(app: App, user_id: int) -> None:
    """Results made while their list was open would go on showing it, page by page."""
    profile = await PeopleStore(app.db).profile(user_id)
    if profile.account or (profile.imported and profile.imported.shared):
        await ResultStore(app.db).forget([mention(user_id)])


async def forget_person(app: App, user_id: int) -> None:
    """Also deletes the results in which their linked account was named."""
    people = PeopleStore(app.db)
    names = [mention(user_id)]
    if account := account_of(await people.profile(user_id)):
        app.lists.forget(account)
        names.append(str(account))
    await PartyStore(app.db).forget(user_id)  # first, or a party could rank for them again meanwhile
    await ResultStore(app.db).forget(names)
    await people.forget(user_id)  # last, so that after a failure another try still knows the account
    await app.db.checkpoint()
