"""Depthwise convolution, against SciPy, finite differences and the compiled engine."""

import numpy as np
import pytest
from scipy.signal import correlate2d

from glassnet.kernels.prediction import Predictor
from glassnet.nn import Add, Conv, Depthwise, Network


@pytest.mark.parametrize("seed", range(12))
def test_each_channel_is_filtered_by_itself_in_both_engines(seed):
    rng = np.random.default_rng(seed)
    kernel, stride = int(rng.choice([1, 3, 5])), int(rng.integers(1, 3))
    shape = (*map(int, rng.integers(1, 12, 2)), int(rng.choice([1, 3, 16, 40, 96])))
    layer = Depthwise(kernel, "linear", stride)
    network = Network.random(shape, [layer, Conv(5, 1), layer], seed)
    network.biases[0][:] = rng.normal(size=shape[2])
    x = rng.normal(size=(int(rng.integers(1, 7)), *shape)).astype(np.float32)

    padded = np.pad(x[0], [(kernel // 2,) * 2] * 2 + [(0, 0)])
    maps = [
        correlate2d(padded[..., c], network.weights[0][..., c], "valid") for c in range(shape[2])
    ]
    wanted = np.stack(maps, axis=2)[::stride, ::stride] + network.biases[0]
    assert network.forward(x)[0].z[0] == pytest.approx(wanted, abs=1e-4)
    assert Predictor(network)(x) == pytest.approx(network.predict(x), abs=1e-4)


def test_gradients_match_finite_differences():
    rng, layer = np.random.default_rng(0), Depthwise(3, "linear", 2)
    arrays = [rng.normal(size=shape) for shape in [(2, 5, 4, 3), (3, 3, 3), (3,)]]
    delta = rng.normal(size=(2, 3, 2, 3))
    for i, gradient in enumerate(layer.backward(*arrays[:2], delta)):
        step = rng.normal(size=gradient.shape)
        moved = [array + 1e-6 * step if i == j else array for j, array in enumerate(arrays)]
        change = np.sum((layer.forward(*moved) - layer.forward(*arrays)) * delta) / 1e-6
        assert change == pytest.approx(np.sum(gradient * step), rel=1e-4)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("threads", [1, 3])
def test_a_chain_of_blocks_with_shortcuts_follows_its_weights(seed, threads, monkeypatch):
    monkeypatch.setenv("GLASSNET_THREADS", str(threads))
    rng = np.random.default_rng(seed)
    channels, layers = int(rng.choice([5, 16, 24])), []
    for _ in range(4):
        wide, kernel = int(rng.choice([channels, 40])), int(rng.choice([1, 3, 5]))
        block = [Conv(wide, 1), Depthwise(kernel), Conv(channels, 1, "linear")][rng.integers(2) :]
        back = len(block) + len(layers) * (rng.random() < 0.3)
        layers += [*block, Add(back, str(rng.choice(["linear", "relu"])))]
    shape = (*map(int, rng.integers(1, 20, 2)), 3)
    network = Network.random(shape, [Conv(channels, 3, stride=2, padding=1), *layers], seed)
    predictor = Predictor(network)
    for count in (1, 40, 1):
        x = rng.normal(size=(count, *shape)).astype(np.float32)
        np.testing.assert_allclose(predictor(x), network.predict(x), atol=1e-3)
        network.weights[1] *= -1
        network.biases[2] += 0.1
