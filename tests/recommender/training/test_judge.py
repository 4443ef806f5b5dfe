import numpy as np

from recommender.model.network import sigmoid
from recommender.model.opinions import Outcome
from recommender.training.examples import Examples
from recommender.training.judge import fit_judge


def test_the_judge_learns_what_no_line_can_and_undoes_the_thinning():
    random, count = np.random.default_rng(0), 20_000
    signs = random.standard_normal((count, 2), np.float32)
    odds, thinning = 2 * np.sign(signs.prod(axis=1)) - 1, np.float32(1.5)
    watched = random.random(count) < sigmoid(odds + thinning)
    evidence = 20 + 5 * signs  # far from centred, as years and audiences are
    examples = Examples(
        evidence.astype(np.float16),
        np.full(count, thinning),
        np.where(watched, np.where(signs[:, 0] > 0, Outcome.LOVED, Outcome.DUD), -1),
        np.where(watched, signs[:, 0], np.nan),
    )
    parts = [examples.take(np.arange(10)), examples.take(np.arange(10, count))]
    judge = fit_judge(parts, seed=0)
    verdict = judge.decide(judge.ponder(evidence))
    assert np.median(np.abs(verdict[:, 0] - odds)) < 0.3
    assert np.median(np.abs(verdict[:, 1] - signs[:, 0])) < 0.1
    assert np.mean((verdict[:, 2:].argmax(axis=1) == examples.outcome)[watched]) > 0.95
