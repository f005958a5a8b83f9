"""One check for every layer and loss: backpropagation agrees with finite differences."""

import itertools

import numpy as np
import pytest
from hypothesis import given, settings

from glassnet.nn import ANY_WIDTH, Add, AvgPool, Conv, Dense, Dropout, Flatten, MaxPool, Network
from glassnet.nn.activations import HIDDEN_ACTIVATIONS, softmax
from glassnet.nn.arrays import as_floats
from glassnet.nn.ctc import ctc, spell
from glassnet.nn.examples import wanted_outputs
from glassnet.nn.layers.dropout import with_masks
from glassnet.nn.losses import LOSSES
from tests import networks

STEP = 1e-7
PICTURE = (6, 7, 2)
LAYERS = [
    *(((5,), [Dense(4, activation)]) for activation in HIDDEN_ACTIVATIONS),
    ((5,), [Dense(6, "tanh"), Dropout(0.5)]),
    ((5,), [Dense(7, "tanh"), Dense(5, "linear"), Add(2), Dense(5, "tanh"), Add(4, "gelu")]),
    (PICTURE, [Conv(3, 1, "tanh"), Conv(3, 3, "tanh", padding=1), Add(1), Flatten()]),
    (PICTURE, [AvgPool((2, 3)), Flatten()]),
    (PICTURE, [Flatten()]),
    (PICTURE, [MaxPool(), Flatten()]),
    (PICTURE, [MaxPool((1, 3)), Flatten()]),
    (PICTURE, [Conv(3, 3, "tanh"), Flatten()]),
    (PICTURE, [Conv(3, (2, 3), "relu", stride=2, padding=1), Flatten()]),
    (PICTURE, [Conv(2, 2, "sigmoid", padding="same", dilation=(2, 3)), Flatten()]),
]
HEADS = [(loss, a) for loss in LOSSES for a in LOSSES[loss].activations if loss != "ctc"]


def check_gradients(network, x, y, loss):
    """Nudge the input and each array of parameters in a random direction, in double precision."""
    rng = np.random.default_rng(0)
    network.weights = [w.astype(np.float64) for w in network.weights]
    network.biases = [rng.normal(0, 0.3, b.shape) for b in network.biases]
    x = x + rng.normal(0, 0.01, x.shape)  # off the ties of pooling
    shares, keys = rng.uniform(0.5, 2, len(x)), np.arange(len(x), dtype=np.uint32)
    network.layers = with_masks(network.layers, keys)

    def cost():
        return network.backpropagate(x, y, loss, shares).costs @ shares

    gradients = network.backpropagate(x, y, loss, shares).gradients
    pairs = [(x, gradients[0].x)]
    for i in network.weighted:
        pairs += [(network.weights[i], gradients[i].w), (network.biases[i], gradients[i].b)]
    for values, gradient in pairs:
        direction = rng.normal(size=values.shape)
        values += STEP * direction
        higher = cost()
        values -= 2 * STEP * direction
        lower = cost()
        values += STEP * direction
        slope = (higher - lower) / (2 * STEP)
        assert (gradient * direction).sum() == pytest.approx(slope, rel=1e-4, abs=1e-4)


@pytest.mark.parametrize(("shape", "layers"), LAYERS, ids=str)
@pytest.mark.parametrize(("loss", "activation"), HEADS)
def test_every_layer_under_every_loss(shape, layers, loss, activation):
    rng = np.random.default_rng(1)
    network = Network.random(shape, [*layers, Dense(3, activation)])
    check_gradients(network, rng.normal(size=(4, *shape)), rng.dirichlet(np.ones(3), 4), loss)


@pytest.mark.parametrize("labels", [[], [1], [1, 1], [2, 1, 2, 2]])
def test_ctc(labels):
    layers = [Conv(4, (1, 3), "tanh", padding="same", dilation=(1, 2)), Conv(3, 1, "softmax")]
    x = np.random.default_rng(1).normal(size=(1, 1, 9, 2))
    check_gradients(Network.random((1, ANY_WIDTH, 2), layers), x, np.array(labels, int), "ctc")


def test_ctc_over_a_tall_strip_that_is_pooled_and_strided():
    layers = [Conv(3, 3, "tanh", stride=2, padding="same"), MaxPool(), Conv(3, (2, 1), "softmax")]
    x = np.random.default_rng(1).normal(size=(1, 8, 24, 1))
    check_gradients(Network.random((8, ANY_WIDTH, 1), layers), x, np.array([2, 1, 1]), "ctc")


@pytest.mark.parametrize("labels", [[], [2], [1, 1], [1, 2, 1]])
def test_ctc_costs_what_listing_every_path_gives(labels):
    z = np.random.default_rng(2).normal(size=(5, 3))
    probability = sum(
        softmax(z)[range(5), path].prod()
        for path in itertools.product(range(3), repeat=5)
        if [symbol for symbol, _ in itertools.groupby(path) if symbol] == labels
    )
    assert ctc(z, np.array(labels, int))[0] == pytest.approx(-np.log(probability))


def test_spelling_merges_repeats_and_drops_blanks():
    assert spell(np.eye(3)[[1, 1, 0, 1, 2, 2, 0]]).tolist() == [1, 1, 2]


@settings(max_examples=40)
@given(networks.dense_problems() | networks.picture_problems())
def test_random_networks(problem):
    network, examples = problem.network, problem.examples
    y = wanted_outputs(examples.targets[:3], network.shapes[-1][-1]).astype(np.float64)
    y /= y.sum(axis=-1, keepdims=True)
    check_gradients(network, as_floats(examples.inputs[:3]).astype(np.float64), y, problem.loss)
