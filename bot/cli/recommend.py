"""Picks for people named on the command line."""

import os
from collections.abc import Sequence
from pathlib import Path

from bot.app import App
from bot.cli.picks import say_picks
from bot.cli.session import in_app
from bot.cli.terminal import note, progress_bar
from bot.jobs.refresh import fill_for_picks
from bot.usecases.member_names import NoMembersError, Person, parse_members
from bot.usecases.members import (
    ListsUnavailableError,
    Member,
    Who,
    check_group_size,
    fetch_members,
    find_sources,
)
from bot.usecases.recommend import recommend, titles_of
from data.errors import InputError
from data.filters import Filters
from data.limits import MAX_EXPORT_BYTES
from data.results import Query, Seat
from scraper.exports import read_export


def read_members(words: Sequence[str]) -> list[Who]:
    """Each counts once, in the order typed."""
    found: dict[object, Who | Path] = {}
    for word in words:
        if _is_file(word):
            found.setdefault(Path(word).resolve(), Path(word))
        elif word.strip(" ,;"):
            for who in parse_members(word):
                if isinstance(who, Person):
                    raise InputError("Mentions work only in Discord; give a MAL name or anilist:NAME.")
                found.setdefault(who, who)
    if not found:
        raise NoMembersError
    check_group_size(len(found))
    return [_read_member(each) if isinstance(each, Path) else each for each in found.values()]


@in_app
async def show_picks(app: App, who: Sequence[Who], filters: Filters, count: int, *, as_json: bool) -> None:
    # The lists come first, so that a mistyped name is told before the wait for a first catalogue.
    try:
        members = await fetch_members(app, await find_sources(app, who))
    except ListsUnavailableError as error:
        if all(isinstance(failure.error, InputError) for failure in error.failures):
            raise InputError(str(error)) from None
        raise
    with progress_bar() as progress:
        await fill_for_picks(app, progress)
    names = tuple(member.seat.name for member in members)
    result = await recommend(app, members, Query(names, filters), count=count)
    assert result.ranking
    say_picks(result.ranking, names, await titles_of(app, result.ranking.picks), as_json=as_json)
    if result.catalog_loading:
        note("Older titles are not loaded yet; `aniparty refresh` fetches the rest.")
    elif not (result.ranking.picks or result.ranking.loosen):
        note("The catalogue may be small or lack formats and dates; `aniparty refresh` fetches more.")


def _is_file(word: str) -> bool:
    """A name never holds a dot or a slash, so a file that happens to be called "ann" does not hide Ann."""
    if word.lower().endswith((".xml", ".gz")) and "://" not in word:
        return True
    return any(mark in word for mark in "./\\") and os.path.exists(word)  # noqa: PTH110


def _read_member(path: Path) -> Member:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_EXPORT_BYTES + 1)
        return Member(Seat(path.name.partition(".")[0] or path.name), read_export(content))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
