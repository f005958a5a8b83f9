import subprocess
import sys

import numpy as np
import pytest

from glassnet.errors import GlassnetError
from glassnet.explain import neurons
from glassnet.explain.neurons import Neuron
from glassnet.nn import Conv, Dense, Dropout, Flatten, MaxPool, Network

LAYERS = (
    Conv(3, (2, 3), "tanh", stride=(1, 2), padding="same", dilation=(2, 1)),
    MaxPool(),
    Conv(4, 2, "relu"),
    Flatten(),
    Dropout(0.5),
    Dense(5, "sigmoid"),
    Dense(4, "linear"),
    Dense(3, "softmax"),
)
NETWORK = Network.random((8, 12, 1), LAYERS)
for biases in NETWORK.biases:
    biases += 0.1
PICTURES = np.random.default_rng(0).integers(0, 256, (30, 8, 12, 1), np.uint8)
each_layer = pytest.mark.parametrize("layer", NETWORK.weighted)


def middle_sums(inputs, neuron):
    z = NETWORK.forward(inputs)[neuron.layer].z[..., neuron.number]
    return z[:, z.shape[1] // 2, z.shape[2] // 2] if z.ndim > 1 else z


@each_layer
def test_the_arithmetic_adds_up_to_the_forward_pass(layer):
    sums = neurons.arithmetic(NETWORK, Neuron(layer, 1), PICTURES[0])
    assert (sums.inputs * sums.weights).sum() + sums.bias == pytest.approx(sums.z, abs=1e-5)
    assert sums.a == pytest.approx(NETWORK.forward(PICTURES[:1])[layer].a[..., 1].max())


@each_layer
def test_the_strongest_examples_have_the_largest_sums(layer):
    sums = NETWORK.forward(PICTURES)[layer].z[..., 2].reshape(len(PICTURES), -1).max(axis=1)
    rows = neurons.strongest_examples(NETWORK, Neuron(layer, 2), PICTURES, count=4)
    assert sums[rows].tolist() == sorted(sums, reverse=True)[:4]


@each_layer
def test_effective_weights_match_finite_differences(layer):
    neuron, rng = Neuron(layer, 0), np.random.default_rng(1)
    inputs, nudge = rng.random((5, 8, 12, 1)), 1e-6 * rng.normal(size=(8, 12, 1))
    change = (middle_sums(inputs + nudge, neuron) - middle_sums(inputs - nudge, neuron)).mean() / 2
    weights = neurons.effective_weights(NETWORK, neuron, inputs)
    assert (weights * nudge).sum() == pytest.approx(change, rel=1e-4)


@each_layer
def test_a_preferred_input_beats_blank_and_typical_inputs(layer):
    made = neurons.preferred_inputs(NETWORK, layer, [2, 0])
    assert 0 <= made.min() <= made.max() <= 1
    for picture, number in zip(made, [2, 0], strict=True):
        neuron = Neuron(layer, number)
        [excited, blank] = middle_sums(np.array([picture, 0 * picture]), neuron)
        assert excited > max(blank, np.median(middle_sums(PICTURES, neuron)))


@each_layer
def test_a_switched_off_neuron_gives_zero_and_the_original_is_untouched(layer):
    before = NETWORK.predict(PICTURES)
    off = neurons.switched_off(NETWORK, [Neuron(layer, 1)])
    assert np.abs(off.forward(PICTURES)[layer].a[..., 1]).max() < 1e-30
    assert not np.allclose(off.predict(PICTURES), before)
    np.testing.assert_array_equal(NETWORK.predict(PICTURES), before)


def test_feature_maps_are_one_for_each_filter():
    maps = neurons.feature_maps(NETWORK, PICTURES[0])
    assert {layer: m.shape for layer, m in maps.items()} == {0: (3, 8, 6), 2: (4, 3, 2)}
    np.testing.assert_array_equal(maps[2][3], NETWORK.forward(PICTURES[:1])[2].a[0, ..., 3])


@pytest.mark.parametrize("neuron", [Neuron(1, 0), Neuron(0, 3), Neuron(0, -1), Neuron(99, 0)])
def test_a_neuron_that_is_not_there_is_refused(neuron):
    with pytest.raises(GlassnetError, match="no neuron"):
        neurons.arithmetic(NETWORK, neuron, PICTURES[0])


def test_the_numbers_need_no_matplotlib():
    modules = ", ".join(f"glassnet.explain.{name}" for name in ("neurons", "answers", "findings"))
    code = f"import sys, {modules}; sys.exit('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
