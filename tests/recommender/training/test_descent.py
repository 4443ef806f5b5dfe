import numpy as np

from recommender.training.descent import Learner


def test_the_network_learns_what_no_line_can():
    random = np.random.default_rng(0)
    inputs = random.standard_normal((512, 2), np.float32)
    product = inputs[:, :1] * inputs[:, 1:]
    learner = Learner(2, 16, 2, np.zeros(1), 0.7, seed=0)
    learner.begin(400, rate=0.02, decay=0, dropout=0, epsilon=1e-8)
    for _ in range(400):
        learner.learn(inputs, lambda outputs: outputs - product)
    network = learner.network()
    assert np.square(network.finish(inputs @ network.first.dense) - product).mean() < 0.02 * product.var()
