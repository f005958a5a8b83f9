"""Dropout: silence neurons at random while training, so that none relies on another."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import Array, Shape
from glassnet.nn.layer import Gradient, Layer, without_weights


def scramble(numbers: Array) -> Array:
    """Mix 32-bit numbers until they look random. Both engines thus draw the very same masks."""
    for multiplier in (0x7FEB352D, 0x846CA68B):  # from Chris Wellons's "lowbias32"
        numbers = (numbers ^ (numbers >> 16)) * np.uint32(multiplier)
    return numbers


@dataclass(frozen=True)
class Dropout(Layer):
    """Zeroes a fraction `rate` of its inputs, and scales up the rest to keep their average."""

    rate: float
    kind: Literal["dropout"] = field(default="dropout", repr=False)

    def __post_init__(self) -> None:
        if not 0 <= self.rate < 1:
            raise GlassnetError(f"Dropout must be at least 0 and under 1, not {self.rate}.")

    @property
    def threshold(self) -> int:
        """An input is kept if its random 32-bit number is at least this."""
        return int(self.rate * 2**32)

    def output_shape(self, input_shape: Shape) -> Shape:
        return input_shape

    def forward(self, x: Array, w: Array, b: Array, keys: Array | None) -> Array:
        return self._drop(x, keys)

    def backward(self, x: Array, w: Array, delta: Array, keys: Array | None) -> Gradient:
        return without_weights(self._drop(delta, keys), w)

    def _drop(self, values: Array, keys: Array | None) -> Array:
        if keys is None:
            return values
        draws = scramble(keys[:, None] + np.arange(values[0].size, dtype=np.uint32))
        kept = draws.reshape(values.shape) >= self.threshold
        dropped: Array = values * kept / (1 - self.rate)
        return dropped
