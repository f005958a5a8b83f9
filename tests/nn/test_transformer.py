"""A transformer's layers agree with finite differences, PyTorch and examples/transformer.py."""

from pathlib import Path

import numpy as np
import pytest

from examples import transformer as example
from glassnet.engine import new_learner, predict
from glassnet.errors import GlassnetError
from glassnet.nn import Attention, Conv, Embedding, Examples, Network, RMSNorm
from glassnet.nn.examples import wanted_outputs
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layers.transformer import block, check_causal
from tests.nn.test_gradients import check_gradients


def transformer(tokens, width, blocks, places, heads=4):
    layers = [Embedding(tokens, width, 2), *block(width, heads) * blocks, RMSNorm()]
    return Network.random((1, places, 1), [*layers, Conv(tokens, 1, "softmax")])


@pytest.mark.parametrize("layer", [RMSNorm(), Attention(1), Attention(2)], ids=str)
def test_against_finite_differences(layer):
    rng = np.random.default_rng(0)
    network = Network.random((1, 5, 24), [layer, Conv(3, 1, "softmax")])
    x, y = rng.normal(size=(2, 1, 5, 24)), rng.dirichlet(np.ones(3), (2, 1, 5))
    check_gradients(network, x, y, "cross-entropy")


@pytest.mark.parametrize("span", [1, 3, 9])
def test_an_embedding_against_finite_differences(span):
    rng, layer = np.random.default_rng(0), Embedding(4, 3, span)
    x, delta = rng.integers(0, 4, (2, 1, 6, 1)), rng.normal(size=(2, 1, 6, 3))
    (w, dw), (b, db) = rng.normal(size=(2, span, 4, 3)), rng.normal(size=(2, 3))
    change = layer.forward(x, w + dw, b + db) - layer.forward(x, w, b)  # exact, as it is linear
    gradient = layer.backward(x, w, delta)
    assert (gradient.w * dw).sum() + gradient.b @ db == pytest.approx((change * delta).sum())


def test_against_pytorch():
    """`python -m benchmarks.words --store` wrote PyTorch's gradients for these weights."""
    stored = np.load(Path(__file__).with_name("pytorch-transformer.npz"))
    text, network = stored["text"], transformer(7, 8, 2, 9, heads=2)
    for i in network.weighted:
        network.weights[i], network.biases[i] = stored[f"w{i}"], stored[f"b{i}"]
    y = wanted_outputs(text[:, None, 1:], 7)
    trace = network.backpropagate(text[:, None, :-1, None], y, "cross-entropy", 1 / len(text))
    assert trace.costs.mean() == pytest.approx(stored["loss"], rel=1e-5)
    for i in network.weighted:
        np.testing.assert_allclose(trace.gradients[i].w, stored[f"dw{i}"], atol=1e-5)
        np.testing.assert_allclose(trace.gradients[i].b, stored[f"db{i}"], atol=1e-5)


@pytest.mark.parametrize("engine", ["reference", "compiled"])
def test_the_example_takes_the_same_step(engine):
    rng, start = np.random.default_rng(0), transformer(11, example.WIDTH, example.BLOCKS, 20)
    text, parameters = rng.integers(0, 11, (3, 21)), example.random_parameters(11, rng)
    for p, i in zip(parameters, start.weighted, strict=True):
        p.w = start.weights[i].reshape(p.w.shape)
    loss = example.backpropagate(parameters, text[:, :-1], text[:, 1:])

    settings = Hyperparameters(optimizer="sgd", batch_size=3)
    learner = new_learner(start, "cross-entropy", settings, engine).learner
    examples = Examples(text[:, None, :-1, None].astype(np.uint8), text[:, None, 1:])
    assert learner.learn(examples, np.arange(3), np.ones(1)) / 3 == pytest.approx(loss, rel=1e-5)
    ours = learner.network()
    for p, i in zip(parameters, start.weighted, strict=True):
        np.testing.assert_allclose(ours.weights[i].reshape(p.w.shape), p.w - p.dw, atol=1e-5)
        np.testing.assert_allclose(ours.biases[i], -p.db, atol=1e-5)


def test_no_place_sees_a_later_one():
    network = transformer(9, 16, 2, 40)
    texts = np.random.default_rng(0).integers(0, 9, (2, 1, 40, 1), np.uint8)
    texts[1, :, :21] = texts[0, :, :21]
    one, other = predict(network, texts)[:, 0]
    assert np.array_equal(one[:21], other[:21]) and not np.allclose(one[21:], other[21:])


@pytest.mark.parametrize("token", [-1, 9, 0.5])
def test_a_token_outside_the_table_is_refused(token):
    with pytest.raises(GlassnetError, match="whole numbers from 0 to 8"):
        predict(transformer(9, 8, 1, 4), np.full((1, 1, 4, 1), token, np.float32))


def test_a_layer_that_would_see_the_answer_is_refused():
    with pytest.raises(GlassnetError, match="could see the letter"):
        check_causal([Embedding(5, 8), Conv(8, (1, 3), padding="same")], 5)
