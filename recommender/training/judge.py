"""Fits a judge: whether a title would be watched, and if so how it would be scored and turn out."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from recommender.model.arrays import Floats
from recommender.model.judge import Judge
from recommender.model.network import sigmoid, softmax
from recommender.model.opinions import Outcome
from recommender.training.descent import Adam, new_blocks, noise, weights_of, work_back
from recommender.training.examples import Examples, join

WIDTH, DEPTH, EPOCHS, BATCH = 64, 2, 4, 2048
RATE, DECAY = 3e-3, 0.02
_FEWEST_STEPS = 300
_BATCHES_PER_DRAW = 32


def fit_judge(examples: Sequence[Examples], seed: int) -> Judge:
    """The examples stay in their parts, since joining them would hold them in memory twice."""
    random = np.random.default_rng(seed)
    sample = _draw(examples, _BATCHES_PER_DRAW * BATCH, random).evidence.astype(np.float32)
    centre, scale = sample.mean(axis=0), 1 / (sample.std(axis=0) + 0.02)
    last_bias = np.array([-4, 0, *[0] * len(Outcome)], np.float32)
    judge = Judge(
        noise(random, len(centre) ** -0.5, len(centre), WIDTH),
        np.zeros(WIDTH, np.float32),
        new_blocks(random, WIDTH, DEPTH),
        noise(random, 0.01, WIDTH, len(last_bias)),
        last_bias,
    )
    weights = (judge.first, judge.first_bias, *weights_of(judge.blocks), judge.last, judge.last_bias)
    steps = max(EPOCHS * sum(len(part.shift) for part in examples) // BATCH, _FEWEST_STEPS)
    adam = Adam([(one, RATE, DECAY * (one.ndim > 1)) for one in weights], steps=steps, epsilon=1e-6)
    for batch in islice(_batches(examples, random), steps):
        adam.move(_gradients(judge, (batch.evidence.astype(np.float32) - centre) * scale, batch))
    first = judge.first * scale[:, None]
    return replace(judge, first=first, first_bias=judge.first_bias - centre @ first)


def _draw(examples: Sequence[Examples], count: int, random: np.random.Generator) -> Examples:
    sizes = np.array([len(part.shift) for part in examples])
    shares = zip(examples, sizes, random.multinomial(count, sizes / sizes.sum()), strict=True)
    return join([part.take(random.integers(size, size=share)) for part, size, share in shares if share])


def _batches(examples: Sequence[Examples], random: np.random.Generator) -> Iterator[Examples]:
    while True:
        drawn = _draw(examples, _BATCHES_PER_DRAW * BATCH, random)
        yield from map(drawn.take, random.permutation(len(drawn.shift)).reshape(-1, BATCH))


def _gradients(judge: Judge, evidence: Floats, batch: Examples) -> tuple[Floats, ...]:
    trace: list[tuple[Floats, Floats]] = []
    hidden = judge.ponder(evidence, trace)
    outputs, watched = judge.decide(hidden), np.flatnonzero(batch.outcome >= 0)
    at_outputs = np.zeros_like(outputs)
    at_outputs[:, 0] = sigmoid(outputs[:, 0] + batch.shift) - (batch.outcome >= 0)
    at_outputs[:, 1] = np.nan_to_num(outputs[:, 1] - batch.liking.clip(-4, 4)) * 0.5
    at_outputs[watched, 2:] = softmax(outputs[watched, 2:])
    at_outputs[watched, 2 + batch.outcome[watched]] -= 1
    at_outputs /= len(outputs)
    at_first, at_blocks = work_back(judge.blocks, trace, at_outputs @ judge.last.T)
    return (
        evidence.T @ at_first,
        at_first.sum(axis=0),
        *at_blocks,
        hidden.T @ at_outputs,
        at_outputs.sum(axis=0),
    )
