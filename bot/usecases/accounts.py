"""A person giving the bot their list, and taking it all back."""

from bot.app import App
from bot.usecases.members import fetch_list, own_account
from bot.usecases.privacy import with_seat_hidden
from data.errors import InputError
from data.lists import AnimeList
from data.results import mention
from data.store.parties import PartyStore
from data.store.people import ImportedList, PeopleStore
from data.store.results import ResultStore
from scraper.accounts import Account
from scraper.errors import ListPrivateError, PrivateOrUnknownError
from scraper.exports import read_export


async def link_account(app: App, user_id: int, account: Account) -> AnimeList:
    """Nothing changes unless the account's list can be read."""
    try:
        fetched = await fetch_list(app, account, user_id)
    except (ListPrivateError, PrivateOrUnknownError) as error:
        or_unknown = isinstance(error, PrivateOrUnknownError)
        raise InputError(
            f"{account.name}'s list on {account.site.label} is private"
            + (" or was not found; check the spelling, " if or_unknown else "; ")
            + "make it public, or use /import with a MAL export."
        ) from None
    await PeopleStore(app.db).link(user_id, str(account))
    return fetched.anime_list


async def import_export(app: App, user_id: int, export: bytes, *, shared: bool) -> None:
    imported = ImportedList(await app.workers.run(read_export, export), app.clock(), shared)
    await PeopleStore(app.db).save_import(user_id, imported)
    await _hide_if_private(app, user_id)


async def share_import(app: App, user_id: int, *, shared: bool) -> None:
    await PeopleStore(app.db).share_import(user_id, shared)
    await _hide_if_private(app, user_id)


async def choose_list(app: App, user_id: int, *, use_import: bool) -> None:
    """For someone who has both a link and an import."""
    await PeopleStore(app.db).choose(user_id, use_import)
    if use_import:
        await _hide_if_private(app, user_id)


async def _hide_if_private(app: App, user_id: int) -> None:
    """Results made while their list was open would go on showing it, page by page."""
    imported = (await PeopleStore(app.db).profile(user_id)).any_import
    if imported and not imported.shared:
        await ResultStore(app.db).revise(mention(user_id), lambda result: with_seat_hidden(result, user_id))


async def forget_person(app: App, user_id: int) -> None:
    """Also deletes the results in which their linked account was named."""
    people, results = PeopleStore(app.db), ResultStore(app.db)
    # The order lets another try finish after a failure, and leaves no moment to rank for them again.
    if account := own_account(await people.profile(user_id)):
        app.lists.forget(account)
        await results.forget(str(account))
    await PartyStore(app.db).forget(user_id)
    await people.forget(user_id)
    await results.forget(mention(user_id))
    await app.db.checkpoint()
