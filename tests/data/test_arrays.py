import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy.stats import trim_mean

from glassnet import GlassnetError, from_arrays, train

RNG = np.random.default_rng(0)
X = RNG.normal([5, -3000], [0.1, 200], (30, 2))
Y = np.arange(30) % 3


def test_numbers_are_scaled_and_gaps_filled():
    x = np.c_[X, np.ones(30)]
    x[0, 0] = np.nan
    data = from_arrays(x, Y)
    inputs, (gapped, whole, _) = data.train.inputs, data.encoder.columns
    # A model keeps rounded figures, since exact ones could give a cell away.
    assert (whole.centre, whole.scale) == (round(X[:, 1].mean(), -1), round(X[:, 1].std(), -1))
    assert gapped.fill == round(trim_mean(X[1:, 0], 0.25), 3)
    np.testing.assert_allclose(inputs[:, 1], (X[:, 1] - whole.centre) / whole.scale, atol=1e-6)
    assert inputs[0, 0] == pytest.approx((gapped.fill - gapped.centre) / gapped.scale)
    assert not inputs[:, 2].any()


@pytest.mark.parametrize(
    ("y", "task", "kind"),
    [
        (Y, None, "class"),
        (Y[:, None], None, "class"),
        (Y > 0, None, "class"),
        (pd.Series(["a", "A", "b"] * 10), None, "class"),
        (np.arange(30), "classification", "class"),
        (X[:, 1], None, "number"),
        (Y, "regression", "number"),
        (1 - np.eye(3)[Y], None, "bits"),
        (X, None, "numbers"),
        (np.eye(3)[Y], "regression", "numbers"),
    ],
)
def test_answers_come_back_as_they_were_given(y, task, kind):
    dataset = from_arrays(X, y, task=task)
    targets = dataset.train.targets
    outputs = np.eye(dataset.decoder.size)[targets] if kind == "class" else targets
    assert dataset.decoder.kind == kind
    assert dataset.decoder.decode(outputs).ravel().tolist() == pytest.approx(
        np.ravel(y).tolist(), abs=1e-3
    )


def test_four_rows_of_a_truth_table_are_classes():
    assert from_arrays([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]).decoder.names == (0, 1)


def test_a_frame_keeps_its_names_and_categories():
    frame = pd.DataFrame({"id": range(30), "size": X[:, 0], "town": ["Oslo", "Rome"] * 15})
    data = from_arrays(frame, pd.Series(Y, name="grade"))
    encoder = data.encoder
    assert [(c.name, c.width) for c in encoder.columns] == [("size", 1), ("town", 2)]
    assert encoder.target == "grade" and "Set aside 'id'" in data.notes[0]


@pytest.mark.parametrize("shape", [(30, 9, 12), (30, 9, 12, 3)])
def test_pictures(shape):
    dataset = from_arrays(RNG.integers(0, 256, shape, np.uint8), Y)
    assert dataset.encoder.shape == (*shape[1:], 1)[:3] and dataset.train.inputs.dtype == np.uint8


def test_test_examples_have_no_say_in_the_scaling():
    dataset = from_arrays(X, Y, x_test=X[:5] + 1000, y_test=Y[:5])
    assert dataset.encoder == from_arrays(X, Y).encoder and len(dataset.test) == 5


@pytest.mark.parametrize(
    ("x", "y", "message"),
    [
        (X, Y[:-1], "x has 30 examples, but y has 29"),
        (X, np.zeros(30), "only one class"),
        (X, [*Y[:-1], None], "y is missing or infinite in row 30"),
        (X, [["a", "b"]] * 30, "one class for each example"),
        (X, ["a", "b", np.nan] * 10, "y is missing or infinite in row 3"),
        (X, np.array(["a", np.nan, "b"] * 10), "y is missing or infinite in row 2"),
        (X, np.ma.masked_equal(Y, 2), "y is missing or infinite in row 3"),
        (X, np.ma.masked_equal(["a", "?", "b"] * 10, "?"), "y is missing or infinite in row 2"),
        (X, [], "an answer for each example"),
        (np.where(X > 5, np.inf, X), Y, "column 1 of the input is infinite"),
        (X * 1j, Y, "complex"),
        (np.zeros((30, 0)), Y, "nothing to learn"),
        ([[1, 2], [3]], [0, 1], "Row 2"),
        (np.zeros((30, 8, 8, 2)), Y, "1 or 3 channels"),
    ],
)
def test_bad_arrays_get_their_cause(x, y, message):
    with pytest.raises(GlassnetError, match=message):
        from_arrays(x, y)


def test_plain_arrays_and_built_in_data_do_not_load_the_table_libraries():
    code = (
        "import sys, numpy, glassnet, glassnet.cli.training, glassnet.tasks.catalog;"
        "glassnet.from_arrays([[0], [1]], [0, 1]).encoder.encode(numpy.ones((3, 1)));"
        "assert not {'chardet', 'PIL'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_one_hot_rows_are_classes():
    x, y = np.arange(12.0)[:, None], np.arange(12) % 3
    dataset = from_arrays(x, np.eye(3)[y], x_test=x[:2], y_test=np.eye(3)[[2, 0]])
    assert dataset.decoder.names == (0, 1, 2)
    assert (dataset.train.targets.tolist(), dataset.test.targets.tolist()) == (y.tolist(), [2, 0])


def test_centred_shapes_of_several_sizes_are_not_rescaled_as_digits_are():
    squares = np.zeros((20, 28, 28), np.uint8)
    squares[::2, 10:19, 10:19] = squares[1::2, 5:24, 5:24] = 255
    assert from_arrays(squares, np.arange(20) % 2).encoder.style != "digit"


@pytest.mark.parametrize("form", [np.ma.asarray, list])
def test_what_is_masked_is_missing(form):
    is_gap = RNG.random(X.shape) < 0.2
    masked = form(np.ma.masked_equal(np.where(is_gap, -999, X), -999))
    gapped = np.where(is_gap, np.nan, X)
    data, wanted = from_arrays(masked, Y, x_test=masked, y_test=Y), from_arrays(gapped, Y)
    np.testing.assert_array_equal(data.train.inputs, wanted.train.inputs)
    np.testing.assert_array_equal(data.test.inputs, wanted.train.inputs)
    model = train(data, epochs=1, engine="reference")
    np.testing.assert_array_equal(model.predict_proba(masked), model.predict_proba(gapped))
