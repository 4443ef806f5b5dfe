"""Short ways to write titles, relations and lists."""

from datetime import date
from itertools import pairwise

from data.lists import AnimeList, Status
from data.titles import Relation, Title

TODAY = date(2027, 1, 2)


def title(anime_id, name=None, kind="TV", year=2000, **fields):
    fields = {"start_date": f"{year}-04-05" if year else None, "relations_known": True} | fields
    return Title(anime_id, name or f"{anime_id}x{anime_id}", type=kind, year=year, **fields)


def chain(*ids):
    """Each is the sequel of the one before."""
    pairs = pairwise(ids)
    return [link for a, b in pairs for link in (Relation(a, b, "sequel"), Relation(b, a, "prequel"))]


def listing(*completed, **others):
    """`listing(1, 2, dropped=[3])`"""
    entries = [(anime_id, 0, Status[name.upper()]) for name, ids in others.items() for anime_id in ids]
    return AnimeList.of([(anime_id, 0, Status.COMPLETED) for anime_id in completed] + entries)


def scoring(scores):
    return AnimeList.of((anime_id, score, Status.COMPLETED) for anime_id, score in scores.items())


def unscored(anime_list):
    return AnimeList.of((anime_id, 0, status) for anime_id, _, status in anime_list.entries())


def ids_where(catalog, mask):
    return set(catalog.ids[mask].tolist())


def franchises(catalog):
    return sorted(
        sorted(ids_where(catalog, catalog.franchise == number)) for number in set(catalog.franchise)
    )
