import numpy as np
import pytest

from recommender.model.network import Blocks
from recommender.training.descent import Adam, weights_of, work_back


@pytest.mark.parametrize("seed", range(5))
def test_gradients_agree_with_a_small_nudge(seed):
    random = np.random.default_rng(seed)
    blocks = Blocks(*(random.standard_normal(shape) for shape in ((2, 3, 6), (2, 6), (2, 6, 3))))
    inputs, at_output = random.standard_normal((2, 4, 3))
    trace = []
    before = (blocks.run(inputs, trace) * at_output).sum()
    at_inputs, at_weights = work_back(blocks, trace, at_output)
    expected = 0
    for values, gradient in zip((inputs, *weights_of(blocks)), (at_inputs, *at_weights), strict=True):
        nudge = 1e-8 * random.standard_normal(values.shape)
        values += nudge
        expected += (nudge * gradient).sum()
    assert (blocks.run(inputs) * at_output).sum() - before == pytest.approx(expected, rel=1e-4)


def test_adam_finds_the_least_and_decay_holds_it_back():
    free, held = np.zeros((2, 1), np.float32)
    adam = Adam([(free, 0.1, 0), (held, 0.1, 1)], steps=500, epsilon=1e-8)
    for _ in range(500):
        adam.move([free - 3, held - 3])
    assert free[0] == pytest.approx(3, abs=0.01)
    assert 0.5 < held[0] < 1.5
