"""Which titles a group may be offered: the pick rules, and the filters."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from datetime import date

import numpy as np
from numpy.typing import NDArray

from data.filters import Filters
from data.genres import LABELS
from data.lists import AnimeList, Status
from recommender.catalog import KINDS, Catalog
from recommender.model.arrays import Mask, positions


def eligible(
    catalog: Catalog, lists: Sequence[AnimeList], filters: Filters, today: date, vetoed: Collection[int] = ()
) -> Mask:
    """The rows that pass every rule but "one pick a franchise", which depends on the ranking."""
    mask = _passes_filters(catalog, filters) & (catalog.start_day <= today.toordinal())
    return mask & _suits_group(catalog, lists, filters, vetoed)


def filter_to_loosen(
    catalog: Catalog,
    lists: Sequence[AnimeList],
    filters: Filters,
    today: date,
    vetoed: Collection[int] = (),
    among: Mask | None = None,
) -> str | None:
    """The name of the filter whose loosening adds the most franchises, of those `among` the given rows.

    Filters that were set come first. Failing those, it is `seen_by`, loosened by allowing one more rewatcher.
    """

    def franchises_left(trial: Filters) -> int:
        mask = eligible(catalog, lists, trial, today, vetoed)
        return len(np.unique(catalog.franchise[mask if among is None else mask & among]))

    now = franchises_left(filters)
    left = {name: franchises_left(filters.without(name)) for name in filters.as_dict()}
    if max(left.values(), default=0) <= now and filters.seen_by + 1 < len(lists):
        left = {"seen_by": franchises_left(replace(filters, seen_by=filters.seen_by + 1))}
    return max((name for name in left if left[name] > now), key=left.__getitem__, default=None)


def _passes_filters(catalog: Catalog, filters: Filters) -> Mask:
    """NaN compares false, so an unknown length or year fails. An unknown audience counts as small."""
    mask = np.ones(len(catalog), np.bool_)
    hides_ecchi = filters.ecchi == "hide" and "Ecchi" not in filters.genres
    for label in filters.genres:
        mask &= catalog.labels[:, LABELS.index(label)]
    for label in (*filters.exclude, "Ecchi") if hides_ecchi else filters.exclude:
        mask &= ~catalog.labels[:, LABELS.index(label)]
    if filters.format:
        mask &= catalog.kind == KINDS.index(filters.format)
    if filters.max_episodes:
        mask &= catalog.episodes <= filters.max_episodes
    if filters.max_hours:
        mask &= catalog.hours <= np.float32(filters.max_hours)
    if filters.from_year:
        mask &= catalog.year >= filters.from_year
    if filters.to_year:
        mask &= catalog.year <= filters.to_year
    if filters.max_members:
        mask &= ~(catalog.members > filters.max_members)
    return mask


def _suits_group(
    catalog: Catalog, lists: Sequence[AnimeList], filters: Filters, vetoed: Collection[int]
) -> Mask:
    # Each array has a spare last place, where the -1 of an id that the catalogue lacks does no harm.
    size = len(catalog) + 1
    franchise = np.append(catalog.franchise, np.int32(-1))
    viewers, franchise_viewers = np.zeros(size, np.int16), np.zeros(size, np.int16)
    is_planned, is_refused = np.zeros(size, np.bool_), np.zeros(size, np.bool_)
    for anime_list in lists:
        rows, seen = catalog.rows(anime_list.ids), anime_list.seen
        seen_rows = rows[seen]
        viewers[seen_rows] += 1
        is_planned[rows[~seen]] = True
        is_refused[rows[anime_list.statuses == Status.DROPPED.value]] = True
        # Indexing adds once to a place however often it is named, so a franchise counts once a member.
        unstored = _absent_franchises(catalog, anime_list.ids[seen][seen_rows < 0])
        franchise_viewers[np.concatenate((franchise[seen_rows], unstored))] += 1

    is_new = franchise_viewers <= filters.seen_by
    vetoed_rows = catalog.rows(list(vetoed))
    is_refused[vetoed_rows] = True
    # Otherwise a vetoed show would be replaced by its own remake.
    is_new[franchise[vetoed_rows]] = False

    mask = np.zeros(len(catalog), np.bool_)
    if filters.sequels != "only":
        mask |= catalog.is_start & is_new.take(catalog.franchise)
    if filters.sequels != "hide":
        mask |= _ready_sequels(catalog, lists)
    if filters.planned == "hide":
        # Someone who plans the second season, or the remake, has heard of this one too.
        mask &= ~(catalog.is_start & np.isin(catalog.franchise, franchise[is_planned], kind="table"))
    if filters.planned != "show":
        mask &= is_planned[:-1] == (filters.planned == "only")
    return mask & ~is_refused[:-1] & (viewers[:-1] <= filters.seen_by)


def _absent_franchises(catalog: Catalog, ids: NDArray[np.int32]) -> NDArray[np.int32]:
    """While the catalogue is still filling, a title that it lacks can yet rule out its franchise."""
    places = positions(catalog.absent_ids, ids)
    return catalog.absent_franchise.take(places[places >= 0])


def _ready_sequels(catalog: Catalog, lists: Sequence[AnimeList]) -> Mask:
    ready = np.zeros(len(catalog), np.bool_)
    lists = [anime_list for anime_list in lists if len(anime_list)]
    if not lists or not len(catalog.need_rows):
        return ready
    # One bit a member, so that a single pass over the needs serves the whole group.
    completed = np.zeros(len(catalog) + 1, np.uint64)
    for place, anime_list in enumerate(lists):
        finished = anime_list.ids[anime_list.statuses == Status.COMPLETED.value]
        completed[catalog.rows(finished)] |= np.uint64(1 << place)
    met_by = np.bitwise_or.reduceat(completed.take(catalog.need_parts), catalog.need_starts)
    ready[catalog.need_rows] = True
    ready[catalog.need_rows[met_by != (1 << len(lists)) - 1]] = False
    return ready
