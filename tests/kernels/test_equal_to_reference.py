"""The compiled engine gives what the NumPy one gives, whatever the shapes and settings.

Each step is compared alone, from the same weights, with the reference working in float64. So no
difference grows from step to step, and every single weight must be right. Two things would still
let rounding decide a result: examples at a tie, which are left out, and an optimizer's division by
a gradient near zero, which `leeway` allows for.
"""

from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from hypothesis import Phase, assume, given, reject, settings
from hypothesis import strategies as st

from glassnet.engine import new_learner, predict
from glassnet.kernels.learner import CompiledLearner
from glassnet.kernels.sparse import gradients
from glassnet.kernels.stages import partitioning
from glassnet.nn import Dense, Examples, MaxPool, Network, Ragged, optimizers, strips
from glassnet.nn.examples import wanted_outputs
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layers.dropout import random_keys, with_masks
from glassnet.training.slices import finished
from tests import networks

ROUNDING = 2.0**-24
TIE = 3e-6  # of a layer's largest sum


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


def in_float64(network):
    weights, biases = ([a.astype(float) for a in x] for x in (network.weights, network.biases))
    return replace(network, weights=weights, biases=biases)


def values(outputs):
    return outputs.values if isinstance(outputs, Ragged) else outputs


def are_tied(network, inputs):
    """For each example, whether rounding could tip a ReLU or change a pool's winner; and outputs.

    A gap of exactly 0 does no harm. It comes from equal patches, or from neurons that are off.
    """
    steps, tied = network.forward(inputs), np.zeros(len(inputs), bool)
    largest = np.maximum.accumulate([np.abs(step.z).max() for step in steps])
    for layer, step, scale in zip(network.layers, steps, largest, strict=True):
        if isinstance(layer, MaxPool):
            gaps = step.z[:, :, :, None] - layer.window().patches(step.x)
        else:
            gaps = np.abs(step.z) * ("relu" in layer.activation)
        tied |= ((gaps > 1e-13) & (gaps < TIE * scale)).reshape(len(tied), -1).any(axis=1)
    return tied, steps[-1].a


def without_ties(rows, network, examples, rule, frozen, seen):
    """Other rows take the places of those at a tie. A place keeps its masks for dropout."""
    keys, rows, rng = random_keys(rule.seed, seen, len(rows)), rows.copy(), np.random.default_rng(0)

    def masked(places):
        return replace(network, layers=with_masks(network.layers, keys[places], frozen))

    doubtful = np.arange(len(rows))
    for _ in range(12):
        batch = examples.take(rows[doubtful])
        if isinstance(batch.inputs, Ragged):
            pictures = (strips._picture(strip, network) for strip in batch.inputs)
            each = zip(doubtful, pictures, strict=True)
            tied = np.concatenate([are_tied(masked([i]), x)[0] for i, x in each])
        else:
            tied, a = are_tied(masked(doubtful), batch.inputs)
            errors = np.abs(a - wanted_outputs(batch.targets, a.shape[-1], rule.label_smoothing))
            gaps = np.abs(errors.reshape(len(a), -1).max(axis=1) - rule.skip_within)
            tied |= (gaps < 1e-4) & bool(rule.skip_within)
        doubtful = doubtful[tied]
        if not doubtful.size:
            return rows
        rows[doubtful] = rng.integers(len(examples), size=doubtful.size)
    return reject()


def leeway(optimizer, noise):
    """How far a gradient that is off by `noise` can move each weight, at a rate of 1."""
    if isinstance(optimizer, optimizers.Adam):
        usual = np.sqrt(optimizer.mean_square / (1 - optimizers.BETA_2**optimizer.steps))
        return 2 * noise / (usual + optimizers.EPSILON)
    if isinstance(optimizer, optimizers.Muon):  # which stretches weak directions 500 times
        return 0.01 + 100 * noise / (np.linalg.norm(optimizer.velocity) + optimizers.EPSILON)
    return noise * (3 if optimizer.momentum else 1)


def assert_same_step(reference, found, rate, noises, roundings):
    """`noises` has the rounding error of each array's gradient, at its largest in any step."""
    expected = reference.network()
    for kind, known in (
        ("weights", reference._weight_optimizers),
        ("biases", reference._bias_optimizers),
    ):
        for i in expected.weighted:
            wanted, got = getattr(expected, kind)[i], getattr(found, kind)[i]
            allowed = rate * leeway(known[i], noises[kind, i]) if i in known else 0
            allowed += roundings * ROUNDING * np.abs(wanted) * (i in known)
            worst = (np.abs(got - wanted) / (allowed + 1e-30)).max()
            assert worst <= 1, f"{kind}[{i}]"


def compare(problem, rule, frozen):
    examples, start, size = problem.examples, problem.network, rule.batch_size
    reference = new_learner(in_float64(start), problem.loss, rule, "reference", frozen).learner
    engine, whole = (CompiledLearner(start, problem.loss, rule, frozen) for _ in range(2))
    wanted = values(reference.outputs(examples))
    for outputs in (engine.outputs(examples), predict(start, examples.inputs)):
        np.testing.assert_allclose(values(outputs), wanted, atol=3e-5, rtol=1e-4)

    noises, update, is_sparse = {}, reference._update, engine._feed(examples).is_sparse

    def noting_noise(i, gradient, rate):
        for kind, array in (("weights", gradient.w), ("biases", gradient.b)):
            noises[kind, i] = max(noises.get((kind, i), 0), 2e-5 * np.abs(array).max() + 1e-6)
        update(i, gradient, rate)

    reference._update = noting_noise
    order = np.random.default_rng(0).permutation(max(len(examples), 3))[: 2 * size + 3]
    order %= len(examples)
    batches = np.split(order, range(size, len(order), size))
    batches += [order[:size].copy()] * (len(batches) < 3)
    rates, costs, seen = np.linspace(2e-2, 1e-2, len(batches)), [], 0
    for rows, rate in zip(batches, rates, strict=True):
        reference.load(network := in_float64(engine.network()))
        rows[:] = without_ties(rows, network, examples, rule, frozen, seen)
        cost = reference.learn(examples, rows, [rate])
        assume(cost < 1e4 * len(rows))  # it has diverged
        # Plain SGD adds a sparse example's share straight to the weights, which rounds them.
        roundings = 16 + len(rows) / 4 * (rule.optimizer == "sgd" and is_sparse)
        costs.append(engine.learn(examples, rows, [rate]))
        assert costs[-1] == pytest.approx(cost, rel=2e-5, abs=1e-5 * len(rows))
        assert_same_step(reference, engine.network(), rate, noises, roundings)
        seen += len(rows)

    # Many steps in one call give the very same, and so does one step in many pieces.
    cost = whole.learn(examples, np.concatenate(batches[:-1]), rates[:-1])
    cost += finished(whole.learn_in_steps(examples, batches[-1], rates[-1:]))
    assert cost == pytest.approx(sum(costs))
    assert whole.network().checksum() == engine.network().checksum()


@pytest.mark.parametrize("kind", ["dense", "sparse", "picture", "drawing", "strip", "text"])
@settings(max_examples=100, phases=[Phase.generate])  # shrinking these takes minutes
@given(data=st.data(), rule=rules(), shards=st.integers(1, 3), by_columns=st.booleans())
def test_learning_and_predicting(kind, data, rule, shards, by_columns):
    problem = data.draw(getattr(networks, f"{kind}_problems")())
    frozen, sorts = data.draw(frozen_layers(problem.network)), data.draw(st.booleans())

    def column_shards(network, inputs, batch_size):
        return shards if by_columns and inputs.is_sparse else 1

    with (
        mock.patch.object(partitioning, "_example_shards", return_value=shards),
        mock.patch.object(partitioning, "column_shards", column_shards),
        mock.patch.object(partitioning, "_PIECE", 0),
        mock.patch.object(gradients, "is_worth_sorting", return_value=sorts),
    ):
        compare(problem, rule, frozen)


def test_sorting_has_room_for_an_input_that_every_example_has():
    """A row with one value is padded with the next three inputs, so those buckets get both."""
    x, labels = np.zeros((300, 64), np.float32), np.arange(300) % 2
    x[:, 1] = np.linspace(0.5, 1, 300)
    x[::9, 2] = 1
    network = Network.random((64,), [Dense(32, "tanh"), Dense(2, "softmax")])
    rule, learned = Hyperparameters(optimizer="sgd", batch_size=300), []
    for engine in ("compiled", "reference"):
        learner = new_learner(network, "cross-entropy", rule, engine).learner
        with (
            mock.patch.object(gradients, "is_worth_sorting", return_value=True),
            mock.patch.object(partitioning, "by_examples", return_value=(1, 300)),
        ):
            learner.learn(Examples(x, labels), np.arange(300), np.ones(1))
        learned.append(learner.network().weights[0] - network.weights[0])
    assert learned[1][1].all()
    np.testing.assert_allclose(*learned, atol=1e-6)
