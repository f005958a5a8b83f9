"""What a neuron does with its weighted sum z. Its output is a = f(z), and the slope is da/dz."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glassnet.errors import GlassnetError, check_choice
from glassnet.nn.arrays import Array

LEAK = 0.01
# z * sigmoid(k z + c z³) is the usual stand-in for z times the normal distribution's area below z.
GELU_K = 2 * math.sqrt(2 / math.pi)
GELU_C = 0.044715 * GELU_K


@dataclass(frozen=True)
class Activation:
    name: str
    function: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]  # from z and a, whichever is handier
    gain: float = 1  # of the first weights. 2 makes up for losing the half of the signal below 0
    never_falls: bool = True  # so the largest sum gives the largest output


def sigmoid(z: Array) -> Array:
    """Squash any number into 0..1. The floor keeps exp from overflowing."""
    a: Array = 1 / (1 + np.exp(-np.maximum(z, -80)))
    return a


def gelu(z: Array) -> Array:
    """A ReLU with a rounded corner."""
    a: Array = z * sigmoid(GELU_K * z + GELU_C * z * z * z)
    return a


def gelu_slope(z: Array, a: Array) -> Array:
    gate = sigmoid(GELU_K * z + GELU_C * z * z * z)
    slope: Array = gate + a * (1 - gate) * (GELU_K + 3 * GELU_C * z * z)
    return slope


def log_softmax(z: Array) -> Array:
    """Subtracting the largest sum changes nothing, and keeps exp from overflowing."""
    shifted = z - z.max(axis=-1, keepdims=True)
    logarithms: Array = shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    return logarithms


def softmax(z: Array) -> Array:
    """Turn a whole layer's sums into probabilities."""
    a: Array = np.exp(log_softmax(z))
    return a


def _leaky_slope(z: Array, a: Array) -> Array:
    return np.where(z > 0, 1, LEAK).astype(z.dtype)


_ALL = (
    Activation("sigmoid", sigmoid, lambda z, a: a * (1 - a)),
    Activation("tanh", np.tanh, lambda z, a: 1 - a * a),
    Activation("relu", lambda z: np.maximum(z, 0), lambda z, a: (z > 0).astype(z.dtype), gain=2),
    Activation("leaky-relu", lambda z: np.maximum(z, LEAK * z), _leaky_slope, gain=2),
    Activation("gelu", gelu, gelu_slope, gain=2, never_falls=False),
    Activation("linear", lambda z: z, lambda z, a: np.ones_like(z)),
    # Only a last layer has softmax, and there the loss takes care of its slope.
    Activation("softmax", softmax, lambda z, a: a * (1 - a)),
)
ACTIVATIONS = {activation.name: activation for activation in _ALL}
HIDDEN_ACTIVATIONS = tuple(name for name in ACTIVATIONS if name != "softmax")


def activation_named(name: str) -> Activation:
    """The name of a user's own activation carries its definition. See own.py."""
    if own := getattr(name, "definition", None):
        return own  # type: ignore[no-any-return]
    if callable(name):
        raise GlassnetError("Wrap your function: glassnet.Activation(name, function, slope).")
    check_choice("activation", name, ACTIVATIONS)
    return ACTIVATIONS[name]
