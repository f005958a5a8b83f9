"""examples/network.py learns exactly as both engines do."""

import numpy as np
import pytest

from examples import network as example
from glassnet.engine import new_learner
from glassnet.nn import Dense, Examples, Network
from glassnet.nn.hyperparameters import Hyperparameters


@pytest.mark.parametrize("engine", ["reference", "compiled"])
def test_an_epoch_ends_in_the_same_weights(engine):
    rng = np.random.default_rng(0)
    x, labels, order = rng.random((95, 12), np.float32), rng.integers(0, 4, 95), rng.permutation(95)
    layers = example.random_layers([12, 7, 5, 4], np.random.default_rng(3))
    example.learn_epoch(layers, x, np.eye(4)[labels], order, rate=0.5, batch_size=10)

    start = Network.random(
        (12,), [Dense(7, "sigmoid"), Dense(5, "sigmoid"), Dense(4, "softmax")], 3
    )
    settings = Hyperparameters(optimizer="sgd", batch_size=10)
    learner = new_learner(start, "cross-entropy", settings, engine).learner
    learner.learn(Examples(x, labels), order, np.full(10, 0.5))
    ours = learner.network()
    for (w, b), weights, biases in zip(layers, ours.weights, ours.biases, strict=True):
        np.testing.assert_allclose(weights, w, atol=1e-5)
        np.testing.assert_allclose(biases, b, atol=1e-5)
