"""What every layer can do. A layer holds settings only: the `Network` holds the weights."""

from abc import ABC, abstractmethod
from numbers import Integral
from typing import NamedTuple

from glassnet.errors import GlassnetError
from glassnet.nn.activations import ACTIVATIONS, Activation
from glassnet.nn.arrays import Array, Shape


class Gradient(NamedTuple):
    """How the cost changes with a layer's input, weights and biases."""

    x: Array
    w: Array
    b: Array


class Layer(ABC):
    """Turns an input x into sums z. The network then applies the layer's activation to z.

    A layer with nothing to learn gets empty weights and biases. `keys` has one random number for
    each example while training, and is None otherwise.
    """

    activation: Activation = "linear"

    @abstractmethod
    def output_shape(self, input_shape: Shape) -> Shape:
        """The shape of one example's output. Raises if the layer cannot take that input."""

    def weight_shape(self, input_shape: Shape) -> Shape:
        """The last axis counts the neurons, and so the biases."""
        return (0, 0)

    @abstractmethod
    def forward(self, x: Array, w: Array, b: Array, keys: Array | None) -> Array:
        """The sums z."""

    @abstractmethod
    def backward(self, x: Array, w: Array, delta: Array, keys: Array | None) -> Gradient:
        """The gradients, given delta: how the cost changes with z."""


def without_weights(gradient_x: Array, w: Array) -> Gradient:
    """The gradient of a layer that has nothing to learn."""
    return Gradient(gradient_x, w, w.ravel())


def check_count(name: str, value: object, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise GlassnetError(f"{name} must be a whole number, {least} or more, not {value!r}.")


def check_activation(name: str) -> None:
    if name not in ACTIVATIONS:
        raise GlassnetError(f"There is no activation {name!r}. Use {', '.join(ACTIVATIONS)}.")
