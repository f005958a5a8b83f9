"""Strokes and hints, against finite differences."""

import numpy as np
import pytest

from glassnet.nn import Dense, Flatten, Network
from glassnet.nn.extended_learner import auxiliary_gradients
from glassnet.nn.strokes import COS, SIN, Strokes, start_with_strokes

LAYERS = [Flatten(), Dense(5, "tanh"), Dense(4, "sigmoid"), Dense(3, "softmax")]


def slopes(cost, array):
    found = np.zeros_like(array)
    for place in np.ndindex(array.shape):
        for sign in (1, -1):
            array[place] += sign * 1e-6
            found[place] += sign * cost() / 2e-6
            array[place] -= sign * 1e-6
    return found


def test_a_strokes_gradient_is_the_slope_of_its_drawing():
    strokes = Strokes(Network.random((9, 12, 1), LAYERS))
    strokes.scatter(seed=3)
    numbers = strokes.numbers.astype(np.float64)
    by_weight = np.random.default_rng(0).normal(size=(108, 5))

    def cost():
        strokes.numbers = numbers.copy()
        strokes.numbers[[COS, SIN]] /= np.hypot(numbers[COS], numbers[SIN])
        return (strokes.weights() * by_weight).sum()

    expected = slopes(cost, numbers)
    assert strokes.gradient(by_weight) == pytest.approx(expected, abs=1e-4)


def test_hints_add_a_binary_cross_entropy_at_the_second_layer():
    rng, network = np.random.default_rng(0), Network.random((3, 2, 1), LAYERS)
    network.weights = [w.astype(np.float64) for w in network.weights]
    x, y, hints = rng.random((6, 3, 2, 1)), np.eye(3).repeat(2, 0), rng.integers(0, 2, (6, 2))

    def cost():
        trace = network.backpropagate(x, y, "cross-entropy")
        a = trace.steps[2].a[:, :2]
        return trace.costs.sum() - 0.4 * np.log(np.where(hints, a, 1 - a)).sum()

    trace = network.backpropagate(x, y, "cross-entropy")
    extras = auxiliary_gradients(network, trace.steps, hints, np.full((6, 2), 0.4))
    for i in network.weighted[:2]:
        found = trace.gradients[i].w + extras[i].w
        assert found == pytest.approx(slopes(cost, network.weights[i]), abs=1e-5)


def test_strokes_are_found_again_in_their_weights():
    """That is how training goes on from a saved model."""
    network = Network.random((28, 28, 1), [Flatten(), Dense(64)])
    start_with_strokes(network, seed=0)
    weights = network.weights[1]
    errors = np.linalg.norm(Strokes(network).weights() - weights, axis=0)
    assert (errors < 0.25 * np.linalg.norm(weights, axis=0)).all()
