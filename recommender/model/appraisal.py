"""What the model expects each member to make of some titles."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from recommender.index import Index
from recommender.likeness import likeness
from recommender.model.arrays import Floats, Rows
from recommender.model.candidates import Candidates
from recommender.model.habits import Habits
from recommender.model.judge import Judge
from recommender.model.model import Layer, Model
from recommender.model.network import sigmoid, softmax
from recommender.model.opinions import GAINS, Outcome
from recommender.model.second_opinion import with_second_opinion
from recommender.model.viewer import Viewer


class Appraisal(NamedTuple):
    """Members by titles."""

    chance: Floats  # that it is their kind of show: one they would watch
    gain: Floats  # expected if they watch it, from 0 to 2
    dud: Floats  # the chance that they then drop or dislike it
    predicted: Floats  # their score
    shortness: Floats  # by member alone: how far their list counts as a short one


def appraise(model: Model, index: Index, viewers: Sequence[Viewer], rows: Rows) -> Appraisal:
    candidates, starter = Candidates.of(rows, index.catalog, index.shelf), model.starter
    verdicts = np.stack([_verdict(starter.judges, viewer.evidence(candidates)) for viewer in viewers])
    outcomes = softmax(verdicts[..., 2:])
    scales = np.array([(viewer.opinions.mean, viewer.opinions.spread) for viewer in viewers], np.float32)
    predicted = (scales[:, :1] + scales[:, 1:] * verdicts[..., 1]).clip(1, 10)
    judged = np.stack((sigmoid(verdicts[..., 0]), outcomes @ GAINS, outcomes[..., Outcome.DUD]), axis=1)
    readings = [viewer.reading for viewer in viewers]
    chance, gain, dud = with_second_opinion(judged, readings, rows, index, starter.specialists).swapaxes(0, 1)
    for member, viewer in enumerate(viewers):
        if len(favourites := viewer.favourites):
            drawn = chance[member] * np.exp(_pull_of_favourites(favourites, rows, index))
            chance[member] = drawn / (drawn + (1 - chance[member]))
    appraisal = Appraisal(chance, gain, dud, predicted, np.array([one.shortness for one in readings]))
    return appraisal if model.layer is None else with_layer(appraisal, model.layer, index, viewers, rows)


def _verdict(judges: Sequence[Judge], evidence: Floats) -> Floats:
    verdict: Floats = np.add.reduce([judge.decide(judge.ponder(evidence)) for judge in judges]) / len(judges)
    return verdict


def _pull_of_favourites(favourites: Rows, rows: Rows, index: Index) -> Floats:
    """Log odds for being like the favourites, and from the same years.

    The judges take a few titles for a sample of a long list, and so answer with what everyone has seen.
    Favourites were chosen to describe a taste.
    """
    alike, season = likeness(rows, favourites, index), index.shelf.season
    years_apart = np.abs(season[rows, None] - season[favourites]).min(axis=1) / 4
    pull: Floats = 3.5 * (alike.mean(axis=1) + alike.max(axis=1) - 1) - 0.12 * years_apart.clip(max=10)
    return pull


def with_layer(
    base: Appraisal, layer: Layer, index: Index, viewers: Sequence[Viewer], rows: Rows
) -> Appraisal:
    """The layer says which titles draw each member. How they would turn out stays the judges' call."""
    _, columns, weights = layer.known.lookup(index.catalog.ids[rows])
    is_covered = (columns >= 0) & index.catalog.is_start[rows]
    if not is_covered.any():
        return base
    share = np.where(index.shelf.column[rows] >= 0, layer.share_of_old, layer.share_of_new)[is_covered]
    chance = base.chance.copy()
    for member, viewer in enumerate(viewers):
        slots, _, entry_weights = layer.known.lookup(viewer.anime_list.ids)
        habits = Habits.of(slots, viewer.opinions, entry_weights)
        gains = (layer.linear.weigh(habits.slots, habits.interest)[columns] * weights)[is_covered]
        local = gains.clip(min=0) / (base.gain[member, is_covered] + 0.3)
        # The layer's gains grow with the length of the list, so it only shares out what the judges expect.
        expected = chance[member, is_covered]
        if local.any():
            chance[member, is_covered] += share * (local * (expected.sum() / local.sum()) - expected)
    return base._replace(chance=chance)
