"""Calls from Python that once gave a wrong answer, or an error of another kind."""

from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet import Augmentation, Conv, Dense, Dropout, GlassnetError, Recipe
from glassnet.data.pictures import idx

X = np.random.default_rng(0).normal(size=(60, 2))
DATA = glassnet.from_arrays(X, X[:, 0] > 0, x_test=X, y_test=X[:, 0] > 0)
QUICK = Recipe(layers=[Dense(3)], epochs=1, engine="reference")


@pytest.fixture
def model():
    return glassnet.train(DATA, QUICK)


@pytest.fixture(scope="module")
def digits():
    test = idx.read_split(idx.MNIST_FOLDER, "test")
    return test.images[:40], test.labels[:40]


USES = {
    "predict": lambda model, folder: model.predict([[0, 1]]),
    "save": lambda model, folder: model.save(folder / "m"),
    "inspect": lambda model, folder: glassnet.figure(model, "weights"),
    **{
        suffix: lambda model, folder, suffix=suffix: model.export(folder / f"m.{suffix}")
        for suffix in ("onnx", "h", "js", "json")
    },
}


@pytest.mark.parametrize("use", USES)
def test_weights_of_another_shape_are_refused(model, use, tmp_path):
    model.predict([[0, 1]])
    right, model.network.weights[0] = model.network.weights[0], np.zeros((3, 2))
    with pytest.raises(GlassnetError, match=r"weights\[0\] .* \(2, 3\), not \(3, 2\). Transpose"):
        USES[use](model, tmp_path)
    model.network.weights[0], model.network.biases = right, [np.zeros(3), ["x"]]
    with pytest.raises(GlassnetError, match=r"biases\[1\] must be an array"):
        USES[use](model, tmp_path)
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", ["onnx", "h", "js", "json"])
@pytest.mark.parametrize("dtype", [np.float64, np.int64])
def test_weights_of_another_type_are_exported_alike(model, suffix, dtype, tmp_path):
    files, numbers = [], np.arange(6).reshape(3, 2).T
    for kind in (np.float32, dtype):
        model.network.weights[0] = numbers.astype(kind)
        model.export(tmp_path / f"m.{suffix}")
        files.append((tmp_path / f"m.{suffix}").read_bytes())
    assert files[0] == files[1]


def test_weights_may_be_typed_as_lists(model):
    model.network.weights[1], model.network.biases[1] = [[0, 0]] * 3, [0, 0]
    assert model.predict_proba([[0, 1]]).tolist() == [[0.5, 0.5]]


def test_changed_weights_do_not_keep_the_old_score(model, tmp_path):
    other = model.network.copy()
    other.biases[0] += 1
    assert replace(model, network=other).evaluation is None
    assert replace(model, notes=("a note",)).evaluation == model.evaluation is not None

    model.network.weights[1][0, 0] += 1
    model.save(tmp_path / "m")
    assert model.evaluation is glassnet.load(tmp_path / "m").evaluation is None


def test_pixels_in_other_habits_get_the_right_answers(digits):
    (x, y), reader = digits, glassnet.load("digits")
    for pixels in (x / 255, x > 127, (x > 127) * 1.0, 255 - x, 200 - x * 0.7, 1 - x / 255):
        assert (reader.predict(pixels) == y).mean() > 0.95


def test_bytes_are_never_scaled_up(digits):
    masks, encoder = (digits[0] > 127).astype(np.uint8), glassnet.load("digits").encoder
    assert not encoder.encode(0 * masks[0]).any()
    assert not encoder.encode(np.stack([0 * masks[0], digits[0][0]]))[0].any()
    for count in (1, 400):
        with pytest.raises(GlassnetError, match=f"picture {count + 1} are bytes"):
            encoder.encode(np.stack([digits[0][0]] * count + [masks[0]]))
    for call in (encoder.encode, lambda x: glassnet.from_arrays(x, digits[1])):
        with pytest.raises(GlassnetError, match="multiply them by 255"):
            call(masks)


def test_a_model_of_flat_rows_refuses_another_scale(digits):
    rows = digits[0].reshape(-1, 784)
    flat = glassnet.train(glassnet.from_arrays(rows, digits[1]), QUICK)
    for scaled in (rows / 255, (rows[0] > 127).tolist()):
        with pytest.raises(GlassnetError, match="run from 0 to 1"):
            flat.predict(scaled)
    assert len(flat.predict(rows * 0)) == 40


@pytest.mark.parametrize(
    "call",
    [
        lambda m: Augmentation(shift=-1),
        lambda m: Augmentation(turn=1),
        lambda m: Dropout("half"),
        lambda m: Dense(3, np.tanh),
        lambda m: Conv(3, (1, 2, 3)),
        lambda m: Recipe(layers=Dense(3)),
        lambda m: Recipe(learning_rate="fast"),
        lambda m: Recipe(augmentation=True),
        lambda m: glassnet.train(DATA, loss=np.abs),
        lambda m: glassnet.train(DATA, layers=16),
        lambda m: glassnet.train(DATA, class_weights=3),
        lambda m: glassnet.train(DATA, class_weights="equal"),
        lambda m: glassnet.train(DATA, tolerance="x"),
        lambda m: glassnet.train(DATA, Recipe(tolerance="x")),
        lambda m: glassnet.train(DATA, [Dense(3)]),
        lambda m: glassnet.train(X, X),
        lambda m: glassnet.train(DATA, start="digits"),
        lambda m: glassnet.evaluate(m, X),
        lambda m: glassnet.evaluate(m, None),
        lambda m: glassnet.evaluate(DATA, m),
        lambda m: glassnet.load(None),
        lambda m: glassnet.load("digits", parts=[np.sin]),
        lambda m: glassnet.check_gradients(np.sin),
        lambda m: m.save(3),
        lambda m: m.predict(None),
        lambda m: m.predict(DATA),
    ],
)
def test_a_wrong_call_raises_a_glassnet_error(call, model):
    with pytest.raises(GlassnetError):
        call(model)


def test_tab_completion_lists_the_public_names():
    assert dir(glassnet) == sorted(glassnet.__all__)
    assert all(getattr(glassnet, name) for name in dir(glassnet))
