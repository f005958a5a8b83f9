"""Explanations of networks that are not a chain."""

from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet.explain.neurons import Neuron, arithmetic, effective_weights, switched_off
from glassnet.explain.parts import read_parts
from glassnet.explain.passes import sources
from glassnet.nn import Add, AvgPool, Dense, Flatten, Network
from tests.export.models import CASES, THREE_CLASSES, picture_case, residual_case


def test_each_drawn_layer_names_those_that_feed_it():
    feeding = sources(CASES["dense shortcuts"]()[0].network)
    assert feeding == {0: [-1], 2: [0], 3: [2, -1], 4: [3], 5: [4, 3], 6: [5]}


@pytest.mark.parametrize("seed", range(12))
def test_the_arithmetic_of_every_layer_and_add_comes_to_its_sum(seed):
    model, raw = residual_case(seed)
    for layer in sources(model.network):
        worked = arithmetic(model.network, Neuron(layer, 0), model.encoder.encode(raw)[1])
        assert (worked.inputs * worked.weights).sum() + worked.bias == pytest.approx(
            worked.z, abs=1e-4
        )


def test_weights_traced_to_the_input_take_the_shortcut_too():
    network = Network.random((3,), [Dense(3, "linear"), Add(1), Dense(2, "linear")])
    traced = effective_weights(network, Neuron(2, 1), np.ones((1, 3), np.float32))
    whole = (network.weights[0] + np.eye(3)) @ network.weights[2]
    np.testing.assert_allclose(traced, whole[:, 1], atol=1e-6)
    with pytest.raises(glassnet.GlassnetError, match="cannot be switched off"):
        switched_off(network, [Neuron(1, 0)])


def test_named_parts_explain_no_answer_that_a_shortcut_goes_around():
    hidden = (Dense(4), Dense(4, "sigmoid"), Add(1))
    model, raw = picture_case((5, 5), [Flatten(), *hidden, Dense(3, "softmax")], THREE_CLASSES)
    model = replace(model, recipe=glassnet.Recipe(layers=hidden, parts=("cup",)))
    assert read_parts(model, model.encoder.encode(raw)[0]) is None


@pytest.mark.parametrize("shape", [None, (4, 4, 2)])
def test_checking_an_add_tries_its_shortcut(shape, monkeypatch):
    assert glassnet.check_gradients(Add(2, "tanh"), shape) and glassnet.check_gradients(AvgPool())
    backward = Network.backward

    def forgetting(network, steps, delta):
        layers = tuple(glassnet.Dropout(0) if type(x) is Add else x for x in network.layers)
        return backward(replace(network, layers=layers), steps, delta)

    monkeypatch.setattr(Network, "backward", forgetting)
    assert not glassnet.check_gradients(Add(2), shape)


def test_a_programs_gradients_are_compared_through_the_shortcut():
    layers = [Flatten(), Dense(4, "linear"), Dense(4, "linear"), Add(1), Dense(3, "softmax")]
    model, raw = picture_case((2, 3), layers)
    (w1, w2, w3), (b1, b2, _) = (
        [a for a in arrays if a.size] for arrays in (model.network.weights, model.network.biases)
    )
    x = raw[0].ravel() / 255
    first = x @ w1 + b1
    miss = model.predict_proba(raw[:1])[0] - [1, 0, 0]
    delta = w3 @ miss
    later = [np.outer(first, delta), np.outer(first + first @ w2 + b2, miss)]
    assert glassnet.compare_gradients(model, raw[0], "a", [np.outer(x, w2 @ delta + delta), *later])
    check = glassnet.compare_gradients(model, raw[0], "a", [np.outer(x, w2 @ delta), *later])
    assert not check and "look first at: layer 1" in str(check) and "shortcut" in str(check)


@pytest.mark.parametrize(("case", "figure"), [("dense shortcuts", "wiring"), ("resnet", "layers")])
def test_figures_draw_each_shortcut(case, figure):
    [axes] = glassnet.figure(CASES[case]()[0], figure).axes
    assert sum(getattr(text, "arrow_patch", None) is not None for text in axes.texts) == 2
