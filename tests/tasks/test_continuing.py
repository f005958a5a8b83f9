"""Going on from a trained model, and scoring a model on another dataset."""

import json

import numpy as np
import pytest
from PIL import Image

import glassnet
from glassnet import Dense, GlassnetError, Recipe
from tests.manual import ROOT

X = np.random.default_rng(0).normal(size=(300, 2))
QUICK = Recipe(layers=[Dense(16)], epochs=20, learning_rate=0.02, engine="reference")
STILL = {"epochs": 1, "learning_rate": 1e-9, "engine": "reference"}


@pytest.fixture(scope="module")
def line():
    return glassnet.train(glassnet.from_arrays(X, 3 * X[:, 0] + 10), QUICK)


@pytest.fixture(scope="module")
def sides():
    return glassnet.train(glassnet.from_arrays(X, np.where(X[:, 0] > 0, "right", "left")), QUICK)


def test_it_starts_from_the_weights_and_keeps_the_scaling(line):
    moved = X + 2
    model = glassnet.train(glassnet.from_arrays(moved, 3 * moved[:, 0] + 10), start=line, **STILL)
    assert (model.encoder, model.decoder.scale) == (line.encoder, line.decoder.scale)
    np.testing.assert_allclose(model.predict(X), line.predict(X), atol=1e-4)


def test_new_amounts_may_pass_the_old_limits(line):
    y = 3 * X[:, 0] + 20
    model = glassnet.train(glassnet.from_arrays(X, y), QUICK, start=line)
    assert model.decoder.scale == line.decoder.scale
    assert model.predict(X).max() > line.decoder.limits[1] + 3


def test_amounts_of_another_size_get_a_new_last_layer(line):
    model = glassnet.train(glassnet.from_arrays(X, 1e4 * X[:, 0]), start=line, **STILL)
    assert np.abs(model.predict(X) - 1e4 * X[:, 0]).mean() < 2e3


def test_a_table_keeps_its_target_and_its_columns(cli, tmp_path):
    bikes = ROOT / "examples" / "bikes.csv"
    first = glassnet.train(glassnet.read_data(bikes, target="kind"), **STILL)
    first.save(tmp_path / "m")
    lines = bikes.read_text("utf-8").splitlines()[:40]
    rows = [f"{line},{number * 7 % 11 if number else 'extra'}" for number, line in enumerate(lines)]
    (tmp_path / "new.csv").write_text("\n".join(rows), "utf-8")
    said = cli("train", "new.csv", "--from", "m", "--epochs", 1, "-o", "again").stderr
    assert "the model does not take it" in said
    assert glassnet.load(tmp_path / "again").encoder == first.encoder
    with pytest.raises(GlassnetError, match="cannot be the target"):
        glassnet.train(glassnet.read_data(bikes, target=first.encoder.fields[0].name), start=first)


def test_an_array_that_changed_after_it_was_taken_is_noticed(line):
    x = X + 1
    data = glassnet.from_arrays(x, X[:, 0])
    x[:] = x[::-1]
    with pytest.raises(GlassnetError, match="x has changed"):
        glassnet.evaluate(line, data)


def test_other_classes_get_a_new_last_layer(sides):
    y = np.digitize(X[:, 0], [-0.5, 0.5])
    model = glassnet.train(glassnet.from_arrays(X, y), start=sides, engine="reference", epochs=20)
    assert model.network.weights[0].shape == sides.network.weights[0].shape
    assert (model.predict(X) == y).mean() > 0.85


def test_other_layers_are_refused(sides):
    data = glassnet.from_arrays(X, X[:, 0] > 0)
    with pytest.raises(GlassnetError, match="keeps the model's layers"):
        glassnet.train(data, start=sides, layers=(3,))
    with pytest.raises(GlassnetError, match=r"but the model has \d+-16-2"):
        glassnet.train(data, Recipe(layers=[Dense(5)]), start=sides)


def test_another_datasets_examples_get_their_true_score(line):
    x, y = X * 2 + 1, 3 * X[:, 0] + 1010
    truth = 1 - np.mean((line.predict(x) - y) ** 2) / y.var()
    data = glassnet.from_arrays(x, y, x_test=x, y_test=y)
    for examples in (data, data.test, data.train, glassnet.from_arrays(x, y)):
        assert glassnet.evaluate(line, examples).score == pytest.approx(truth, rel=1e-4)


def test_classes_are_matched_by_name(sides):
    y = np.where(X[:, 0] > 0, "right", "Left")
    assert glassnet.evaluate(sides, glassnet.from_arrays(X, y)).score > 0.95
    with pytest.raises(GlassnetError, match=r"the model lacks: .?up"):
        glassnet.evaluate(sides, glassnet.from_arrays(X, np.where(X[:, 0] > 0, "right", "up")))


def test_going_on_with_the_same_rows_does_not_flatter_the_score(tmp_path):
    rng = np.random.default_rng(0)
    np.savez(tmp_path / "noise.npz", x=rng.normal(size=(80, 30)), y=rng.integers(0, 2, 80))
    data = glassnet.read_data(tmp_path / "noise.npz")
    first = glassnet.train(data, QUICK)
    first.save(tmp_path / "m")
    again = glassnet.train(data, start=glassnet.load(tmp_path / "m"), **STILL)
    assert glassnet.evaluate(again, data).score > 0.85
    assert again.evaluation.score == pytest.approx(first.evaluation.score, abs=0.15)


def test_five_letters_a_class_are_enough_after_digits(cli, shared, tmp_path):
    with np.load(shared / "glyphs" / "omniglot-latin.npz") as glyphs:
        images, labels = glyphs["images"], glyphs["labels"]
    for label in "aeimt":
        for number, image in enumerate(images[labels == label]):
            folder = tmp_path / "letters" / ("train" if number < 5 else "test") / label
            folder.mkdir(parents=True, exist_ok=True)
            Image.fromarray(255 - image).save(folder / f"{number}.png")
    result = cli("train", "letters", "--from", "digits", "--epochs", 4, "--json", "-o", "m")
    assert json.loads(result.stdout)["test_accuracy"] > 0.9
    model = glassnet.load(tmp_path / "m")
    assert (model.predict(images[labels == "i"]) == "i").mean() > 0.8
