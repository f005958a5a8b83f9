"""Weights as small whole numbers, each neuron's with a scale of its own."""

from typing import NamedTuple

import numpy as np

from glassnet.nn.arrays import Array

SMALLEST_STEP = 1e-12  # for values that are all zero, and so would have no step at all


class Quantised(NamedTuple):
    values: Array  # int8, shaped like the weights
    scales: Array  # one for each neuron, so that a strong one does not blur a weak one

    def restored(self) -> Array:
        weights: Array = self.values * self.scales
        return weights

    @property
    def is_narrow(self) -> bool:
        """Whether four bits hold each value, so that two can share a byte."""
        return bool(np.abs(self.values).max() <= 7)

    def rows(self) -> Array:
        """A row for each neuron: of int8, or if narrow, of bytes with value + 8 in each half."""
        rows = self.values.reshape(-1, len(self.scales)).T
        if not self.is_narrow:
            return rows
        halves = np.pad(rows + 8, ((0, 0), (0, rows.shape[1] % 2))).astype(np.uint8)
        packed: Array = halves[:, ::2] | halves[:, 1::2] << 4
        return packed


def quantise_weights(weights: Array, bits: int = 8) -> Quantised:
    largest = np.abs(weights).reshape(-1, weights.shape[-1]).max(axis=0)
    scales = np.maximum(largest / (2 ** (bits - 1) - 1), SMALLEST_STEP).astype(np.float32)
    return Quantised(np.rint(weights / scales).astype(np.int8), scales)
