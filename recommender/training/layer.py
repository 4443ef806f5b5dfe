"""Trains the local layer on a host's own lists, and tries it on lists that it was not shown."""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from data.lists import TrainingList
from data.titles import Relation, Title
from recommender.groups import group_worth, most_promising_first
from recommender.index import Index, build_index
from recommender.model.appraisal import appraise, with_layer
from recommender.model.arrays import Mask, Rows, best_first
from recommender.model.files import fingerprint
from recommender.model.model import Layer, Model
from recommender.model.viewer import Viewer, rough_worth, viewers_of
from recommender.ranking import SHORTLIST
from recommender.training.corpus import Person, gather_people, lay_out
from recommender.training.linear import fit_gains

_SHARES = [(new, old) for new in (0.2, 0.4, 0.6) for old in (0, 0.15, 0.3)]
_MOST_HELD_BACK = 500
# With fewer, the luck of what is hidden drowns the little that a layer adds to a good starter.
_ROUNDS = 8
_DISCOUNT = 1 / np.log2(np.arange(10) + 2)
# A gain smaller than this many standard errors may be luck.
_MARGIN = 2


@dataclass(frozen=True, slots=True)
class LayerTrial:
    """`before` and `after` are NDCG@10 on the held-back lists, of the best so far and of the new layer."""

    layer: Layer | None  # None unless it did clearly better
    before: float
    after: float
    held_back: int
    retire_old: bool = False  # the layer in use now does worse than the starter alone


def memory_needed(list_count: int, entry_count: int) -> int:
    """Bytes at the peak: the catalogue and the matrices, whose size is capped, and the lists."""
    return 750_000_000 + 2_000 * list_count + 40 * entry_count


def train_layer(
    base: Model,
    titles: Sequence[Title],
    relations: Sequence[Relation],
    lists: Sequence[TrainingList],
    *,
    in_use: Layer | None,
    progress: Callable[[str], None] = lambda _: None,
) -> LayerTrial:
    progress("Reading the lists")
    base = base.with_layer(None)
    index = build_index(titles, relations, base)
    people = gather_people(lists, index.catalog)
    shown = [one for one in people if not _is_held_back(one)]
    layout = lay_out(shown, index.catalog)
    progress("Fitting the local layer")
    linear = fit_gains(shown, [layout.habits(one) for one in shown], layout)
    last_day = max(one.fetched_on for one in lists).toordinal()
    # A title too new to have been fitted has a column of zeros, which must not be read as "nobody wants it".
    known = layout.known()
    known = replace(
        known, column=np.where(np.take(linear.counts.any(axis=0), known.column), known.column, -1)
    )
    layer = Layer("", base.starter.fingerprint, len(people), last_day, known, linear, 0, 0)

    progress("Trying it on held-back lists")
    # With no share in the mix, the new layer stands for the starter alone.
    mixes = (replace(layer, share_of_new=new, share_of_old=old) for new, old in _SHARES)
    rivals = [layer, in_use or layer, *mixes]
    held_back = sorted(filter(_is_held_back, people), key=lambda one: -one.settled_day)[:_MOST_HELD_BACK]
    random = np.random.default_rng(0)
    marked = [marks for one in held_back if (marks := _mark(one, base, index, rivals, random)) is not None]
    if len(marked) < 10:
        return LayerTrial(None, 0, 0, len(marked))
    marks = np.array(marked)
    # Each half of the people marks the mix that the other half chose, so that choosing flatters nothing.
    halves = marks[::2], marks[1::2]
    after = np.concatenate(
        [half[:, _best_rival(other)] for half, other in zip(halves, halves[::-1], strict=True)]
    )
    retire_old = bool(marks[:, 1].mean() < marks[:, 0].mean())
    before = np.concatenate([half[:, 0 if retire_old else 1] for half in halves])
    is_better = (after - before).mean() > _MARGIN * (after - before).std(ddof=1) / len(after) ** 0.5
    best = rivals[_best_rival(marks)]
    winner = replace(best, fingerprint=fingerprint(best)) if is_better else None
    return LayerTrial(winner, float(before.mean()), float(after.mean()), len(marks), retire_old)


def _is_held_back(person: Person) -> bool:
    """Decided by the list itself, so that no earlier layer was trained on what tries the next."""
    return zlib.crc32(person.anime_list.ids[:20].tobytes()) % 5 == 0


def _best_rival(marks: NDArray[np.float64]) -> int:
    return 2 + int(marks[:, 2:].mean(axis=0).argmax())


class _Question(NamedTuple):
    viewer: Viewer
    rows: Rows
    gains: NDArray[np.float32]  # by row of the catalogue


def _mark(
    person: Person, base: Model, index: Index, rivals: Sequence[Layer], random: np.random.Generator
) -> NDArray[np.float64] | None:
    """Each rival's mean NDCG on this person, or None if too little can be hidden from their list."""
    marks = []
    # People ask for recent titles as well as for any, and those are what a layer can add most to.
    is_recent = index.catalog.start_day > base.starter.last_day
    for scope in (index.catalog.is_start, index.catalog.is_start & is_recent) * _ROUNDS:
        viewer, rows, gains = _ask(person, base, index, scope, random)
        ideal = np.sort(gains[gains > 0])[::-1][: len(_DISCOUNT)]
        if len(ideal) < 2:
            continue
        appraisal = appraise(base, index, [viewer], rows)
        mixed = (with_layer(appraisal, rival, index, [viewer], rows) for rival in rivals)
        orders = (most_promising_first(best_first(group_worth(one), len(_DISCOUNT)), one) for one in mixed)
        found = [gains[rows[order]] for order in orders]
        marks.append([one @ _DISCOUNT[: len(one)] / (ideal @ _DISCOUNT[: len(ideal)]) for one in found])
    return np.mean(marks, axis=0) if marks else None


def _ask(person: Person, base: Model, index: Index, scope: Mask, random: np.random.Generator) -> _Question:
    catalog = index.catalog
    is_shown = (random.random(len(catalog)) > 0.35)[catalog.franchise[person.rows]]
    [viewer] = viewers_of([person.anime_list.where(is_shown)], catalog, index.shelf, base.starter.crowd)
    is_open = scope & ~np.isin(catalog.franchise, catalog.franchise[person.rows[is_shown]])
    is_open &= catalog.start_day <= person.settled_day
    gains, pool = np.zeros(len(catalog), np.float32), np.flatnonzero(is_open)
    gains[person.rows] = person.opinions.gains * person.opinions.watched
    return _Question(
        viewer,
        pool[best_first(rough_worth([viewer], pool, catalog, index.shelf), SHORTLIST)],
        gains * is_open,
    )
