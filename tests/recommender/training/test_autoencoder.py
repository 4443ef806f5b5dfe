import numpy as np
import pytest

from recommender.model.habits import CHANNELS
from recommender.model.network import sigmoid
from recommender.training.autoencoder import AutoencoderTrainer
from recommender.training.designs import LONG_SPECIALIST, SHORT_SPECIALIST, TWIN
from tests.recommender.training.made_up_crowd import EVERYONE, LAYOUT, TRAINER

SLOTS, COLUMNS = len(LAYOUT.slot_rows), len(LAYOUT.column_rows)


def cross_entropy(logits, labels):
    return np.logaddexp(0, logits) - labels * logits


def loss(weights, traits, design, puzzles):
    """Written out plainly, in double precision."""
    *tables, mix, widen, bias, narrow, biases = weights
    pairs = zip(tables[::2], tables[1::2], strict=True)
    franchises, *heads = (own + traits[place > 0] @ shared for place, (own, shared) in enumerate(pairs))
    sums = (puzzles.shown @ franchises).reshape(-1, CHANNELS * design.width)
    hidden = sums[:, : design.width] + np.hstack((sums[:, design.width :], puzzles.censuses)) @ mix
    for block in range(len(bias)):
        hidden = hidden + np.maximum(hidden @ widen[block] + bias[block], 0) @ narrow[block]
    watching, *others = (
        hidden[:, : one.shape[1]] @ one.T + each for one, each in zip(heads, biases, strict=True)
    )
    labels, cells = np.zeros_like(watching), (puzzles.lists, puzzles.columns)
    labels[cells] = puzzles.labels
    total = (cross_entropy(watching + puzzles.shifts[:, None], labels) * puzzles.weights).sum()
    for head, said in zip(design.heads, others, strict=True):
        answers = head.answers(puzzles)
        missed = cross_entropy(said[cells], answers) if head.is_share else (said[cells] - answers) ** 2 / 2
        total += head.weight * np.nansum(missed * puzzles.labels * puzzles.weights[cells])
    return total


@pytest.mark.parametrize("design", [TWIN, SHORT_SPECIALIST, LONG_SPECIALIST], ids=["twin", "short", "long"])
def test_every_gradient_agrees_with_a_small_nudge(design):
    random = np.random.default_rng(0)
    traits = tuple(random.standard_normal((count, 3), np.float32) for count in (SLOTS, COLUMNS))
    learner = AutoencoderTrainer(design, traits, np.full(COLUMNS, 0.2, np.float32), seed=0)
    puzzles = TRAINER.setter.set(EVERYONE[90:130], design.short_share, COLUMNS, random)
    weights = [values.astype(np.float64) for values, _, _ in learner.plan()]
    for values, gradient in zip(weights, learner.gradients(puzzles), strict=True):
        before, nudge = loss(weights, traits, design, puzzles), 1e-8 * np.sign(gradient)
        values += nudge
        change = loss(weights, traits, design, puzzles) - before
        assert change > 0
        assert change == pytest.approx((nudge * gradient).sum(), rel=5e-3)


def test_a_specialist_learns_what_is_watched_among_its_own_columns():
    design = SHORT_SPECIALIST._replace(most_columns=30, batch=64)
    traits = tuple(np.ones((count, 1), np.float32) for count in (SLOTS, COLUMNS))
    learner = AutoencoderTrainer(design, traits, np.full(COLUMNS, 0.2, np.float32), seed=0)
    network = learner.fit(TRAINER.setter, EVERYONE, 30)
    puzzles = TRAINER.setter.set(EVERYONE, 1, 30, np.random.default_rng(1))
    sums = (puzzles.shown @ network.franchises.dense).reshape(len(EVERYONE), CHANNELS, -1)
    chances = sigmoid(network.run(sums, puzzles.censuses))[:, 0]
    assert chances.shape == (len(EVERYONE), 30)
    assert chances[puzzles.lists, puzzles.columns].mean() > 3 * chances[puzzles.weights > 0].mean()
