"""The catalogue as the model sees it: everything about a title that is the same for every member."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from data.seasons import Season
from data.titles import Title
from recommender.catalog import KINDS, Catalog
from recommender.model.arrays import Floats, Rows, best_first, of_length, positions
from recommender.model.census import title_classes
from recommender.model.content import length_class, studio_key
from recommender.model.model import Crowd
from recommender.model.standing import Standing

LABEL_PLACES = 8
_LANDMARKS = 800
_FIRST_SEASON = Season(1970, "winter").number
_SEASONS = 4 * 100
_SPANS_IN_SEASONS = (0.5, 2.5, 10)


@dataclass(frozen=True, eq=False)
class Facets:
    """Groups that a person can lean toward, whether or not the model knows the titles in them."""

    # Rows by facet numbers: LABEL_PLACES labels (0 where it has fewer), then its studio, source, length,
    # audience class and score class.
    of_row: Rows
    share_by_year: Floats  # the part of each year's audience that each facet has


@dataclass(frozen=True, eq=False)
class Shelf:
    """Arrays run over the catalogue's rows, unless their names say otherwise."""

    standing: Standing
    slot: Rows
    column: Rows
    weight: Floats
    traits: Floats
    classes: Rows  # for the census
    taste: Floats
    facets: Facets
    season: Rows  # from 0
    audience_near_season: Floats  # spans by seasons: in millions, plus one
    taste_by_year: Floats
    landmarks: Rows  # the rows of the best-known starts
    landmark_directions: Floats  # their tastes, at a length of 1


def seasons_of(catalog: Catalog) -> Rows:
    return (catalog.season - _FIRST_SEASON).clip(0, _SEASONS - 1).astype(np.int16)


@cache
def season_nearness(seasons: int) -> Floats:
    """For each span, how much each season says about each other."""
    gaps = np.abs(np.arange(seasons)[:, None] - np.arange(seasons))
    return np.array(
        [np.exp(-0.5 * (gaps / span) ** 2) * (gaps < 5 * span) for span in _SPANS_IN_SEASONS], "f4"
    )


def build_facets(titles: Sequence[Title], catalog: Catalog, standing: Standing) -> Facets:
    """`titles` are in the catalogue's order."""
    numbers: dict[object, int] = {None: 0}
    sizes, merits = (
        np.log(standing.audience).astype(int).tolist(),
        (standing.score * 2.5).astype(int).tolist(),
    )
    of_row = np.zeros((len(titles), LABEL_PLACES + 5), np.int32)
    for row, title in enumerate(titles):
        labels = sorted(title.labels)[:LABEL_PLACES]
        keys = (
            *labels,
            *[None] * (LABEL_PLACES - len(labels)),
            ("studio", studio_key(title.studios[0])) if title.studios else None,
            ("source", title.source),
            ("length", length_class(title)),
            ("audience", sizes[row]),
            ("score", merits[row]),
        )
        of_row[row] = [numbers.setdefault(key, len(numbers)) for key in keys]
    years = seasons_of(catalog) // 4
    shares = np.zeros((_SEASONS // 4, len(numbers)), np.float32)
    np.add.at(shares, (years[:, None], of_row), _share_of_year(catalog, standing)[:, None])
    return Facets(of_row, shares[: years.max(initial=0) + 1])


def build_shelf(
    catalog: Catalog, standing: Standing, facets: Facets, described: Floats, crowd: Crowd
) -> Shelf:
    """`described` is each title's place in the taste space by its content alone."""
    slot, column, weight = crowd.known.lookup(catalog.ids)
    # A new season stands for its franchise on a list, although the model has never met it.
    slot_by_franchise = np.full(len(catalog), -1)
    slot_by_franchise[catalog.franchise[slot >= 0]] = slot[slot >= 0]
    slot = np.where(slot >= 0, slot, slot_by_franchise[catalog.franchise])

    taste = described.copy()
    taste[slot >= 0] = crowd.taste.dense[slot[slot >= 0]]
    season = seasons_of(catalog)
    taste_by_year = np.zeros((len(facets.share_by_year), taste.shape[1]), np.float32)
    np.add.at(taste_by_year, season // 4, taste * _share_of_year(catalog, standing)[:, None])
    audience_by_season = np.bincount(season, standing.audience, 4 * len(taste_by_year)).astype(np.float32)

    places = positions(crowd.known.ids, catalog.ids)
    records = np.vstack((crowd.records.dense, np.zeros_like(crowd.records.steps)))[places]
    flags = np.column_stack((places >= 0, column >= 0, slot >= 0, np.log(weight)))
    traits = np.hstack((records, flags, catalog_traits(catalog, standing)), dtype=np.float32)
    classes = title_classes(catalog, standing, season, places >= 0)
    landmarks = best_first(standing.audience * catalog.is_start, min(_LANDMARKS, int(catalog.is_start.sum())))
    return Shelf(
        standing,
        slot,
        column,
        weight,
        traits,
        classes,
        taste,
        facets,
        season,
        season_nearness(len(audience_by_season)) @ audience_by_season / 1e6 + 1,
        taste_by_year,
        landmarks,
        of_length(taste[landmarks]),
    )


def _share_of_year(catalog: Catalog, standing: Standing) -> Floats:
    """Among starts, since a franchise counts once."""
    years, audience = seasons_of(catalog) // 4, standing.audience * np.where(catalog.is_start, 1, 0.15)
    return np.divide(audience, np.bincount(years, audience)[years], dtype=np.float32)


def catalog_traits(catalog: Catalog, standing: Standing) -> Floats:
    largest = np.zeros(len(catalog), np.float32)
    np.maximum.at(largest, catalog.franchise, standing.audience)
    total = np.bincount(catalog.franchise, standing.audience)[catalog.franchise]
    episodes = np.nan_to_num(catalog.episodes, nan=12)
    minutes = np.nan_to_num(60 * catalog.hours / episodes, nan=24)
    return np.column_stack(
        (
            standing.terms[:, 1:3],
            np.log(standing.audience / largest[catalog.franchise]),
            np.log(total / largest[catalog.franchise]),
            np.log(episodes.clip(1, 200)),
            np.log(minutes.clip(1, 150)),
            catalog.is_start,
            catalog.is_adult,
            catalog.kind[:, None] == np.arange(len(KINDS) - 1),
        )
    )
