"""Frozen layers keep their weights, and the others learn as if that were their input."""

import tracemalloc
from dataclasses import dataclass, replace

import numpy as np
import pytest

import glassnet
from glassnet import (
    Add,
    Augmentation,
    AvgPool,
    Conv,
    Dense,
    Dropout,
    GlassnetError,
    MaxPool,
    Recipe,
)
from glassnet.nn import Examples
from glassnet.training import frozen, trainer

X = np.random.default_rng(0).integers(0, 256, (120, 8, 8), np.uint8)
DATA = glassnet.from_arrays(X, X[:, :4].sum(axis=(1, 2)) > X[:, 4:].sum(axis=(1, 2)))
SAME = Conv(5, 3, "tanh", padding="same")
LAYERS = (SAME, MaxPool(), SAME, SAME, Add(2, "relu"), AvgPool(), Dense(6), Dense(6), Add(1))
RECIPE = Recipe(layers=LAYERS, epochs=2, weight_decay=0.1, l1=0.001, validation=0.2)
each_engine = pytest.mark.parametrize("engine", ["compiled", "reference"])


def with_mirrors(subset):
    return Examples(subset.inputs[:, :, ::-1], subset.targets)


def changed_layers(data, recipe):
    run = glassnet.Trainer(data, recipe)
    before, after = run.network(), run.finish().network
    pairs = zip(before.weights + before.biases, after.weights + after.biases, strict=True)
    moved = [i for i, pair in enumerate(pairs) if not np.allclose(*pair, rtol=1e-6, atol=0)]
    return sorted({i % len(before.layers) for i in moved})


@each_engine
@pytest.mark.parametrize("count", range(1, len(LAYERS) + 1))
def test_running_the_base_once_gives_what_running_it_for_each_batch_does(
    count, engine, monkeypatch
):
    data, recipe = replace(DATA, copies=with_mirrors), replace(RECIPE, frozen=count, engine=engine)
    once = glassnet.train(data, recipe)
    monkeypatch.setattr(trainer, "base_length", lambda *arguments: 0)
    always = glassnet.train(data, replace(recipe, engine="reference"))
    for ours, theirs in zip(once.network.weights, always.network.weights, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-5)
    assert once.history[-1].validation_score == always.history[-1].validation_score


@each_engine
@pytest.mark.parametrize(("count", "trained"), [(3, [3, 7, 8, 10]), (6, [7, 8, 10]), (7, [8, 10])])
@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"optimizer": "muon"},
        {"optimizer": "sgd", "weight_decay": 0, "l1": 0},
        {"augmentation": Augmentation(shift=1)},
        {"weight_bits": 4},
        {"tolerance": 0.001, "restarts": 1},
    ],
    ids=str,
)
def test_only_the_later_layers_learn(count, trained, settings, engine):
    """The count is of the user's layers, among which the Flatten at 6 is not."""
    assert changed_layers(DATA, replace(RECIPE, frozen=count, engine=engine, **settings)) == trained


@each_engine
@pytest.mark.parametrize("augmentation", [None, Augmentation(shift=1)])
def test_frozen_dropout_is_off_and_later_dropout_is_on(engine, augmentation):
    def learned(early, late):
        layers = (SAME, Dropout(early), Dense(6), Dropout(late))
        recipe = Recipe(layers=layers, frozen=2, engine=engine, augmentation=augmentation, epochs=1)
        return glassnet.train(DATA, recipe).network.weights[-1].tolist()

    assert learned(0.5, 0) == learned(0, 0) != learned(0, 0.5)


def test_the_base_sees_each_example_once_and_needs_no_kernel():
    seen = []

    @dataclass(frozen=True)
    class Counting(glassnet.Layer):
        def forward(self, x, w, b):
            seen.append(len(x))
            return x

        def backward(self, x, w, delta):
            return glassnet.Gradient(delta)

    run = glassnet.Trainer(replace(DATA, folds=()), Recipe(layers=(SAME, Counting()), frozen=2))
    seen.clear()
    assert len([*run.learn()]) >= 10 and sum(seen) == len(DATA.train) + len(DATA.test or ())
    assert run.model().recipe.engine == "compiled"


def test_outputs_that_would_dwarf_the_inputs_are_not_kept(monkeypatch):
    monkeypatch.setattr(frozen, "_LEAST_ROOM", 0)
    x = np.random.default_rng(0).integers(0, 256, (4000, 16, 16), np.uint8)
    data = glassnet.from_arrays(x, x[:, 0, 0] > 127, x_test=x[:9], y_test=x[:9, 0, 0] > 127)
    run = glassnet.Trainer(data, Recipe(layers=(Conv(64),), frozen=1, epochs=1))
    next(glassnet.Trainer(data, run.recipe).learn())  # compiling takes memory of its own
    tracemalloc.start()
    assert [*run.learn()]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(x) * 14 * 14 * 64 * 4 / 10


def test_going_on_from_a_model_keeps_its_frozen_layers():
    first = glassnet.train(DATA, RECIPE)
    other = glassnet.from_arrays(X, X[:, 0, 0] // 90)
    second = glassnet.train(other, Recipe(frozen=7), start=first)
    same = map(np.array_equal, first.network.weights, second.network.weights)
    assert [i for i, is_same in enumerate(same) if not is_same] == [8, 10]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"frozen": -1}, "frozen layers"),
        ({"layers": [Dense(3)], "frozen": 2}, "has 1 hidden layer"),
        ({"layers": [Dropout(0.1), Dense(64), Add(2)]}, r"back=2.*It can go back 1"),
    ],
)
def test_a_count_that_does_not_fit_is_refused(settings, cause):
    with pytest.raises(GlassnetError, match=cause):
        glassnet.train(DATA, Recipe(**settings))


@pytest.mark.parametrize(("gap", "dropout"), [((), 0.1), ((Dropout(0.1),), 0)])
def test_choosing_dropout_keeps_the_same_layers_frozen(gap, dropout):
    base = (Dense(6), *gap, Dense(6))
    recipe = Recipe(layers=(*base, Dense(6)), frozen=len(base), epochs=1, engine="reference")
    data = replace(DATA, folds=())
    after = glassnet.train(data, recipe, dropout=dropout)
    before = after.recipe.untrained(data.encoder.shape, data.decoder, recipe.seed)
    kept = [np.array_equal(before.weights[i], after.network.weights[i]) for i in before.weighted]
    assert kept == [True, True, False, False]
