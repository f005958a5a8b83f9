from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import glassnet
from glassnet.errors import GlassnetError
from glassnet.export.agreement import measure_agreement
from glassnet.export.formats import export
from glassnet.export.quantise import PIXEL_GRID, quantise
from glassnet.kinds.pictures.presets import dense_recipe
from glassnet.nn import Add, AvgPool, Conv, Dense, Flatten, MaxPool
from glassnet.nn.quantised import Grid, quantise_weights
from tests.export.models import CASES, picture_case
from tests.export.test_onnx_model import open_session, run

RECIPES = {
    "sigmoid": dense_recipe(),
    "relu": replace(dense_recipe((Dense(128),)), epochs=2),
    "conv": glassnet.Recipe(layers=(Conv(6, 5, stride=2), MaxPool(), Dense(32)), epochs=1),
    "residual": glassnet.Recipe(
        layers=(Conv(8, 5, stride=3), Conv(8, 1, "linear"), Add(1, "relu"), AvgPool(), Dense(32)),
        epochs=1,
    ),
}


@pytest.fixture(scope="module")
def mnist():
    return glassnet.mnist()


@pytest.mark.parametrize("kind", RECIPES)
def test_int8_loses_at_most_three_tenths_of_a_point_on_mnist(kind, mnist):
    model, test = glassnet.train(mnist, RECIPES[kind]), mnist.test
    _, answers = run(open_session(export(model, "onnx", int8=True)), test.inputs[..., 0])
    accuracy = np.mean(answers == test.targets)
    assert accuracy >= model.evaluation.score - 0.003 > 0.9
    reported = measure_agreement(model, test)
    assert reported.int8_score == pytest.approx(accuracy, abs=0.0003)
    assert reported.fraction == pytest.approx(
        np.mean(answers == model.predict(test.inputs)), abs=0.0003
    )


@given(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6))
def test_a_grid_holds_its_whole_range_and_an_exact_zero(one, other):
    low, high = sorted((one, other))
    grid, values = Grid.covering(low, high), np.linspace(low, high, 50)
    assert grid.nearest(np.zeros(1)) == 0
    assert np.abs(grid.nearest(values) - values).max() <= grid.step * 0.5001
    assert grid.step <= (max(high, 0) - min(low, 0)) / 254 * 1.0001 + 2e-12


def test_pixels_are_their_own_levels():
    pixels = np.arange(256)
    np.testing.assert_array_equal(PIXEL_GRID.levels(pixels * np.float32(1 / 255)), pixels)


def test_each_neuron_keeps_its_own_precision():
    weights = np.random.default_rng(0).normal(size=(3, 3, 2, 4)) * [1e-4, 1, 1e4, 0]
    errors = np.abs(quantise_weights(weights).restored() - weights).max(axis=(0, 1, 2))
    assert (errors <= np.abs(weights).max(axis=(0, 1, 2)) / 253).all()


@pytest.mark.parametrize("case", CASES)
def test_agreement_is_measured_on_made_up_inputs_when_there_are_no_others(case):
    result = measure_agreement(CASES[case]()[0], None)
    assert result.examples == 1000 and 0.7 < result.fraction <= 1 and result.int8_score is None


@pytest.mark.parametrize(("outlier", "rounds_activations"), [(0, True), (500, False)])
def test_one_far_outlier_does_not_blur_a_table_model(outlier, rounds_activations):
    x = np.random.default_rng(0).normal(size=(20_000, 3))
    x[123, 0] = outlier
    dataset = glassnet.from_arrays(x, x[:, 1] + np.sin(x[:, 2]))
    model = glassnet.train(dataset, glassnet.Recipe(epochs=1))
    assert quantise(model).rounds_activations == rounds_activations
    assert measure_agreement(model, dataset.train).fraction > 0.95


def test_a_model_without_ranges_is_refused():
    with pytest.raises(GlassnetError, match="ranges"):
        quantise(replace(CASES["switches"]()[0], ranges=()))


def test_a_sum_that_could_overflow_is_refused():
    model, _ = picture_case((260, 260), [Flatten(), Dense(3, "softmax")])
    model.network.weights[1][:] = 1
    with pytest.raises(GlassnetError, match="overflow"):
        quantise(model)
