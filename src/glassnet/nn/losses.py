"""How wrong the network is, and which way its last sums z should move.

Each loss returns a cost for each example, or for each of its places, and delta = d(cost)/dz. `y` is
the wanted output, and `f` is the last layer's activation.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from glassnet.errors import check_choice
from glassnet.nn.activations import HIDDEN_ACTIVATIONS, Activation, log_softmax
from glassnet.nn.arrays import Array
from glassnet.nn.ctc import ctc_loss


class Loss(NamedTuple):
    cost_and_delta: Callable[[Array, Array, Activation], tuple[Array, Array]]
    activations: tuple[str, ...]  # those that the last layer may have


def cross_entropy(z: Array, y: Array, f: Activation) -> tuple[Array, Array]:
    """For one choice among several. Softmax's slope cancels, which leaves delta = a - y."""
    log_a = log_softmax(z)
    return -(y * log_a).sum(axis=-1), np.exp(log_a) - y


def binary_cross_entropy(z: Array, y: Array, f: Activation) -> tuple[Array, Array]:
    """For a yes or no at each output: -y log(a) - (1 - y) log(1 - a), in a form that is safe."""
    return (np.logaddexp(0, z) - y * z).sum(axis=-1), f.function(z) - y


def squared_error(z: Array, y: Array, f: Activation) -> tuple[Array, Array]:
    """For numbers. Here the slope stays, so a saturated neuron learns slowly."""
    a = f.function(z)
    return 0.5 * ((a - y) ** 2).sum(axis=-1), (a - y) * f.slope(z, a)


LOSSES = {
    "cross-entropy": Loss(cross_entropy, ("softmax",)),
    "binary-cross-entropy": Loss(binary_cross_entropy, ("sigmoid",)),
    "squared-error": Loss(squared_error, HIDDEN_ACTIVATIONS),
    "ctc": Loss(ctc_loss, ("softmax",)),
}


def loss_named(name: str) -> Loss:
    """The name of a user's own loss carries its definition. See own.py."""
    if own := getattr(name, "definition", None):
        return own  # type: ignore[no-any-return]
    check_choice("loss", name, LOSSES)
    return LOSSES[name]
