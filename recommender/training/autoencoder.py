"""Teaches a network to find the franchises that were hidden from a list, and how much each was liked."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from recommender.model.arrays import Floats
from recommender.model.habits import CHANNELS, SUMMARIES, Habits
from recommender.model.network import Network, sigmoid
from recommender.model.opinions import HIDDEN_SHARE
from recommender.training.corpus import Layout, Person, a_few_watched
from recommender.training.descent import Learner

WIDTH = 320
DEPTH = 2
BATCH = 256
SHORT_SHARE = 0.15
MOST_HIDDEN = 0.6
# What the second half of the outputs aims at, for each Outcome, and how much that counts.
PLEASURES, PLEASURE_WEIGHT = np.array([0, 0.35, 0.5, 0.7, 1], np.float32), 3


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
        pleasures = [
            PLEASURES[person.opinions.outcome[entries]]
            for person, (entries, _) in zip(people, answers, strict=True)
        ]
        weights = np.array([person.weight for person in people], np.float32)
        settled = np.array([person.settled_day for person in people], np.int32)
        column_days, column_slots = (
            layout.catalog.start_day[layout.column_rows],
            layout.slot[layout.column_rows],
        )
        batches = -(-len(people) // BATCH)
        self._learner.begin(epochs * batches, rate=6e-3, decay=0.5, dropout=0.1, epsilon=3e-3)
        for _ in range(epochs):
            for batch in np.array_split(self._random.permutation(len(people)), batches):
                watched, pleasure = np.zeros((2, len(batch), len(column_days)), np.float32)
                is_open = np.ones((len(batch), len(layout.slot_rows)), np.bool_)
                shifts, certainty = np.zeros((2, len(batch), 1), np.float32)
                inputs = []
                for place, person in enumerate(batch):
                    shown, shifts[place], certainty[place] = self._hide(people[person], habits[person])
                    inputs.append(shown.network_inputs(len(layout.slot_rows)))
                    is_open[place, shown.slots] = False
                    watched[place, answers[person][1]], pleasure[place, answers[person][1]] = (
                        1,
                        pleasures[person],
                    )
                counts = is_open.take(column_slots, axis=1) & (column_days <= settled[batch, None])
                loss = partial(_gradient, watched, pleasure, counts * weights[batch, None], shifts, certainty)
                places, values = zip(*inputs, strict=True)
                parts = (np.concatenate(values), np.concatenate(places), np.cumsum([0, *map(len, places)]))
                self._learner.learn(csr_array(parts, shape=(len(batch), self._inputs)), loss)
        return self._learner.network(steps_per_deviation=4)

    def _hide(self, person: Person, habits: Habits) -> tuple[Habits, float, float]:
        """What is shown, a shift of the odds for how much is not, and the label of a hidden title."""
        if self._random.random() < SHORT_SHARE:
            few = person.where(a_few_watched(person, self._random))
            return self._layout.habits(few), 0, HIDDEN_SHARE
        share = self._random.uniform(0.2, MOST_HIDDEN)
        return habits.where(self._random.random(len(habits.slots)) > share), np.log(share / HIDDEN_SHARE), 1


def _gradient(
    watched: Floats, pleasure: Floats, weights: Floats, shifts: Floats, certainty: Floats, outputs: Floats
) -> Floats:
    """Of two cross-entropies: watched or not, and for what was watched, the pleasure that it gave."""
    watching, pleasing = np.hsplit(outputs, 2)
    watching[:] = (sigmoid(watching + shifts) - watched * certainty) * weights
    found = np.nonzero(watched)
    errors = (sigmoid(pleasing[found]) - pleasure[found]) * weights[found] * PLEASURE_WEIGHT
    pleasing[:] = 0
    pleasing[found] = errors
    return outputs
