"""Examples for the judge: part of a list is hidden, and the evidence from the rest is set against it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from recommender.catalog import Catalog
from recommender.model.arrays import Floats, Mask, Rows
from recommender.model.candidates import Candidates
from recommender.model.model import Crowd
from recommender.model.opinions import HIDDEN_SHARE
from recommender.model.shelf import Shelf
from recommender.model.viewer import Viewer, rough_chance, viewers_of
from recommender.training.corpus import Person, a_few_of, chunks
from recommender.training.crowd import CrowdTrainer

_QUESTIONS_PER_PERSON, _MOST_QUESTIONS = 8, 32_000
_FORGOTTEN_YEARS = (2, 4, 6)
_WATCHED_PER_QUESTION, _MOST_WATCHED = 30, 300
_UNWATCHED_PER_QUESTION = 70
_ASKED_AT_ONCE = 128


class Examples(NamedTuple):
    """One row for each pair of a question and a title."""

    evidence: NDArray[np.float16]
    shift: Floats  # how far hiding and sampling moved the log odds of "watched"
    outcome: Rows  # -1 where it was not watched
    liking: Floats  # on the scale that the shown part suggests; NaN where it was not scored

    def take(self, places: Rows) -> "Examples":
        evidence = self.evidence.take(places, axis=0)
        return Examples(evidence, self.shift[places], self.outcome[places], self.liking[places])


class View(NamedTuple):
    """The model as it is, or as it would be had its lists ended on `last_day`."""

    crowd: Crowd
    shelf: Shelf
    last_day: int


class _Question(NamedTuple):
    person: Person
    is_shown: Mask  # by entry, as is the next
    is_hidden: Mask
    is_open: Mask  # the rows that may be asked about
    share: float  # that was hidden


def examine(trainer: CrowdTrainer, crowd: Crowd, people: Sequence[Person], seed: int) -> list[Examples]:
    """Some questions go to a model that has forgotten its last years, as any model in use soon has."""
    random = np.random.default_rng(seed)
    days = np.array([person.settled_day for person in people])
    eras = days // 1000
    # Each era of lists is asked about as often as the root of its size, so that a small new one counts.
    chances = np.bincount(eras)[eras] ** -0.5
    count = min(_QUESTIONS_PER_PERSON * len(people), _MOST_QUESTIONS)
    # Evenly spaced, so that people of one era are asked equally often.
    asked = np.searchsorted(np.cumsum(chances), (np.arange(count) + 0.5) * chances.sum() / count)
    years = np.where(random.random(count) < 0.6, 0, random.choice(_FORGOTTEN_YEARS, count))
    era_ends = {era: int(days[eras == era].max()) for era in set(eras.tolist())}
    ends = np.array([era_ends[era] for era in eras[asked].tolist()])
    last_days = np.where(years > 0, ends - 365 * years, days.max())
    examples = []
    for last_day in np.unique(last_days).tolist():
        view = View(*trainer.as_of(crowd, last_day), last_day)
        for chunk in chunks([people[one] for one in asked[last_days == last_day]], _ASKED_AT_ONCE):
            examples.append(_ask(chunk, trainer.catalog, view, random))
    return examples


def _ask(people: Sequence[Person], catalog: Catalog, view: View, random: np.random.Generator) -> Examples:
    questions = [_hide(person, catalog, random) for person in people]
    lists = [one.person.anime_list.where(one.is_shown) for one in questions]
    viewers = viewers_of(lists, catalog, view.shelf, view.crowd)
    return join([_answer(*both, catalog, view, random) for both in zip(questions, viewers, strict=True)])


def _answer(
    question: _Question, viewer: Viewer, catalog: Catalog, view: View, random: np.random.Generator
) -> Examples:
    person, _, is_hidden, is_open, share = question
    is_open &= catalog.start_day <= person.settled_day
    entries = np.flatnonzero(is_hidden & person.opinions.watched & is_open[person.rows])
    is_open[person.rows[entries]] = False
    others = np.flatnonzero(is_open)

    # Unwatched titles are sampled where mistakes would show: among the plausible ones.
    rows = np.concatenate((person.rows[entries], others))
    appeal = rough_chance([viewer], rows, catalog, view.shelf) ** 0.8
    appeal *= np.where(catalog.start_day[rows] > view.last_day, 2, 1)
    chance = (appeal * (_UNWATCHED_PER_QUESTION / (appeal.sum() + 1e-9))).clip(1e-4, 1)
    # This goes by what is shown, as a judge cannot undo a thinning that depends on what it is not told.
    # Only the very longest lists are cut by their true length.
    likely = len(viewer.history.rows) / (1 - share) * share * 0.6
    watched_chance = min(_WATCHED_PER_QUESTION / (likely + 1), _MOST_WATCHED / (len(entries) + 1), 1)
    is_watched = np.arange(len(rows)) < len(entries)
    kept = np.flatnonzero(random.random(len(rows)) < np.where(is_watched, watched_chance, chance))
    entries = entries[kept[is_watched[kept]]]

    outcome, liking = np.full(len(kept), -1, np.int8), np.full(len(kept), np.nan, np.float32)
    outcome[: len(entries)] = person.opinions.outcome[entries]
    scores = np.where(person.opinions.scored[entries], person.anime_list.scores[entries], np.nan)
    liking[: len(entries)] = (scores - viewer.opinions.mean) / viewer.opinions.spread
    shift = np.log(share / HIDDEN_SHARE * watched_chance / chance[kept]).astype(np.float32)
    evidence = viewer.evidence(Candidates.of(rows[kept], catalog, view.shelf))
    return Examples(evidence.astype(np.float16, order="C"), shift, outcome, liking)


def _hide(person: Person, catalog: Catalog, random: np.random.Generator) -> _Question:
    style, share = random.random(), random.uniform(0.2, 0.45)
    if style < 0.1:  # single titles, from which the judge learns about sequels
        is_hidden = random.random(len(person.rows)) < share
        is_open = np.ones(len(catalog), np.bool_)
        is_open[person.rows[~is_hidden]] = False
        return _Question(person, ~is_hidden, is_hidden, is_open, share)

    franchises = catalog.franchise[person.rows]
    is_hidden = (random.random(len(catalog)) < share)[franchises]
    is_shown = ~is_hidden
    if style < 0.32:
        watched = np.flatnonzero(is_shown & person.opinions.watched)
        is_shown[:] = False
        is_shown[watched[a_few_of(np.array([len(watched)]), random)[0]]] = True
    is_taken = np.zeros(len(catalog), np.bool_)
    is_taken[franchises[is_shown]] = True
    return _Question(person, is_shown, is_hidden, catalog.is_start & ~is_taken[catalog.franchise], share)


def join(examples: Sequence[Examples]) -> Examples:
    return Examples(*(np.concatenate(parts) for parts in zip(*examples, strict=True)))
