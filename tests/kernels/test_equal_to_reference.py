"""The compiled engine gives what the NumPy one gives, whatever the shapes and settings."""

from unittest import mock

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from glassnet.engine import new_learner, predict
from glassnet.kernels import learner as compiled
from glassnet.kernels.sparse import gradients
from glassnet.kernels.stages import partitioning
from glassnet.nn import Ragged
from glassnet.nn.hyperparameters import Hyperparameters
from tests import networks


@st.composite
def rules(draw):
    optimizer = draw(st.sampled_from(["sgd", "adam", "muon"]))
    return Hyperparameters(
        optimizer=optimizer,
        batch_size=draw(st.sampled_from([10, 1, 7, 32, 150, 1000])),
        momentum=draw(st.sampled_from([0, 0.9])) if optimizer == "sgd" else 0,
        weight_decay=draw(st.sampled_from([0, 0, 0.5])),
        l1=draw(st.sampled_from([0, 0, 0.01])),
        label_smoothing=draw(st.sampled_from([0, 0.1])),
        skip_within=draw(st.sampled_from([0, 0, 0.45, 0.9])),
        seed=draw(st.integers(0, 2**40)),
    )


def frozen_layers(network):
    """Most often none."""
    return st.just(0) | st.just(0) | st.integers(0, len(network.layers) - 1)


def assert_same_changes(start, expected, found, optimizer):
    """Each array by itself, so that the few biases cannot hide among the many weights."""
    # Plain SGD adds each letter's share straight to the weights, which rounds them every time.
    is_direct = optimizer == "sgd" and start.layers[0].kind == "embedding"
    roundings = 10 * start.input_shape[1] if is_direct else 0
    for kind in ("weights", "biases"):
        for i in start.weighted:
            first = getattr(start, kind)[i]
            wanted, got = (getattr(each, kind)[i] - first for each in (expected, found))
            if optimizer != "sgd":  # Adam blows up Winograd's rounding of a gradient that is 0
                got[wanted == 0] = 0
            # Rounding can tip a ReLU or the sign of a tiny gradient, which moves a few further.
            spill = (5e-3 if optimizer == "muon" else 1e-3) * np.abs(wanted).mean()
            drift = 1e-7 * np.abs(first) * roundings**0.5
            close = np.isclose(got, wanted, rtol=1e-2, atol=5e-7 + spill + drift)
            limit = 0.02 * np.linalg.norm(wanted) + 2e-7 * np.linalg.norm(first)
            limit += np.linalg.norm(drift) / 2
            few = round(close.size / 100)
            assert (~close).sum() <= few and np.linalg.norm(got - wanted) <= limit, f"{kind}[{i}]"


def values(outputs):
    return outputs.values if isinstance(outputs, Ragged) else outputs


@pytest.mark.parametrize("kind", ["dense", "sparse", "picture", "drawing", "strip", "text"])
@settings(max_examples=100, phases=[Phase.generate])  # shrinking these takes minutes
@given(data=st.data(), rule=rules(), shards=st.integers(1, 3), by_columns=st.booleans())
def test_learning_and_predicting(kind, data, rule, shards, by_columns):
    problem = data.draw(getattr(networks, f"{kind}_problems")())
    examples, frozen = problem.examples, data.draw(frozen_layers(problem.network))
    order = np.random.default_rng(0).permutation(len(examples))[: 2 * rule.batch_size + 3]
    rates = np.linspace(2e-3, 1e-3, -(-len(order) // rule.batch_size)) / (
        10 if kind == "strip" else 1
    )
    reference = new_learner(problem.network, problem.loss, rule, "reference", frozen).learner
    engine = compiled.CompiledLearner(problem.network, problem.loss, rule, frozen)
    sorts = data.draw(st.booleans())

    def column_shards(network, inputs, batch_size):
        return shards if by_columns and inputs.is_sparse else 1

    with (
        mock.patch.object(partitioning, "_example_shards", return_value=shards),
        mock.patch.object(partitioning, "column_shards", column_shards),
        mock.patch.object(gradients, "is_worth_sorting", return_value=sorts),
    ):
        wanted = values(reference.outputs(examples))
        for outputs in (engine.outputs(examples), predict(problem.network, examples.inputs)):
            np.testing.assert_allclose(values(outputs), wanted, atol=3e-5, rtol=1e-4)
        for _ in range(2):  # the second call must carry on from the first
            cost = reference.learn(examples, order, rates)
            assert engine.learn(examples, order, rates) == pytest.approx(cost, rel=1e-3, abs=1e-4)

    assert_same_changes(problem.network, reference.network(), engine.network(), rule.optimizer)
