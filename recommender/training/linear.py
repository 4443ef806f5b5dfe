"""A ridge regression from the franchises on a list to each start, with its own franchise held at zero."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from scipy import linalg
from sklearn.utils.extmath import randomized_svd

from recommender.model.habits import Habits
from recommender.model.linear import Linear
from recommender.model.matrix import Matrix
from recommender.training.corpus import Layout, Person, by_slot, chunks

# The weights are mostly noise at this size of data, so coarse steps cost nothing that can be measured.
_STEPS_PER_DEVIATION = 1.5
_COHORT_DAYS = 183
_PENALTY, _PENALTY_BY_USE = 150, 1.2
_BROAD_TASTES = 48


def fit_linear(people: Sequence[Person], habits: Sequence[Habits], layout: Layout) -> Linear:
    """The broad tastes are the directions in which people's interests differ most."""
    gains = fit_gains(people, habits, layout)
    weighed = [
        one.interest * np.float32(person.weight**0.5) for one, person in zip(habits, people, strict=True)
    ]
    interests = by_slot(habits, weighed, len(layout.slot_rows))
    spread = np.sqrt((interests * interests).mean(axis=0) + 0.003)
    tastes = randomized_svd(interests / spread, _BROAD_TASTES, n_oversamples=20, random_state=0)[2]
    return Linear(gains, Matrix.of((tastes / spread).T.copy()), Matrix.of((tastes * spread) @ gains.counts))


def fit_gains(people: Sequence[Person], habits: Sequence[Habits], layout: Layout) -> Matrix:
    """Each column is fitted to the lists that were collected after it aired, and to no others."""
    slots, columns = len(layout.slot_rows), len(layout.column_rows)
    gram, moments = np.zeros((slots, slots), np.float32), np.zeros((slots, columns), np.float32)
    weights = np.zeros((slots, columns), np.float32)
    column_days = layout.catalog.start_day[layout.column_rows]
    days = [person.settled_day for person in people]
    newest_first = sorted(range(len(people)), key=lambda one: -days[one])
    cohorts = [list(cohort) for _, cohort in groupby(newest_first, lambda one: days[one] // _COHORT_DAYS)]
    next_days = [days[cohort[-1]] for cohort in cohorts[1:]] + [0]
    for cohort, next_day in zip(cohorts, next_days, strict=True):
        for chunk in chunks(cohort):
            inputs, targets = np.zeros((len(chunk), slots), "f4"), np.zeros((len(chunk), columns), "f4")
            for place, one in enumerate(chunk):
                person, (entries, watched) = people[one], layout.watched_columns(people[one])
                inputs[place, habits[one].slots] = habits[one].interest * person.weight**0.5
                targets[place, watched] = person.opinions.gains[entries] * person.weight**0.5
            gram += inputs.T @ inputs
            moments += inputs.T @ targets
        due = np.flatnonzero((column_days > next_day) & (column_days <= days[cohort[-1]]))
        if len(due):
            penalised = gram + np.diag(_PENALTY + _PENALTY_BY_USE * np.diag(gram))
            inverse = linalg.inv(penalised, overwrite_a=True, assume_a="pos")
            free, own = inverse @ moments[:, due], layout.slot[layout.column_rows[due]]
            weights[:, due] = free - inverse[:, own] * (free[own, np.arange(len(due))] / inverse[own, own])
    return Matrix.of(weights, _STEPS_PER_DEVIATION)
