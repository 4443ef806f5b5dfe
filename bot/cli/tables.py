"""Import and export. Every file is read whole before anything is stored."""

from collections.abc import Sequence
from pathlib import Path

from bot.app import App
from bot.cli.session import run_in_app
from bot.cli.stored import read_stored
from bot.cli.terminal import say
from bot.jobs import importing
from bot.wording import counted
from data.errors import InputError
from data.store.training_lists import add_lists
from data.tables.catalog import read_catalog_and_source, write_catalog
from data.tables.files import check_table_destination
from data.tables.lists import read_lists
from data.tables.relations import read_relations, write_relations


def import_catalog(path: Path, relations_path: Path | None) -> None:
    titles, source = read_catalog_and_source(path)
    relations = read_relations(relations_path) if relations_path else None
    changed = run_in_app(lambda app: importing.import_catalog(app, titles, relations, source))
    links = f" and {counted(len(relations), 'relation')}" if relations else ""
    say(f"Imported {counted(len(titles), 'title')} ({changed:,} new or changed){links}.")


def import_lists(paths: Sequence[Path]) -> None:
    files = [read_lists(path) for path in paths]

    async def store(app: App) -> list[int]:
        async with app.db.transaction() as transaction:
            return [await add_lists(transaction, lists) for lists in files]

    for path, lists, new in zip(paths, files, run_in_app(store), strict=True):
        rows = counted(sum(len(each.anime_list) for each in lists), "row")
        say(f"Imported {counted(len(lists), 'list')} ({new:,} new) with {rows} from {path}.")


def export_catalog(path: Path, relations_path: Path | None) -> None:
    for destination in filter(None, (path, relations_path)):
        check_table_destination(destination)
    if relations_path and relations_path.resolve() == path.resolve():
        raise InputError("The titles and the relations need a file each; give --relations another name.")
    titles, relations, _ = read_stored()
    if relations_path:
        write_relations(relations, relations_path)
        say(f"Saved {counted(len(relations), 'relation')} to {relations_path}.")
    write_catalog(titles, path)
    say(f"Saved {counted(len(titles), 'title')} to {path}.")
