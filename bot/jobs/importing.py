"""Takes an admin's catalogue in."""

from collections.abc import Sequence
from dataclasses import replace

from bot.app import App
from data.merging import Source
from data.titles import Relation, Title


async def import_catalog(
    app: App, titles: Sequence[Title], relations: Sequence[Relation] | None, source: Source = Source.TABLE
) -> int:
    """All or nothing. Builds the index too, so that the next command is quick. Returns the titles changed."""
    if relations is None:
        # Without the links themselves the flag would pass every sequel off as a first season.
        titles = [replace(title, relations_known=False) for title in titles]
    changed = await app.catalog.merge_import(titles, relations or (), source, app.clock())
    await app.library.update()
    return changed
