"""How wrong the network is, and which way its last sums z should move.

Each loss returns one cost for each example, and delta = d(cost)/dz. `y` is the wanted output.
"""

from typing import Literal

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.activations import ACTIVATIONS, SLOPES, Activation, log_softmax, sigmoid
from glassnet.nn.arrays import Array
from glassnet.nn.ctc import ctc

Loss = Literal["cross-entropy", "binary-cross-entropy", "squared-error", "ctc"]

# The activations that the last layer may have under each loss.
OUTPUT_ACTIVATIONS: dict[Loss, tuple[Activation, ...]] = {
    "cross-entropy": ("softmax",),
    "binary-cross-entropy": ("sigmoid",),
    "squared-error": tuple(SLOPES),
    "ctc": ("softmax",),
}


def cross_entropy(z: Array, y: Array) -> tuple[Array, Array]:
    """For one choice among several. Softmax's slope cancels, which leaves delta = a - y."""
    log_a = log_softmax(z)
    return -(y * log_a).sum(axis=1), np.exp(log_a) - y


def binary_cross_entropy(z: Array, y: Array) -> tuple[Array, Array]:
    """For a yes or no at each output: -y log(a) - (1 - y) log(1 - a), in a form that is safe."""
    return (np.logaddexp(0, z) - y * z).sum(axis=1), sigmoid(z) - y


def squared_error(z: Array, y: Array, activation: Activation) -> tuple[Array, Array]:
    """For numbers. Here the slope stays, so a saturated neuron learns slowly."""
    a = ACTIVATIONS[activation](z)
    return 0.5 * ((a - y) ** 2).sum(axis=1), (a - y) * SLOPES[activation](a)


def cost_and_delta(loss: Loss, activation: Activation, z: Array, y: Array) -> tuple[Array, Array]:
    """Apply the named loss to the sums of a last layer that has `activation`."""
    check_loss(loss, activation)
    match loss:
        case "cross-entropy":
            return cross_entropy(z, y)
        case "binary-cross-entropy":
            return binary_cross_entropy(z, y)
        case "squared-error":
            return squared_error(z, y, activation)
        case "ctc":  # one strip, (1, 1, width, symbols), and the labels that it should spell
            cost, delta = ctc(z[0, 0], y)
            return np.array([cost]), delta.reshape(z.shape)


def check_loss(loss: Loss, activation: Activation) -> None:
    if loss not in OUTPUT_ACTIVATIONS:
        raise GlassnetError(f"There is no loss {loss!r}. Use {', '.join(OUTPUT_ACTIVATIONS)}.")
    if activation not in OUTPUT_ACTIVATIONS[loss]:
        wanted = " or ".join(OUTPUT_ACTIVATIONS[loss])
        raise GlassnetError(f"The {loss} loss needs a {wanted} last layer, not {activation}.")
