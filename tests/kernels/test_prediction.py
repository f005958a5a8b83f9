"""A network's compiled form is kept between calls, and never outlives its weights."""

import gc
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from glassnet.engine import new_learner, predict
from glassnet.errors import GlassnetError
from glassnet.kernels import matrices
from glassnet.kernels.stages.memory import Parameters
from glassnet.kinds.pictures.encoder import PixelsEncoder
from glassnet.nn import Conv, Dense, Embedding, Examples, Flatten, MaxPool, Network, RMSNorm
from glassnet.nn.arrays import as_floats
from glassnet.nn.hyperparameters import Hyperparameters

X = np.random.default_rng(0).random((70, 12, 12, 1), np.float32)
LAYERS = [Conv(16, 3), Conv(16, 3), MaxPool(), Flatten(), Dense(32, "tanh"), Dense(5, "softmax")]


@pytest.fixture
def network():
    return Network.random((12, 12, 1), LAYERS)


def assert_agrees(network):
    for x in (X[:1], X[:3], X, (X[:9] * 255).astype(np.uint8)):
        np.testing.assert_allclose(predict(network, x), network.predict(x), atol=1e-5)


@pytest.mark.parametrize("kind", ["weights", "biases"])
def test_every_way_of_changing_a_weight_is_noticed(network, kind):
    arrays = getattr(network, kind)
    for i in network.weighted:
        assert_agrees(network)
        arrays[i].flat[1::2] += 0.25
        assert_agrees(network)
        arrays[i] = arrays[i] * np.float32(0.5)
        assert_agrees(network)
        arrays[i] = np.asfortranarray(arrays[i], np.float64)
        assert_agrees(network)
        arrays[i] *= 0.5
    assert_agrees(network)


@pytest.mark.parametrize("zeros", [0, 0.5, 0.9])
@pytest.mark.parametrize("widths", [(10, 3), (70, 30, 10), (100, 17, 33)])
def test_dense_layers_of_any_width_follow_their_weights_where_they_lie(widths, zeros):
    hidden = [layer for n in widths[:-1] for layer in (Dense(n, "tanh"), RMSNorm())]
    network = Network.random((288,), [*hidden, Dense(widths[-1], "softmax")]).copy()
    x = np.resize(X, (70, 288))
    x = (255 * x * (x > zeros)).astype(np.uint8)
    for i in network.weighted:
        for rows in (x[:1], x[:9], x, as_floats(x[:9])):
            np.testing.assert_allclose(predict(network, rows), network.predict(rows), atol=1e-5)
        network.weights[i].flat[-2:] += 0.5
        network.biases[i][-1] -= 0.5


def test_unpadded_weights_are_read_in_place_only_with_memory_to_spare():
    network = Network.random((4,), [Dense(10, "softmax")])
    for spare, copied in ((5, [0]), (6, [])):
        network.weights[0] = np.ones(40 + spare, np.float32)[:40].reshape(4, 10)
        assert Parameters(network, borrows=True, few=True).copied_layers == copied


def test_the_memory_after_unpadded_weights_reaches_no_answer():
    network = Network.random((288,), [Dense(10, "tanh"), RMSNorm(), Dense(3, "softmax")])
    for i, w in enumerate(network.weights):
        network.weights[i] = np.append(w, np.full(16, np.nan, w.dtype))[: w.size].reshape(w.shape)
    x = np.resize(X, (5, 288))
    np.testing.assert_allclose(predict(network, x), network.predict(x), atol=1e-5)


def test_another_activation_is_noticed(network):
    assert_agrees(network)
    network.layers = (*LAYERS[:-1], Dense(5, "sigmoid"))
    assert_agrees(network)


def test_callers_in_many_threads_each_get_their_own_answers(network):
    with ThreadPoolExecutor(4) as pool:
        answers = list(pool.map(lambda x: predict(network, x[None])[0], X))
    np.testing.assert_allclose(answers, network.predict(X), atol=1e-5)


def test_small_probabilities_keep_their_digits():
    network = Network.random((4,), [Dense(4, "softmax")])
    network.weights[0][:] = np.eye(4)
    x = np.array([[0, -20, -50, -80]], np.float32)
    np.testing.assert_allclose(predict(network, x), np.exp(x), rtol=2e-5)


def test_the_compiled_form_goes_with_its_network():
    network = Network.random((12, 12, 1), LAYERS)
    predict(network, X)
    weights = weakref.ref(network.weights[0])
    del network
    gc.collect()
    assert weights() is None


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int64, np.int16])
def test_pixels_of_any_type_mean_the_same(dtype):
    encoder = PixelsEncoder(height=12, width=12)
    pixels = (X * 255).astype(np.uint8)
    wide = pixels.astype(dtype)
    np.testing.assert_allclose(as_floats(encoder.encode(wide)), as_floats(pixels))
    for wrong in (-1, 256, *[np.nan, np.inf] * (wide.dtype.kind == "f")):
        wide[-1, -1, -1] = wrong
        with pytest.raises(GlassnetError):
            encoder.encode(wide)
    assert encoder.encode(pixels / 2).max() == pytest.approx(pixels.max() / 510)


def test_each_picture_shows_its_own_scale():
    rng, encoder = np.random.default_rng(0), PixelsEncoder(height=11, width=13)
    pixels = rng.integers(0, 256, (2000, 11, 13, 1), np.uint8)
    pixels[::3], pixels[::7], pixels[::11] = (pixels[::3] > 99) * 255, 0, pixels[::11] % 3
    wide = pixels / rng.choice([1, 255], (len(pixels), 1, 1, 1))
    np.testing.assert_array_equal(encoder.encode(wide), pixels)
    np.testing.assert_allclose(encoder.encode(wide.tolist()), as_floats(pixels), atol=1e-6)


@pytest.mark.parametrize("count", [1, 3, 30_000])
def test_few_pictures_and_many_are_checked_alike(count):
    encoder = PixelsEncoder(height=12, width=12, style="drawing")
    pixels = np.zeros((count, 12, 12, 1), np.uint8)
    pixels[1:, 3:9, 5] = 200  # the first is blank
    np.testing.assert_array_equal(encoder.encode(pixels), pixels)
    pixels[0, 3:9, 5] = 255
    on_paper = np.concatenate([255 - pixels[:1], pixels[1:]])
    for raw in (on_paper, on_paper.astype(np.float32), on_paper / 255):
        np.testing.assert_allclose(as_floats(encoder.encode(raw)), as_floats(pixels), atol=1e-6)
    pixels[-1] = pixels[-1] > 0
    with pytest.raises(GlassnetError, match=f"picture {count:,} are bytes"):
        encoder.encode(pixels)


def test_floats_on_paper_are_turned_just_as_bytes_are():
    encoder = PixelsEncoder(height=18, width=18, style="drawing")
    pixels = np.empty((129, 18, 18, 1), np.uint8)
    pixels[:] = np.arange(127, 256).reshape(-1, 1, 1, 1)  # the first is just too dark for paper
    pixels[:, 1:-1, 1:-1] = np.arange(256).reshape(16, 16, 1)
    wanted = as_floats(encoder.encode(pixels))
    for raw in (pixels.astype(np.float32), as_floats(pixels), pixels / 255):
        np.testing.assert_allclose(as_floats(encoder.encode(raw)), wanted, atol=1e-6)


def test_a_drawing_of_another_size_may_be_floats_of_0_and_1():
    encoder, drawing = PixelsEncoder(height=28, width=28, style="digit"), np.zeros((1, 40, 40))
    drawing[0, 5:35, 18:22] = 1
    np.testing.assert_array_equal(encoder.encode(drawing), encoder.encode(drawing * 255))


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("count", [1, 3, 2000])
def test_pixels_from_0_to_1_lose_nothing(dtype, count):
    encoder = PixelsEncoder(height=11, width=13)
    pixels = np.random.default_rng(0).integers(0, 256, (count, 11, 13, 1), np.uint8)
    fractions = pixels.astype(dtype) / 255
    np.testing.assert_array_equal(encoder.encode(fractions), pixels)
    fractions[-1, -1, -1] = 0.5 + 1 / 4096
    np.testing.assert_allclose(as_floats(encoder.encode(fractions)), fractions, atol=1e-6)
    fractions[-1, -1, -1] = np.nan
    with pytest.raises(GlassnetError, match="NaN"):
        encoder.encode(fractions)


@pytest.mark.parametrize("background", [0, 0.7])
def test_one_pixel_on_a_plain_background_counts_wherever_it_is(background):
    layers = [Conv(16, 3), MaxPool(), Conv(16, 3), Conv(16, 3), MaxPool(), *LAYERS[-3:]]
    network = Network.random((22, 22, 1), layers)
    x = (background + 5 * np.eye(22 * 22, dtype=np.float32)).reshape(-1, 22, 22, 1)
    np.testing.assert_allclose(predict(network, x), network.predict(x), atol=1e-5)


def test_a_weight_that_is_put_back_is_noticed_at_every_batch_size(network):
    before = network.weights[-1].copy()
    assert_agrees(network)
    network.weights[-1][...] = 0
    predict(network, X[:1])
    network.weights[-1][...] = before
    np.testing.assert_allclose(predict(network, X), network.predict(X), atol=1e-5)


@pytest.mark.parametrize("shape", [(1, 1, 1), (7, 300, 17), (50, 9, 96), (0, 3, 4), (3, 0, 4)])
@pytest.mark.parametrize("orders", ["CC", "FC", "CF"])
def test_the_product_that_a_browser_borrows(shape, orders):
    rng = np.random.default_rng(0)
    a, b = (rng.normal(size=shape[i : i + 2]).astype(np.float32, orders[i]) for i in (0, 1))
    np.testing.assert_allclose(matrices.product(a, b), a @ b, atol=1e-4)
    np.testing.assert_allclose(matrices.product(a[::-2], b), a[::-2] @ b, atol=1e-4)


@pytest.mark.parametrize("size", [(5, 5), (7, 10), (13, 9)])
def test_winograds_tiles_may_overlap_on_an_odd_side(size):
    layers = [Conv(16, 3, "tanh", padding="same")] * 3 + [Flatten(), Dense(3, "softmax")]
    network, x = Network.random((*size, 1), layers), X.ravel()[: 8 * size[0] * size[1]]
    examples = Examples(x.reshape(8, *size, 1), np.arange(8) % 3)
    weights, settings = [], Hyperparameters(batch_size=8, optimizer="sgd")
    for wanted in ("compiled", "reference"):
        learner = new_learner(network, "cross-entropy", settings, wanted).learner
        learner.learn(examples, np.arange(8), np.ones(1) / 10)
        weights.append(learner.network().weights)
    for ours, theirs in zip(*weights, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=1e-5)
    found = predict(network, examples.inputs)
    np.testing.assert_allclose(found, network.predict(examples.inputs), atol=1e-5)


@pytest.mark.parametrize("width", [10, 48, 70, 208])
def test_a_sparse_layer_of_any_width_fills_all_its_neurons(width):
    network = Network.random((400,), [Dense(width, "tanh")])
    network.biases[0][:] = np.linspace(-1, 1, width)
    x = (X.reshape(-1)[:4000].reshape(10, 400) > 0.9) * np.uint8(200)
    np.testing.assert_allclose(predict(network, x), network.predict(x), atol=1e-5)


def test_a_token_that_the_network_lacks_is_refused_on_a_later_call_too():
    network = Network.random((1, 2, 1), [Embedding(5, 4), Conv(5, 1, "softmax")])
    predict(network, np.full((1, 1, 2, 1), 4, np.uint8))
    with pytest.raises(GlassnetError, match="from 0 to 4"):
        predict(network, np.full((1, 1, 2, 1), 5, np.uint8))
