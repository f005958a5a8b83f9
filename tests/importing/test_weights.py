"""Models from bare arrays, and a learner's gradients beside glassnet's."""

import io
import json
import pickle
import zipfile
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import load_file
from sklearn.neural_network import MLPClassifier, MLPRegressor

import glassnet
from glassnet import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.nn.activations import sigmoid, softmax
from glassnet.tasks.catalog import examples_for

FILES = Path(__file__).parent / "files"
RNG = np.random.default_rng(0)
X = RNG.normal(size=(40, 4))
W1, B1, W2, B2 = (RNG.normal(size=shape) for shape in ((4, 5), 5, (5, 3), 3))
RIGHT = softmax(np.tanh(X @ W1 + B1) @ W2 + B2)


def npz(*arrays, **named):
    np.savez(content := io.BytesIO(), *arrays, **named)
    return InMemoryFile("net.npz", content.getvalue())


def as_json(document, encoding="utf-8"):
    return InMemoryFile(
        "net.json", json.dumps(document, default=np.ndarray.tolist).encode(encoding)
    )


def zipped(name):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr(name, "")
    return InMemoryFile("net.pt", content.getvalue())


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("y", [X[:, :3].argmax(axis=1), np.where(X[:, 0] > 0, "a", "b"), X > 0])
def test_scikit_learns_probabilities(y):
    peer = MLPClassifier((6, 5), "logistic", max_iter=5, random_state=0).fit(X, y)
    said = {"task": "bits"} if y.ndim == 2 else {"classes": peer.classes_}
    lists = glassnet.from_weights(peer.coefs_, peer.intercepts_, activation="logistic", **said)
    for model in (lists, glassnet.from_weights(peer)):
        np.testing.assert_allclose(model.predict_proba(X), peer.predict_proba(X), atol=1e-5)
        assert np.array_equal(model.predict(X), peer.predict(X))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_scikit_learns_amounts():
    peer = MLPRegressor(hidden_layer_sizes=5, max_iter=5, random_state=0).fit(X, X[:, :2])
    np.testing.assert_allclose(glassnet.from_weights(peer).predict(X), peer.predict(X), atol=1e-5)


@pytest.mark.parametrize(
    "file",
    [
        npz(W1=W1, b1=B1, W2=W2, b2=B2),
        npz(w10=W2.T, b10=B2[:, None], w9=W1.T, b9=B1[:, None], lr=0.1),
        npz(W1, B1, W2, B2),
        npz(W1, W2, B1[None], B2[None]),
        npz(out_weights=W2, out_bias=B2, hidden_weights=W1, hidden_bias=B1),
        npz(Wxh=W1, bh=B1, Why=W2, by=B2),
        as_json({"Weights": [W1.T, W2.T], "Biases": [B1, B2], "Name": "mine"}, "utf-8-sig"),
        as_json([W1, B1, W2, B2], "utf-16"),
        as_json({"layers": [{"weights": W1, "biases": B1}, {"weights": W2, "biases": B2}]}),
    ],
)
def test_files_as_people_save_them(file):
    model = glassnet.import_model(file, activation="Tanh")
    np.testing.assert_allclose(model.predict_proba(X), RIGHT, atol=1e-5)


def test_a_state_dict():
    path = FILES / "torch-plain.safetensors"
    t = load_file(path)
    right = softmax(np.tanh(X @ t["0.weight"].T + t["0.bias"]) @ t["2.weight"].T + t["2.bias"])
    model = glassnet.import_model(path, activation="tanh")
    np.testing.assert_allclose(model.predict_proba(X), right, atol=1e-5)


def test_nielsens_file_through_the_command(cli, tmp_path):
    w, b = [RNG.normal(size=s) / 9 for s in ((3, 784), (10, 3))], [B2[:, None], np.ones((10, 1))]
    saved = {"sizes": [784, 3, 10], "weights": w, "biases": b, "cost": "QuadraticCost"}
    (tmp_path / "net.json").write_bytes(as_json(saved).content)
    facts = json.loads(cli("import", "net.json", "--pixels", "-1..1", "--json").stdout)
    model, pixels = glassnet.load(tmp_path / facts["model"]), RNG.integers(0, 256, (784, 1))
    a = sigmoid(w[1] @ sigmoid(w[0] @ (pixels / 127.5 - 1) + b[0]) + b[1])
    np.testing.assert_allclose(model.predict_proba(pixels.T), a.T / a.sum(), atol=1e-5)
    assert model.encoder.is_drawable and model.recipe.loss == "squared-error"


@pytest.mark.parametrize(
    ("file", "message"),
    [
        (npz(W1[:, :4], B1[:4]), "either way round"),
        (npz(W1, B1, W2[:4], B2), "layer 1 gives 5 numbers, but layer 2 takes 4"),
        (npz(W1, B1, W2 * np.nan, B2), "weights of layer 2 hold NaN"),
        (npz(W1, B1, W2[:, :1], B2[:1]), "a yes or no, or an amount"),
        (npz(enc_w=W1, enc_b=B1, dec_w=W1.T, dec_b=B1[:4]), "in which order"),
        (npz(w1=W1, b1=B1, w2=W2, b2=B2, mean=X[0]), "not the weights or biases .*: mean"),
        (npz(weights=np.array([W1, W2], dtype=object)), "pickled"),
        (InMemoryFile("net.bin", pickle.dumps([W1])), "is a pickle"),
        (zipped("archive/data.pkl"), "is a pickle"),
        (FILES / "torch-conv.safetensors", "convolution.*ONNX"),
        (InMemoryFile("net.json", b'{"weights": [[[1'), "not whole JSON"),
        (InMemoryFile("net.txt", b""), "not one of the kinds"),
        (as_json({"weights": [W1], "biases": [B1], "scale": 255}), "it has scale"),
        (FILES / "absent", "Cannot read"),
    ],
)
def test_a_refusal_names_the_cause(file, message):
    with pytest.raises(GlassnetError, match=message):
        glassnet.import_model(file, activation="relu")


def test_the_activation_is_never_guessed():
    with pytest.raises(GlassnetError, match="which activation"):
        glassnet.from_weights([W1, W2], [B1, B2])


def test_an_imported_model_goes_on_learning():
    model = glassnet.from_weights([W1, W2[:, :1]], [B1, B2[:1]], activation=["tanh", "tanh"])
    data = glassnet.from_arrays(X, model.predict(X))
    assert (
        glassnet.evaluate(
            glassnet.train(data, start=model, epochs=1, engine="reference"), data
        ).score
        > 0.99
    )


def test_an_imported_model_takes_the_columns_beside_the_target(tmp_path):
    model = glassnet.from_weights([W1, W2], [B1, B2], activation="tanh")
    table = np.c_[X[:, :2], RIGHT.argmax(axis=1), X[:, 2:]]
    np.savetxt(path := tmp_path / "t.csv", table, "%g", ",", header="a,b,kind,c,d", comments="")
    for examples in (
        glassnet.read_data(path, target="kind"),
        examples_for(model, path, target="kind")[0],
    ):
        assert glassnet.evaluate(model, examples).score == 1


def by_hand(x, y, slip=None):
    """Backpropagation for one example, as a learner writes it, with columns."""
    x, h = x[:, None], sigmoid(W1.T @ x[:, None] + B1[:, None])
    a = sigmoid(W2.T @ h + B2[:, None])
    delta = (a - np.eye(3)[:, [y]]) * {"twice": 2, "mean": 1 / 3}.get(slip, 1)
    delta *= a * (1 - a) if slip == "loss" else 1
    inner = W2 @ delta * (1 if slip == "slope" else h * (1 - h))
    weights = [inner @ x.T, h @ delta.T if slip == "transpose" else delta @ h.T]
    return weights, [inner, delta]


@pytest.mark.parametrize(
    ("slip", "words"),
    [
        (None, "Layer 1, weights: right"),
        ("twice", "factor of 2"),
        ("mean", "a mean over the outputs"),
        ("loss", "gradients of squared-error"),
        ("slope", "look first at: layer 1, weights"),
        ("transpose", "transposed"),
    ],
)
def test_a_learners_gradients(slip, words):
    model = glassnet.from_weights([W1, W2], [B1, B2], activation=["sigmoid", "sigmoid"])
    check = glassnet.compare_gradients(model, X[0], 2, *by_hand(X[0], 2, slip))
    assert check.ok == (slip is None) and words in str(check)


def test_gradients_from_another_language(cli, tmp_path):
    glassnet.from_weights([W1, W2], [B1, B2], activation=["sigmoid"] * 2).save(tmp_path / "m")
    weights, biases = by_hand(X[0], 2, "twice")
    saved = as_json({"X": X[0], "Y": [0, 0, 1], "Weights": weights, "Biases": biases})
    (tmp_path / "g.json").write_bytes(saved.content)
    assert "factor of 2" in cli("gradients", "m", "g.json", status=1).stdout


def test_biases_are_asked_for_and_may_be_in_a_file_of_their_own():
    weights, options = npz(w1=W1, w2=W2), {"activation": "tanh"}
    with pytest.raises(GlassnetError, match=r"no biases.*no_biases=True"):
        glassnet.import_model(weights, **options)
    assert not glassnet.import_model(weights, no_biases=True, **options).network.biases[0].any()
    model = glassnet.import_model(weights, npz(b1=B1, b2=B2), **options)
    np.testing.assert_allclose(model.predict_proba(X), RIGHT, atol=1e-5)
    assert "layer 2" in glassnet.import_model(weights, npz(b1=B1), **options).notes[-1]
    with pytest.raises(GlassnetError, match="Two files have w1"):
        glassnet.import_model(weights, weights, **options)


def test_lettered_layers_with_biases_in_rows():
    model = glassnet.import_model(npz(Wp=W1, Wq=W2, Bp=B1[None], Bq=B2[None]), activation="tanh")
    np.testing.assert_allclose(model.predict_proba(X), RIGHT, atol=1e-5)


def test_a_layer_with_no_number_keeps_its_place_in_the_file():
    first, second = np.random.default_rng(0).normal(size=(2, 4, 4))
    named = {"fc.weight": first, "fc.bias": B1[:4], "fc2.weight": second, "fc2.bias": B1[1:]}
    model = glassnet.import_model(npz(**named), activation="relu")
    np.testing.assert_allclose(model.network.weights[0], first.T, atol=1e-6)
