"""Fits the judge: whether a title would be watched, and if so how it would be scored and turn out."""

from functools import partial

import numpy as np

from recommender.model.arrays import Floats, Rows
from recommender.model.model import Judge
from recommender.model.network import sigmoid, softmax
from recommender.model.opinions import Outcome
from recommender.training.descent import Learner
from recommender.training.examples import Examples

WIDTH, DEPTH, EPOCHS, BATCH = 64, 2, 6, 1024
RATE, DECAY = 6e-3, 0.1
_FEWEST_STEPS = 400


def fit_judge(examples: Examples) -> Judge:
    random, count = np.random.default_rng(2), len(examples.shift)
    sample = examples.evidence[random.integers(count, size=100_000)].astype(np.float32)
    centre, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.02)
    last_bias = np.array([-4, 0, *[0] * len(Outcome)], np.float32)
    learner = Learner(len(centre), WIDTH, DEPTH, last_bias, len(centre) ** -0.5, seed=2)
    steps = max(EPOCHS * count // BATCH, _FEWEST_STEPS)
    learner.begin(steps, rate=RATE, decay=DECAY, dropout=0.1, epsilon=1e-6)
    for _ in range(steps):
        batch = random.integers(count, size=BATCH)
        evidence = examples.evidence.take(batch, axis=0).astype(np.float32)
        loss = partial(_gradient, examples.shift[batch], examples.outcome[batch], examples.liking[batch])
        learner.learn((evidence - centre) * scale, loss)
    return Judge(centre, scale, learner.network())


def _gradient(shift: Floats, outcome: Rows, liking: Floats, outputs: Floats) -> Floats:
    gradient, watched = np.zeros_like(outputs), np.flatnonzero(outcome >= 0)
    gradient[:, 0] = sigmoid(outputs[:, 0] + shift) - (outcome >= 0)
    gradient[:, 1] = np.nan_to_num(outputs[:, 1] - liking.clip(-4, 4)) * 0.5
    gradient[watched, 2:] = softmax(outputs[watched, 2:])
    gradient[watched, 2 + outcome[watched]] -= 1
    return gradient
