"""What a neuron does with its weighted sum: a = f(z).

Each slope, da/dz, is written in terms of the output `a`, which the forward pass already has.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np

from glassnet.nn.arrays import Array

Activation = Literal["linear", "sigmoid", "tanh", "relu", "softmax"]


def linear(z: Array) -> Array:
    return z


def linear_slope(a: Array) -> Array:
    return np.ones_like(a)


def sigmoid(z: Array) -> Array:
    """Squash any number into 0..1. The floor keeps exp from overflowing."""
    a: Array = 1 / (1 + np.exp(-np.maximum(z, -80)))
    return a


def sigmoid_slope(a: Array) -> Array:
    slope: Array = a * (1 - a)
    return slope


def tanh(z: Array) -> Array:
    """Squash any number into -1..1."""
    a: Array = np.tanh(z)
    return a


def tanh_slope(a: Array) -> Array:
    slope: Array = 1 - a * a
    return slope


def relu(z: Array) -> Array:
    """Keep what is positive."""
    a: Array = np.maximum(z, 0)
    return a


def relu_slope(a: Array) -> Array:
    return (a > 0).astype(a.dtype)


def log_softmax(z: Array) -> Array:
    """Subtracting the largest sum changes nothing, and keeps exp from overflowing."""
    shifted = z - z.max(axis=-1, keepdims=True)
    logarithms: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logarithms


def softmax(z: Array) -> Array:
    """Turn sums into probabilities. It is for the last layer, where the loss has its slope."""
    a: Array = np.exp(log_softmax(z))
    return a


ACTIVATIONS: dict[Activation, Callable[[Array], Array]] = {
    "linear": linear,
    "sigmoid": sigmoid,
    "tanh": tanh,
    "relu": relu,
    "softmax": softmax,
}
SLOPES: dict[Activation, Callable[[Array], Array]] = {
    "linear": linear_slope,
    "sigmoid": sigmoid_slope,
    "tanh": tanh_slope,
    "relu": relu_slope,
}
