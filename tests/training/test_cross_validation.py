import numpy as np
import pytest
from sklearn.metrics import r2_score

import glassnet
from glassnet.data.arrays import array_builder, read_answers
from glassnet.data.study import hold_out
from glassnet.training.cross_validation import cross_validate

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 30))
RECIPE = glassnet.Recipe(epochs=30, learning_rate=0.02, engine="reference")


def arrange(y):
    answers = read_answers(y)
    return hold_out(array_builder(X, answers), np.arange(len(X)), answers.values, seed=0)


def test_learning_noise_by_heart_earns_nothing():
    dataset, folds = arrange(RNG.integers(0, 4, len(X)))
    assert glassnet.evaluate(glassnet.train(dataset, RECIPE), dataset.train).score == 1
    progress = []
    result = cross_validate(folds, RECIPE, progress.append)
    assert result.score < 0.45 and result.examples == np.sum(result.confusion) == len(X)
    assert progress == sorted(progress) and progress[-1] == 1


def test_r2_is_pooled_in_the_users_units():
    _, folds = arrange(1000 + 50 * X[:, 0])
    wanted, given = [], []
    for fold in folds:
        wanted += fold.decoder.decode(fold.test.targets).tolist()
        given += fold.decoder.decode(
            glassnet.train(fold, RECIPE).outputs(fold.test.inputs)
        ).tolist()
    assert cross_validate(folds, RECIPE).score == pytest.approx(r2_score(wanted, given))
