"""What every layer can do. A layer holds settings only: the `Network` holds the weights."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from glassnet.nn.activations import Activation, activation_named
from glassnet.nn.arrays import Array, Shape


class Gradient(NamedTuple):
    """How the cost changes with a layer's input, weights and biases."""

    x: Array
    w: Array = np.zeros((0, 0), np.float32)  # a layer with nothing to learn leaves these out
    b: Array = np.zeros(0, np.float32)


class Layer(ABC):
    """Turns an input x into sums z. The network then applies the layer's activation to z.

    A layer with nothing to learn gets empty weights and biases.
    """

    kind: str = "own"  # its name in a model file
    activation: str = "linear"
    has_filters: ClassVar[bool] = False  # whether each neuron is used all over a picture
    decays: ClassVar[bool] = True  # whether weight decay and Muon suit its weights
    takes_tokens: ClassVar[bool] = False  # as a first layer: whether bytes are whole numbers

    @abstractmethod
    def forward(self, x: Array, w: Array, b: Array) -> Array:
        """The sums z."""

    @abstractmethod
    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        """The gradients, given delta: how the cost changes with z."""

    @property
    def stride_across(self) -> int:
        """How many of a picture's columns become one."""
        return 1

    def output_shape(self, input_shape: Shape) -> Shape:
        """The shape of one example's output. Raises if the layer cannot take that input."""
        return input_shape

    def weight_shape(self, input_shape: Shape) -> Shape:
        """The last axis counts the neurons, and so the biases."""
        return (0, 0)

    def initial_weights(self, shape: Shape, rng: np.random.Generator) -> Array:
        """Sized so that signals neither fade nor blow up. The biases start at 0."""
        return rng.normal(0, math.sqrt(self.f.gain / max(math.prod(shape[:-1]), 1)), shape)

    def seen(self, x: Array) -> Array:
        """The values that one neuron multiplies by its weights."""
        return x

    def in_training(self, keys: Array) -> "Layer":
        """The layer as it is for one batch, given a random number for each example."""
        return self

    def describe(self) -> str:
        """Its settings, in words."""
        return ""

    @property
    def label(self) -> str:
        """Its part of a name such as conv16-pool-128-10."""
        return ""

    @property
    def f(self) -> Activation:
        return activation_named(self.activation)


class Identity(Layer):
    """Passes its input on, and passes the blame back."""

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        return x

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        return Gradient(delta)
