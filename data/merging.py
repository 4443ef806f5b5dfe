"""What is kept when two sources describe one title."""

from dataclasses import fields, replace
from enum import Enum, auto
from typing import Any

from data.titles import Title


class Source(Enum):
    """Where a description came from."""

    OLD_TABLE = auto()  # Kaggle's anime.csv, whose figures are from 2016
    TABLE = auto()  # an imported catalogue, of unknown age
    WEBSITE = auto()  # current, but a page may show only some of the genres
    API = auto()  # current and complete

    @property
    def is_live(self) -> bool:
        return self in (Source.WEBSITE, Source.API)


_FIELDS = frozenset(field.name for field in fields(Title))
_NAME_LISTS = frozenset({"synonyms", "genres", "themes", "demographics", "studios"})
_DATES = frozenset({"start_date", "end_date"})
# The website rounds lengths and folds rare formats into common ones, so it only fills those in.
_CURRENT_ON_WEBSITE = _FIELDS - _NAME_LISTS - {"type", "duration_min", "synopsis", "season", "year"}


def merge_title(stored: Title, incoming: Title, source: Source, *, stored_is_live: bool) -> Title:
    """Silence erases nothing, a source overrules only what it knows better, and adult stays adult."""
    overrules = _fields_overruled(source, stored_is_live)
    changes: dict[str, Any] = {}
    for name in _FIELDS:
        old, new = getattr(stored, name), getattr(incoming, name)
        if not new or new == old or (name in _DATES and old and old.startswith(new)):
            continue
        if not old or name in overrules:
            changes[name] = new
        elif name in _NAME_LISTS and source is not Source.OLD_TABLE:
            changes[name] = tuple(dict.fromkeys(old + new))
    if source is Source.WEBSITE:
        if len(incoming.synopsis or "") > len(stored.synopsis or ""):
            changes["synopsis"] = incoming.synopsis  # an announcement's one line has given way to a real one
        if "start_date" in changes:
            changes |= {"season": incoming.season or stored.season, "year": incoming.year or stored.year}
    merged = replace(stored, **changes)
    if (stored.is_adult or incoming.is_adult) and not merged.is_adult:
        return replace(merged, nsfw=True)
    return merged


def _fields_overruled(source: Source, stored_is_live: bool) -> frozenset[str]:
    if source is Source.API:
        return _FIELDS - {"synonyms"}  # tables carry other sites' synonyms too, and search uses them all
    if source is Source.WEBSITE:
        return _CURRENT_ON_WEBSITE
    if source is Source.TABLE and not stored_is_live:
        return _FIELDS
    return frozenset()
