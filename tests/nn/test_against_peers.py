"""The reference engine computes what SciPy and scikit-learn do."""

import numpy as np
import pytest
from scipy.signal import correlate
from sklearn.neural_network import MLPClassifier

from glassnet.nn import Conv, Dense, Examples, Network
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.learner import Learner


def test_convolution_with_stride_padding_and_dilation():
    rng = np.random.default_rng(0)
    x, w, b = rng.normal(size=(1, 9, 11, 2)), rng.normal(size=(2, 3, 2, 1)), np.array([0.5])
    spaced = np.zeros((3, 7, 2))
    spaced[::2, ::3] = w[..., 0]
    expected = correlate(np.pad(x[0], [(1, 1), (2, 2), (0, 0)]), spaced, "valid")[::2, ::3] + b
    layer = Conv(1, (2, 3), stride=(2, 3), padding=(1, 2), dilation=(2, 3))
    np.testing.assert_allclose(layer.forward(x, w, b)[0], expected)


@pytest.mark.parametrize(("optimizer", "momentum"), [("sgd", 0), ("sgd", 0.9), ("adam", 0)])
def test_twenty_steps_of_learning(optimizer, momentum):
    rng = np.random.default_rng(0)
    x, y = rng.normal(size=(40, 5)).astype(np.float32), rng.integers(0, 3, 40)
    peer = MLPClassifier(
        (6,),
        activation="tanh",
        solver=optimizer,
        alpha=0,
        batch_size=8,
        learning_rate_init=0.02,
        momentum=momentum,
        nesterovs_momentum=False,
        shuffle=False,
    ).partial_fit(x, y, classes=range(3))
    network = Network.random((5,), [Dense(6, "tanh"), Dense(3, "softmax")])
    peer.coefs_, peer.intercepts_ = network.copy().weights, network.copy().biases
    del peer._optimizer  # so that it starts afresh from these weights

    rule = Hyperparameters(optimizer=optimizer, batch_size=8, momentum=momentum)
    learner = Learner(network, "cross-entropy", rule)
    for _ in range(4):
        peer.partial_fit(x, y)
        learner.learn(Examples(x, y), np.arange(40), np.full(5, 0.02))
    for ours, theirs in zip(learner.network().weights, peer.coefs_, strict=True):
        np.testing.assert_allclose(ours, theirs, atol=2e-4)
