"""Examples for the judge: part of a list is hidden, and the evidence from the rest is set against it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Mask, Rows
from recommender.model.model import Crowd
from recommender.model.opinions import HIDDEN_SHARE
from recommender.model.shelf import Shelf
from recommender.model.viewer import Viewer, rough_chance
from recommender.training.corpus import Person, a_few_watched

_WATCHED_PER_QUESTION = 30
_UNWATCHED_PER_QUESTION = 70


class Examples(NamedTuple):
    """One row for each pair of a question and a title."""

    evidence: NDArray[np.float16]
    shift: Floats  # how far hiding and sampling moved the log odds of "watched"
    outcome: Rows  # -1 where it was not watched
    liking: Floats  # on the scale that the shown part suggests; NaN where it was not scored


class View(NamedTuple):
    """The model as it is, or as it would be had its lists ended on `last_day`."""

    crowd: Crowd
    shelf: Shelf
    last_day: int


def ask(person: Person, catalog: Catalog, view: View, random: np.random.Generator) -> Examples:
    is_shown, is_hidden, is_open, share = _hide(person, catalog, view, random)
    viewer = Viewer(person.anime_list.where(is_shown), catalog, view.shelf, view.crowd)
    is_open &= catalog.start_day <= person.settled_day
    entries = np.flatnonzero(is_hidden & person.opinions.watched & is_open[person.rows])
    is_open[person.rows[entries]] = False
    others = np.flatnonzero(is_open)

    # Unwatched titles are sampled where mistakes would show: among the plausible ones.
    rows = np.concatenate((person.rows[entries], others))
    appeal = rough_chance([viewer], rows, catalog, view.shelf) ** 0.8
    appeal *= np.where(catalog.start_day[rows] > view.last_day, 2, 1)
    chance = (appeal * (_UNWATCHED_PER_QUESTION / (appeal.sum() + 1e-9))).clip(1e-4, 1)
    watched_chance = min(_WATCHED_PER_QUESTION / (len(person.seen_rows) * share * 0.6), 1)
    is_watched = np.arange(len(rows)) < len(entries)
    kept = np.flatnonzero(random.random(len(rows)) < np.where(is_watched, watched_chance, chance))
    entries = entries[kept[is_watched[kept]]]

    outcome, liking = np.full(len(kept), -1, np.int8), np.full(len(kept), np.nan, np.float32)
    outcome[: len(entries)] = person.opinions.outcome[entries]
    scores = np.where(person.opinions.scored[entries], person.anime_list.scores[entries], np.nan)
    liking[: len(entries)] = (scores - viewer.opinions.mean) / viewer.opinions.spread
    shift = np.log(share / HIDDEN_SHARE * watched_chance / chance[kept]).astype(np.float32)
    return Examples(viewer.evidence(rows[kept]).astype(np.float16, order="C"), shift, outcome, liking)


def _hide(
    person: Person, catalog: Catalog, view: View, random: np.random.Generator
) -> tuple[Mask, Mask, Mask, float]:
    """The entries shown and hidden, the rows that may be asked about, and the share that was hidden."""
    style, share = random.random(), random.uniform(0.2, 0.45)
    if style < 0.13:  # single titles, from which the judge learns about sequels
        is_hidden = random.random(len(person.rows)) < share
        is_open = np.ones(len(catalog), np.bool_)
        is_open[person.rows[~is_hidden]] = False
        return ~is_hidden, is_hidden, is_open, share

    franchises = catalog.franchise[person.rows]
    is_hidden = (random.random(len(catalog)) < share)[franchises]
    is_shown = a_few_watched(person, random, ~is_hidden) if style < 0.3 else ~is_hidden
    is_taken = np.zeros(len(catalog), np.bool_)
    is_taken[franchises[is_shown]] = True
    return is_shown, is_hidden, catalog.is_start & ~is_taken[catalog.franchise], share


def join(examples: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(parts) for parts in zip(*examples, strict=True)))
