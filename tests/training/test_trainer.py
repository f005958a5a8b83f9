from dataclasses import replace

import numpy as np
import pytest

import glassnet
from glassnet import Dense, Dropout, GlassnetError, Recipe, Trainer
from glassnet.errors import DivergedError
from glassnet.training.schedules import rate_factors

X = np.random.default_rng(0).normal(size=(400, 5))
SEPARABLE = glassnet.from_arrays(X, X[:, 0] > X[:, 1])
NOISE = glassnet.from_arrays(X, np.arange(400) % 2)


def test_slices_do_not_change_the_result():
    recipe = Recipe(layers=(Dense(8), Dropout(0.3)), epochs=3)
    trainer = Trainer(SEPARABLE, recipe)
    assert len(list(trainer.learn(slice_seconds=0))) == 3 * 13
    whole = glassnet.train(SEPARABLE, recipe).network
    np.testing.assert_array_equal(trainer.model().network.weights[0], whole.weights[0])
    other = glassnet.train(SEPARABLE, replace(recipe, seed=1)).network
    assert not np.allclose(other.weights[0], whole.weights[0])


def test_early_stopping_keeps_the_best_epoch():
    trainer = Trainer(NOISE, Recipe(epochs=500, validation=0.25, patience=3))
    networks = [trainer.network() for progress in trainer.run() if progress.finished]
    scores = [epoch.validation_score for epoch in trainer.history]
    assert len(scores) == trainer.kept_epoch + 3 < 500
    assert scores[trainer.kept_epoch - 1] == max(scores)
    kept = networks[trainer.kept_epoch - 1]
    np.testing.assert_array_equal(trainer.model().network.weights[0], kept.weights[0])


def test_validation_rows_are_not_learned():
    recipe = Recipe(layers=(Dense(128),) * 2, epochs=150, learning_rate=0.01, validation=0.5)
    last = glassnet.train(NOISE, recipe).history[-1]
    assert last.loss < 0.05 and last.validation_score < 0.65


@pytest.mark.parametrize(("weights", "share"), [(None, 0.1), ("balanced", 0.5), ((1, 27), 0.75)])
def test_class_weights_move_the_best_guess(weights, share):
    rare = glassnet.from_arrays(X[:, :1], np.arange(400) % 10 == 0)
    recipe = Recipe(layers=(), epochs=60, learning_rate=0.05, class_weights=weights)
    guesses = glassnet.train(rare, recipe).predict_proba(X[:, :1])
    assert guesses[:, 1].mean() == pytest.approx(share, abs=0.03)


@pytest.mark.parametrize("engine", ["compiled", "reference"])
def test_divergence_stops_with_a_remedy(engine):
    recipe = Recipe(optimizer="sgd", learning_rate=1e4, engine=engine)
    with pytest.raises(DivergedError, match="lower learning rate"):
        glassnet.train(glassnet.from_arrays(X, X[:, 0] * 3.1), recipe)


def test_schedules():
    progress = np.array([0, 0.2, 0.5, 1])
    assert rate_factors("constant", progress).tolist() == [1, 1, 1, 1]
    assert rate_factors("cosine", progress)[[0, 2, 3]] == pytest.approx([1, 0.5, 0])
    assert rate_factors("one-cycle", progress)[[0, 1, 3]] == pytest.approx([0.04, 1, 0])


@pytest.mark.parametrize(
    "settings",
    [
        {"epochs": 0},
        {"batch_size": -1},
        {"learning_rate": float("nan")},
        {"validation": 1},
        {"patience": 3},
        {"momentum": 0.9},
        {"loss": "ctc"},
        {"class_weights": (1, 2, 3)},
        {"layers": (Dense(10**9),)},
    ],
    ids=str,
)
def test_wrong_settings_are_refused_before_training(settings):
    with pytest.raises(GlassnetError):
        Trainer(SEPARABLE, Recipe(**settings))


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: glassnet.train(X, X[:, 0] > 0), "from_arrays"),
        (lambda: glassnet.train("mnist"), "takes a dataset"),
        (lambda: Recipe(layers=[16, 16]), "16 is not a layer"),
    ],
)
def test_a_call_in_another_librarys_manner_is_explained(call, cause):
    with pytest.raises(GlassnetError, match=cause):
        call()
