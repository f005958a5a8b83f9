"""Learned examples teach nothing, and the others teach as before."""

import numpy as np
import pytest

from glassnet.engine import new_learner
from glassnet.nn import Conv, Dense, Dropout, Examples, Flatten, MaxPool, Network
from glassnet.nn.hyperparameters import Hyperparameters

FRONTS = {
    "convolutions": [Conv(16, 3, padding="same"), Conv(16, 3, "gelu"), MaxPool(), Conv(4, 2)],
    "pooled": [Conv(16, 3), MaxPool(), Conv(16, 3, padding="same"), MaxPool()],
    "sparse": [],
    "dropout": [Conv(4, 3), Dropout(1e-9)],
}


@pytest.mark.parametrize("engine", ["compiled", "reference"])
@pytest.mark.parametrize("front", FRONTS)
@pytest.mark.parametrize("share", [0, 0.5, 1])
def test_skipping_equals_a_weight_of_zero(engine, front, share):
    rng = np.random.default_rng(0)
    layers = [*FRONTS[front], Flatten(), Dense(20, "tanh"), Dense(3, "softmax")]
    network = Network.random((10, 10, 1), layers)
    x = (rng.random((50, 10, 10, 1)) * (rng.random((50, 10, 10, 1)) < 0.2)).astype(np.float32)
    is_learned, answers = rng.random(50) < share, network.predict(x)
    wrong = np.eye(3)[answers.argmin(axis=1)]
    y = np.where(is_learned[:, None], 0.95 * answers + 0.05 * wrong, wrong).astype(np.float32)
    weights = rng.uniform(0.1, 3, 50).astype(np.float32)

    def learned(engine, within, weights):
        settings = Hyperparameters(optimizer="sgd", batch_size=50, skip_within=within)
        learner = new_learner(network, "cross-entropy", settings, engine).learner
        learner.learn(Examples(x, y, weights), np.arange(50), np.ones(1))
        return np.concatenate([w.ravel() for w in learner.network().weights])

    wanted = learned("reference", 0, weights * ~is_learned)
    np.testing.assert_allclose(learned(engine, 0.06, weights), wanted, atol=1e-5)
