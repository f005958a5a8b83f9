"""The kernels stay inside their arrays, whatever a caller passes."""

import subprocess
import sys

import numpy as np
import pytest

from glassnet.engine import predict
from glassnet.errors import GlassnetError
from glassnet.kernels.learner import CompiledLearner
from glassnet.nn import ANY_WIDTH, Conv, Dense, Examples, Network, Ragged
from glassnet.nn.hyperparameters import Hyperparameters
from tests.manual import ROOT

X, Y = np.ones((6, 4), np.float32), np.arange(6) % 3
STRIPS = Ragged(np.ones((9, 2), np.float32), np.array([0, 4, 9]))
SPELLINGS = Ragged(np.array([1, 2]), np.array([0, 1, 2]))


def dense():
    return Network.random((4,), [Dense(3, "softmax")])


@pytest.mark.parametrize(
    ("x", "y", "order", "rates", "cause"),
    [
        (X, Y, [6], [0.1], "rows from 0 to 5"),
        (X, Y, [-1], [0.1], "rows from 0 to 5"),
        (X, Y, [0.5], [0.1], "rows from 0 to 5"),
        (X, Y, [0, 1, 2], [0.1], "one learning rate for each batch"),
        (X, Y + 1, [0], [0.1], "Labels must be"),
        (X, Y - 1, [0], [0.1], "Labels must be"),
        (X, np.ones((6, 2)), [0], [0.1], "3 finite numbers"),
        (X[:, :3], Y, [0], [0.1], "shape"),
        (X.astype(np.float64), Y, [0], [0.1], "float32 or uint8"),
        (X * np.float32("nan"), Y, [0], [0.1], "NaN"),
    ],
)
def test_a_wrong_call_is_refused(x, y, order, rates, cause):
    learner = CompiledLearner(dense(), "cross-entropy", Hyperparameters(batch_size=2))
    with pytest.raises(GlassnetError, match=cause):
        learner.learn(Examples(x, y), np.array(order), np.array(rates))


@pytest.mark.parametrize(
    ("strips", "spellings"),
    [
        (Ragged(STRIPS.values, np.array([0, 4, 99])), SPELLINGS),
        (Ragged(STRIPS.values, np.array([0, 99, 9])), SPELLINGS),
        (Ragged(STRIPS.values, np.array([0, 0, 9])), SPELLINGS),
        (STRIPS, Ragged(np.array([1, 3]), SPELLINGS.starts)),
        (STRIPS, Ragged(np.array([1, 2]), np.array([0, -5, 2]))),
    ],
)
def test_wrong_strips_are_refused(strips, spellings):
    network = Network.random((1, ANY_WIDTH, 2), [Conv(3, 1, "softmax")])
    with pytest.raises(GlassnetError):
        CompiledLearner(network, "ctc", Hyperparameters()).learn(
            Examples(strips, spellings), [0, 1], [0.1]
        )


def test_a_strip_must_be_whole_steps_wide():
    network = Network.random((2, ANY_WIDTH, 1), [Conv(3, 2, "softmax", stride=2)])
    with pytest.raises(GlassnetError, match="multiple of 2"):
        predict(network, STRIPS)


def test_weights_of_the_wrong_shape_are_refused():
    network = dense()
    network.weights[0] = network.weights[0][:2]
    with pytest.raises(GlassnetError, match=r"weights\[0\] must be an array of \(4, 3\)"):
        predict(network, X)


def test_views_and_empty_batches_are_read_rightly():
    x = np.random.default_rng(0).normal(size=(8, 12)).astype(np.float32).T[::-2, ::2]
    np.testing.assert_allclose(predict(dense(), x), dense().predict(x), atol=1e-6)
    assert predict(dense(), x[:0]).shape == (0, 3)


@pytest.mark.skipif(sys.platform == "win32", reason="needs mprotect")
def test_no_kernel_steps_past_the_end_of_an_array():
    result = subprocess.run(
        [sys.executable, "-m", "tests.kernels.fenced"], cwd=ROOT, capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (0, "survived\n"), result.stderr
