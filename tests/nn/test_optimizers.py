"""Muon, and which optimizer looks after which array."""

import numpy as np
import pytest

import glassnet
from glassnet.nn import Dense, Network
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.optimizers import orthogonalised


@pytest.mark.parametrize("shape", [(40, 8), (8, 40)])
@pytest.mark.parametrize("size", [1e-4, 1, 100])
def test_muon_keeps_the_singular_vectors_and_evens_out_their_values(shape, size):
    left, _, right = np.linalg.svd(np.random.default_rng(0).normal(size=shape), False)
    matrix = left * np.geomspace(size, size / 100, 8) @ right
    values = left.T @ orthogonalised(matrix) @ right.T
    assert values == pytest.approx(np.diag(values.diagonal()), abs=1e-9)
    assert 0.65 < values.diagonal().min() < values.diagonal().max() < 1.21


def test_muon_takes_the_inner_matrices_of_those_that_learn():
    network, settings = Network.random((3,), [Dense(3)] * 4), Hyperparameters(optimizer="muon")
    for frozen, wanted in enumerate([["adam", "muon", "muon", "adam"], ["adam", "muon", "adam"]]):
        rules = settings.update_rules(network, frozen)
        assert [rule.optimizer for rule in rules.values()] == wanted


@pytest.mark.parametrize("engine", ["compiled", "reference"])
def test_muon_learns_a_deep_network_better_than_adam_at_a_high_rate(engine):
    x = np.random.default_rng(0).uniform(-2, 2, (2000, 2))
    data = glassnet.from_arrays(x, np.sin(3 * x[:, 0]) * np.cos(3 * x[:, 1]) > 0)
    settings = {"layers": [Dense(48)] * 4, "epochs": 12, "batch_size": 100, "engine": engine}
    adam, muon = (
        glassnet.Trainer(
            data, glassnet.Recipe(optimizer=name, learning_rate=0.02, **settings)
        ).finish()
        for name in ("adam", "muon")
    )
    assert muon.recipe.engine == engine and muon.history[-1].loss < 0.6 * adam.history[-1].loss
