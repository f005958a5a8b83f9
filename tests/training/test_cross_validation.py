import numpy as np
import pytest
from sklearn.metrics import r2_score

import glassnet
from glassnet.kinds.tables.arrays import from_arrays
from glassnet.tasks.options import DataOptions
from glassnet.training.splits import hold_out

RNG = np.random.default_rng(0)
X = RNG.normal(size=(60, 30))
RECIPE = glassnet.Recipe(epochs=30, learning_rate=0.02, engine="reference")


def arrange(y):
    build, answers, *_ = from_arrays(X, y, DataOptions(), None)
    return hold_out(build, np.arange(len(X)), answers.values, seed=0)


def test_learning_noise_by_heart_earns_nothing():
    dataset = arrange(RNG.integers(0, 4, len(X)))
    assert glassnet.evaluate(glassnet.train(dataset, RECIPE), dataset.train).score == 1
    trainer = glassnet.Trainer(dataset, RECIPE)
    progress = list(trainer.cross_validate())
    result = trainer.model().evaluation
    assert result.score < 0.45 and result.examples == np.sum(result.confusion) == len(X)
    assert progress == sorted(progress) and progress[-1] == 1


def test_r2_is_pooled_in_the_users_units():
    dataset = arrange(1000 + 50 * X[:, 0])
    wanted, given = [], []
    for fold in dataset.folds:
        wanted += fold.decoder.decode(fold.test.targets).tolist()
        given += fold.decoder.decode(
            glassnet.train(fold, RECIPE).outputs(fold.test.inputs)
        ).tolist()
    assert glassnet.train(dataset, RECIPE).evaluation.score == pytest.approx(
        r2_score(wanted, given)
    )
