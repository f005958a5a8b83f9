"""Normalisation keeps signals at a steady size, however much earlier layers have added up."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from glassnet.nn.arrays import Array, Shape
from glassnet.nn.layer import Gradient, Layer

EPSILON = 1e-5


@dataclass(frozen=True)
class RMSNorm(Layer):
    """Divides each place's channels by their root mean square. Then z = that * w + b."""

    kind: Literal["rms-norm"] = field(default="rms-norm", repr=False)
    decays = False
    label = "norm"

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        z: Array = x / _root_mean_square(x) * w + b
        return z

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        """Making x longer changes nothing, so the part of the blame that points along x goes."""
        size = _root_mean_square(x)
        unit, blame, places = x / size, delta * w, tuple(range(x.ndim - 1))
        along = (blame * unit).mean(axis=-1, keepdims=True)
        return Gradient(
            (blame - along * unit) / size, (delta * unit).sum(places), delta.sum(places)
        )

    def weight_shape(self, input_shape: Shape) -> Shape:
        return input_shape[-1:]

    def initial_weights(self, shape: Shape, rng: np.random.Generator) -> Array:
        return np.ones(shape)

    def describe(self) -> str:
        return "to a root mean square of 1"


def _root_mean_square(x: Array) -> Array:
    size: Array = np.sqrt((x * x).sum(axis=-1, keepdims=True) / x.shape[-1] + EPSILON)
    return size
