"""Threads change the speed, and nothing else."""

from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest

from glassnet.errors import GlassnetError
from glassnet.kernels import driver
from glassnet.kernels.learner import CompiledLearner
from glassnet.nn import Dense, Examples, Network
from glassnet.nn.hyperparameters import Hyperparameters


def learned_weights(density):
    rng = np.random.default_rng(0)
    x = (rng.random((1280, 300)) * (rng.random((1280, 300)) < density)).astype(np.float32)
    network = Network.random((300,), [Dense(64, "relu"), Dense(3, "softmax")])
    learner = CompiledLearner(network, "cross-entropy", Hyperparameters(batch_size=64))
    learner.learn(Examples(x, np.arange(1280) % 3), np.arange(1280), np.full(20, 0.01))
    return learner.network().weights[0]


@pytest.mark.parametrize("density", [0.2, 1], ids=["split by inputs", "split by examples"])
def test_the_result_is_the_same_whichever_thread_does_the_work(density, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "2")
    with mock.patch.object(driver, "threading") as absent:
        alone = learned_weights(density)
    assert absent.Thread.called
    with ThreadPoolExecutor(3) as pool:
        for weights in pool.map(learned_weights, [density] * 6):
            np.testing.assert_array_equal(weights, alone)


def test_tiny_numbers_survive_outside_the_kernels():
    learned_weights(1)
    assert np.float32(1e-30) * np.float32(1e-10) * np.float32(1e10) > 0


def test_a_wrong_thread_count_is_named(monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", "many")
    with pytest.raises(GlassnetError, match="GLASSNET_THREADS"):
        driver.available_threads()
