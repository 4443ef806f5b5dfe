"""Teaches a network to find the franchises that were hidden from a list, and how much each was liked."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from recommender.model.arrays import Floats
from recommender.model.habits import CHANNELS, SUMMARIES, Habits
from recommender.model.network import Network, sigmoid
from recommender.training.corpus import Layout, Person
from recommender.training.descent import Learner

WIDTH = 320
DEPTH = 1
BATCH = 256
# The outputs are the odds of having watched a title that is not on the list, if this share of it is hidden.
HIDDEN_SHARE = 0.3
SHORT_SHARE = 0.15
RATE, DECAY, DROPOUT, EPSILON, MOST_HIDDEN, GAIN_WEIGHT = 4e-3, 0.1, 0.25, 1e-3, 0.6, 1.0


class AutoencoderTrainer:
    """Can go on learning from more people after a network has been taken from it."""

    def __init__(self, layout: Layout, watch_rates: Floats) -> None:
        self._layout, self._random = layout, np.random.default_rng(1)
        self._inputs = CHANNELS * len(layout.slot_rows) + SUMMARIES
        odds = np.log(HIDDEN_SHARE * watch_rates[layout.column_rows] + 1e-4)
        self._learner = Learner(
            self._inputs, WIDTH, DEPTH, np.append(odds, np.zeros_like(odds)), 0.05, seed=1
        )

    def fit(self, people: Sequence[Person], epochs: int) -> Network:
        layout = self._layout
        habits = [layout.habits(person) for person in people]
        answers = [layout.watched_columns(person) for person in people]
        gains = [person.opinions.gains[entries] for person, (entries, _) in zip(people, answers, strict=True)]
        weights = np.array([person.weight for person in people], np.float32)
        settled = np.array([person.settled_day for person in people], np.int32)
        column_days, column_slots = (
            layout.catalog.start_day[layout.column_rows],
            layout.slot[layout.column_rows],
        )
        batches = -(-len(people) // BATCH)
        self._learner.begin(epochs * batches, rate=RATE, decay=DECAY, dropout=DROPOUT, epsilon=EPSILON)
        for _ in range(epochs):
            for batch in np.array_split(self._random.permutation(len(people)), batches):
                watched, gain = np.zeros((2, len(batch), len(column_days)), np.float32)
                is_open = np.ones((len(batch), len(layout.slot_rows)), np.bool_)
                shifts, certainty = np.zeros((2, len(batch), 1), np.float32)
                inputs = []
                for place, person in enumerate(batch):
                    shown, shifts[place], certainty[place] = self._hide(habits[person])
                    inputs.append(shown.network_inputs(len(layout.slot_rows)))
                    is_open[place, shown.slots] = False
                    watched[place, answers[person][1]], gain[place, answers[person][1]] = 1, gains[person]
                counts = is_open.take(column_slots, axis=1) & (column_days <= settled[batch, None])
                loss = partial(_gradient, watched, gain, counts * weights[batch, None], shifts, certainty)
                places, values = zip(*inputs, strict=True)
                parts = (np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)]))
                self._learner.learn(csr_array(parts, shape=(len(batch), self._inputs)), loss)
        return self._learner.network(steps_per_deviation=4)

    def _hide(self, habits: Habits) -> tuple[Habits, float, float]:
        """What is shown; a shift that corrects the odds for how much is not; and the label of a hidden title."""
        chances = self._random.random(len(habits.slots))
        if self._random.random() < SHORT_SHARE:
            few = np.argsort(chances - habits.watched)[: self._random.integers(1, 12)]
            keep, shift, label = few[habits.watched[few] > 0], 0.0, HIDDEN_SHARE
        else:
            share = self._random.uniform(0.2, MOST_HIDDEN)
            keep, shift, label = np.flatnonzero(chances > share), np.log(share / HIDDEN_SHARE), 1.0
        shown = Habits(habits.slots[keep], habits.watched[keep], habits.liking[keep], habits.planned[keep])
        return shown, shift, label


def _gradient(
    watched: Floats, gain: Floats, weights: Floats, shifts: Floats, certainty: Floats, outputs: Floats
) -> Floats:
    """Of two cross-entropies: watched or not, and for what was watched, the gain as a share of the most."""
    watching, gaining = np.hsplit(outputs, 2)
    watching[:] = (sigmoid(watching + shifts) - watched * certainty) * weights
    found = np.nonzero(watched)
    errors = (sigmoid(gaining[found]) - gain[found] / 2) * weights[found] * GAIN_WEIGHT
    gaining[:] = 0
    gaining[found] = errors
    return outputs
