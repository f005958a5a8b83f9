"""Both engines learn the same strokes, and follow hints alike."""

from unittest import mock

import numpy as np
import pytest

from glassnet.engine import new_learner
from glassnet.kernels.stages import partitioning
from glassnet.nn import Dense, Dropout, Examples, Flatten, Network
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.strokes import start_with_strokes


@pytest.mark.parametrize(
    ("first", "second", "density", "shards", "settings"),
    [
        (Dense(64), Dense(16, "sigmoid"), 0.2, 1, {"weight_decay": 0.1}),
        (Dense(19, "tanh"), Dense(21, "sigmoid"), 1, 3, {}),
        (Dense(3), Dense(5, "linear"), 0.2, 2, {"optimizer": "sgd"}),
        (Dense(16), Dense(5, "gelu"), 1, 1, {"optimizer": "sgd", "momentum": 0.9}),
    ],
)
@pytest.mark.parametrize("strokes", [True, False])
def test_the_engines_agree(first, second, density, shards, settings, strokes):
    rng = np.random.default_rng(0)
    layers = [Flatten(), first, Dropout(0.1), second, Dense(4, "softmax")]
    network = Network.random((14, 17, 1), layers)
    start_with_strokes(network, seed=0)
    inputs = rng.integers(0, 256, (60, 14, 17, 1), np.uint8)
    inputs *= rng.random(inputs.shape) < density
    weights, hints = rng.uniform(0, 2, 60).astype("f4"), rng.integers(0, 2, (60, 5)).astype("f4")
    examples = Examples(inputs, rng.integers(0, 4, 60), weights, hints)
    rule = Hyperparameters(strokes=strokes, hint_weights=(0.5, 0, 2), batch_size=20, **settings)
    changes = []
    for engine in ("reference", "compiled"):
        learner, chosen, _ = new_learner(network, "cross-entropy", rule, engine)
        assert chosen == engine
        before = learner.network()
        with mock.patch.object(partitioning, "_example_shards", return_value=shards):
            learner.learn(examples, np.arange(60), np.full(3, 0.01))
        changes.append([*map(np.subtract, learner.network().weights, before.weights)])
    for expected, found in zip(*changes, strict=True):
        assert np.linalg.norm(found - expected) <= 0.01 * np.linalg.norm(expected)
