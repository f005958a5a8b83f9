"""Dropout: silence neurons at random while training, so that none relies on another."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from glassnet.errors import check_range
from glassnet.nn.arrays import Array
from glassnet.nn.layer import Gradient, Identity, Layer


def scramble(numbers: Array) -> Array:
    """Mix 32-bit numbers until they look random. Both engines thus draw the very same masks."""
    for multiplier in (0x7FEB352D, 0x846CA68B):  # from Chris Wellons's "lowbias32"
        numbers = (numbers ^ (numbers >> 16)) * np.uint32(multiplier)
    return numbers


def random_keys(seed: int, seen: int, count: int) -> Array:
    """A number for each of the next examples of a run, from which its masks follow."""
    return scramble((first_key(seed) + seen + np.arange(count, dtype=np.int64)).astype(np.uint32))


def first_key(seed: int) -> int:
    return seed * 0x9E3779B9 % 2**32


def with_masks(layers: Sequence[Layer], keys: Array, frozen: int = 0) -> tuple[Layer, ...]:
    masked = [layer.in_training(scramble(keys + np.uint32(i))) for i, layer in enumerate(layers)]
    return (*layers[:frozen], *masked[frozen:])


@dataclass(frozen=True)
class Dropout(Identity):
    """Zeroes a fraction `rate` of its inputs, and scales up the rest to keep their average."""

    rate: float
    kind: Literal["dropout"] = field(default="dropout", repr=False)

    def __post_init__(self) -> None:
        check_range("Dropout", self.rate, below=1)

    @property
    def threshold(self) -> int:
        """An input is kept if its random 32-bit number is at least this."""
        return int(self.rate * 2**32)

    def in_training(self, keys: Array) -> Layer:
        return _Mask(self, keys)

    def describe(self) -> str:
        return f"{self.rate:.0%}, only in training"


@dataclass(frozen=True)
class _Mask(Layer):
    dropout: Dropout
    keys: Array

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        draws = scramble(self.keys[:, None] + np.arange(x[0].size, dtype=np.uint32))
        kept = draws.reshape(x.shape) >= self.dropout.threshold
        dropped: Array = x * kept / (1 - self.dropout.rate)
        return dropped

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        return Gradient(self.forward(delta, w, w))
