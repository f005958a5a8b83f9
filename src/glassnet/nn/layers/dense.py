"""The dense layer: every neuron sees every input."""

from dataclasses import dataclass, field
from typing import Literal

from glassnet.errors import GlassnetError, check_count
from glassnet.nn.activations import activation_named
from glassnet.nn.arrays import Array, Shape
from glassnet.nn.layer import Gradient, Layer
from glassnet.wording import counted


@dataclass(frozen=True)
class Dense(Layer):
    """z = x @ w + b, where w[j, k] joins input j to neuron k."""

    neurons: int
    activation: str = "relu"
    kind: Literal["dense"] = field(default="dense", repr=False)

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        z: Array = x @ w + b  # (n, inputs) @ (inputs, neurons)
        return z

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        return Gradient(
            x=delta @ w.T,  # blame flows back along the same weights
            w=x.T @ delta,  # a weight matters as much as its input was active
            b=delta.sum(axis=0),
        )

    def output_shape(self, input_shape: Shape) -> Shape:
        if len(input_shape) != 1:
            raise GlassnetError("A Dense layer takes a row of numbers. Put Flatten() before it.")
        return (self.neurons,)

    def weight_shape(self, input_shape: Shape) -> Shape:
        return (input_shape[0], self.neurons)

    def describe(self) -> str:
        return counted(self.neurons, f"{self.activation} neuron")

    @property
    def label(self) -> str:
        return str(self.neurons)

    def __post_init__(self) -> None:
        check_count("A layer's size", self.neurons)
        activation_named(self.activation)
