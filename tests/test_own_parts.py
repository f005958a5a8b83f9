"""A user's own activations, losses and layers: they work, or are refused by name."""

import pickle
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import glassnet
from glassnet import Activation, Dense, GlassnetError, Gradient, Layer, Loss, Recipe
from glassnet.export.formats import export
from glassnet.nn import Network

X = np.random.default_rng(0).normal(size=(400, 2))
Y = np.hypot(*X.T) < 1.2
RING = glassnet.from_arrays(X[:300], Y[:300], x_test=X[300:], y_test=Y[300:])

SINE = Activation("sine", np.sin, np.cos)
HUBER = Loss(
    "huber",
    lambda a, y: np.where(abs(a - y) < 1, (a - y) ** 2 / 2, abs(a - y) - 0.5),
    lambda a, y: np.clip(a - y, -1, 1),
)


class Leaky(Dense):
    def forward(self, x, w, b):
        return super().forward(np.where(x > 0, x, 0.1 * x), w, b)

    def backward(self, x, w, delta):
        g = super().backward(np.where(x > 0, x, 0.1 * x), w, delta)
        return g._replace(x=g.x * np.where(x > 0, 1, 0.1))


class Power(Layer):
    def __init__(self, exponent):
        self.exponent = exponent

    def forward(self, x, w, b):
        return x**self.exponent

    def backward(self, x, w, delta):
        return Gradient(delta * self.exponent * x ** (self.exponent - 1))


@dataclass(frozen=True, eq=False)
class Shift(Layer):
    by: np.ndarray

    def forward(self, x, w, b):
        return abs(x + self.by)

    def backward(self, x, w, delta):
        return Gradient(delta * np.sign(x + self.by))


SHIFT = Shift(np.linspace(-1, 1, 8))
CASES = {
    "sine": ([Dense(8, SINE)], SINE),
    "Leaky": ([Dense(16, "linear"), Leaky(8, "linear")], Leaky),
    "Power": ([Dense(8, "linear"), Power(2)], Power),
    "Shift": ([Dense(8, "linear"), SHIFT], SHIFT),
}


def trained(layers, **settings):
    return glassnet.train(RING, Recipe(layers=layers, epochs=25, learning_rate=0.05, **settings))


@pytest.mark.parametrize("name", CASES)
def test_it_trains_is_saved_by_name_and_no_export_skips_it(name, tmp_path):
    layers, part = CASES[name]
    model = trained(layers)
    assert model.evaluation.score == (model.predict(X[300:]) == Y[300:]).mean() > 0.9
    assert name in model.notes[0] and "NumPy" in model.notes[0]

    model.save(tmp_path / "m")
    with pytest.raises(GlassnetError, match=rf"parts=\[{name}\]"):
        glassnet.load(tmp_path / "m")
    again = glassnet.load(tmp_path / "m", parts=[part])
    assert np.array_equal(again.predict_proba(X), model.predict_proba(X))
    assert glassnet.train(RING, start=again, epochs=1, learning_rate=1e-6).evaluation.score > 0.9
    for to in ("onnx", "c", "json", "js"):
        with pytest.raises(GlassnetError, match=f"does not support {name}"):
            export(model, to)


def test_a_stored_file_with_own_parts_answers_as_it_did():
    path = Path(__file__).with_name("stored") / "own-parts.safetensors"
    model = glassnet.load(path, parts=[SINE, Power, Leaky])
    np.testing.assert_allclose(
        model.predict_proba([[0, 0], [1, -2]])[:, 1], [0.99999, 7e-5], atol=1e-5
    )


@dataclass(frozen=True)
class AvgPool(glassnet.Layer):
    """glassnet had no layer of this name when the stored file was made."""

    def forward(self, x, w, b):
        return x / 2

    def backward(self, x, w, delta):
        return glassnet.Gradient(delta / 2)


def test_an_own_layer_may_share_its_name_with_one_of_glassnets(tmp_path):
    path = Path(__file__).with_name("stored") / "own-avg-pool.safetensors"
    glassnet.load(path, parts=[AvgPool]).save(tmp_path / "again")
    for file in (path, tmp_path / "again"):
        assert glassnet.load(file, parts=[AvgPool]).network.layers[1] == AvgPool()
        with pytest.raises(GlassnetError, match=r"parts=\[AvgPool\]"):
            glassnet.load(file)


def test_other_code_under_the_same_name_is_noticed(tmp_path):
    (tmp_path / "m").write_bytes(trained([Dense(8, SINE)]).to_bytes(half_precision=True))
    assert glassnet.load(tmp_path / "m", pickle.loads(pickle.dumps(SINE)))
    with pytest.raises(GlassnetError, match="the code of sine has changed"):
        glassnet.load(tmp_path / "m", [Activation("sine", np.tanh, np.cos)])


def test_a_built_in_name_does_not_hide_own_code():
    def relu(z):
        z[z < 0] *= -1  # in place, and not what glassnet calls relu
        return z

    network = Network.random((2,), [Dense(4, Activation("relu", relu, np.sign))])
    step = network.forward(X)[0]
    assert step.z.min() < 0 and np.array_equal(step.a, abs(step.z))


def test_an_own_loss_has_the_gradient_of_the_built_in_one_that_it_copies(tmp_path):
    entropy = Loss("entropy", lambda a, y: -y * np.log(a), lambda a, y: -y / a)
    network, y = Network.random((2,), [Dense(3, "softmax")]), np.eye(3)[Y * 2]
    own, usual = (network.backpropagate(X, y, loss) for loss in (entropy, "cross-entropy"))
    np.testing.assert_allclose(own.costs, usual.costs)
    np.testing.assert_allclose(own.gradients[0].w, usual.gradients[0].w)

    model = trained([Dense(16)], loss=HUBER)
    model.save(tmp_path / "m")
    assert model.evaluation.score > 0.9
    with pytest.raises(GlassnetError, match="no loss 'huber'"):
        glassnet.train(RING, start=glassnet.load(tmp_path / "m"))
    assert glassnet.load(tmp_path / "m", [HUBER]).recipe.loss is HUBER


def dense_with(**methods):
    return type("Mine", (Dense,), methods)(5)


def backward_with(change):
    return dense_with(backward=lambda *args: change(Dense.backward(*args)))


@pytest.mark.parametrize(
    ("layer", "message"),
    [
        (
            dense_with(forward=lambda s, x, w, b, keys=None: Dense.forward(s, x, w, b, keys)),
            "fails",
        ),
        (dense_with(forward=lambda s, x, w, b: x), "output_shape"),
        (dense_with(forward=lambda s, x, w, b: np.negative(x, out=x) @ w), "changes the array x"),
        (backward_with(tuple), "must return glassnet.Gradient"),
        (backward_with(lambda g: g._replace(w=g.w.T)), "transposed"),
    ],
)
def test_a_layer_that_breaks_the_rules_is_refused_by_name(layer, message):
    with pytest.raises(GlassnetError, match=f"The layer Mine .*{message}"):
        trained([layer])


@pytest.mark.parametrize(
    "part",
    [
        *(SINE, HUBER, Leaky(4, SINE), Power(3), Dense(3), glassnet.Conv(2), glassnet.MaxPool()),
        Activation("tanh", np.tanh, lambda z, a: 1 - a * a),
        Loss("entropy", lambda a, y: -y * np.log(a.clip(1e-9)), lambda a, y: -y / a),
    ],
    ids=lambda part: type(part).__name__,
)
def test_right_derivatives_pass(part):
    assert glassnet.check_gradients(part), glassnet.check_gradients(part)


@pytest.mark.parametrize(
    ("part", "words"),
    [
        (Activation("s", np.tanh, lambda a: 1 - a * a), "given a in place of z"),
        (Activation("s", lambda z: np.maximum(z, z / 9), lambda z: z > 0), "At z = -"),
        (Loss("l", lambda a, y: (a - y) ** 2, lambda a, y: a - y), "factor of 2"),
        (Loss("l", lambda a, y: abs(a - y), lambda a, y: np.sign(y - a)), "sign"),
        (Loss("l", HUBER.cost, lambda a, y: a - y), "At a = "),
        (backward_with(lambda g: g._replace(w=g.w.T)), "for w: transposed"),
        (backward_with(lambda g: g._replace(b=g.b / 7)), "for b: 7 times too small: a mean"),
    ],
)
def test_wrong_derivatives_are_placed_and_explained(part, words):
    check = glassnet.check_gradients(part)
    assert not check and len(check.faults) == 1 and words in check.faults[0]


def test_training_mentions_a_wrong_slope(caplog):
    trained([Dense(4, Activation("sine", np.sin, np.sin))])
    assert "The slope of sine: wrong" in caplog.text
