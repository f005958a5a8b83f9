"""A network in 8-bit integers: one byte for each weight, and one for each activation.

A neuron adds up (input level - zero) * weight in 32-bit integers. Only then does it turn to
floats, once, to scale that sum, add its bias and apply its activation.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Array, Network
from glassnet.nn.arrays import as_floats
from glassnet.nn.quantised import SMALLEST_STEP, Quantised, quantise_weights
from glassnet.notes import Option

TOP_LEVEL = 255
_WIDEST_TABLE = 12  # in spreads, from a table's lowest scaled number to its highest


class Grid(NamedTuple):
    """256 evenly spaced values. Level n stands for (n - zero) * step."""

    step: float
    zero: int

    @classmethod
    def covering(cls, low: float, high: float) -> "Grid":
        """0 is always on the grid, since padding and resting ReLUs must stay exactly 0."""
        below, above = max(-low, 0), max(high, SMALLEST_STEP)
        step = (below + above) / (TOP_LEVEL - 1 if below else TOP_LEVEL)  # one spare, to line up 0
        return cls(float(np.float32(step)), math.ceil(below / step))

    def levels(self, x: Array) -> Array:
        levels: Array = np.clip(np.rint(x / self.step) + self.zero, 0, TOP_LEVEL)
        return levels

    def nearest(self, x: Array) -> Array:
        values: Array = (self.levels(x) - self.zero) * self.step
        return values


PIXEL_GRID = Grid.covering(0, 1)  # on which a pixel's level is the pixel itself


class Int8Layer(NamedTuple):
    weights: Quantised
    grid: Grid | None  # of the layer's input, unless that stays in floats

    @property
    def sum_scales(self) -> Array:
        """What one unit of each neuron's sum is worth."""
        scales: Array = self.weights.scales * np.float32(self.grid.step if self.grid else 1)
        return scales


@dataclass(frozen=True, eq=False)
class Int8Network:
    original: Network
    layers: dict[int, Int8Layer]  # by position, for the layers that have weights

    @property
    def rounds_activations(self) -> bool:
        return all(layer.grid for layer in self.layers.values())

    @property
    def parameter_bytes(self) -> int:
        """A byte for each weight, and for each neuron, a bias and a scale in floats."""
        weights = (layer.weights for layer in self.layers.values())
        return sum(w.values.nbytes + 2 * w.scales.nbytes for w in weights)

    def predict(self, inputs: Array) -> Array:
        """The last layer's activations, with the rounding that an exported model does."""
        return np.concatenate([self._forward(as_floats(x)) for x in self.original.batches(inputs)])

    def _forward(self, x: Array) -> Array:
        network = self.original
        for position, layer in enumerate(network.layers):
            w = network.weights[position]
            if rounded := self.layers.get(position):
                x, w = rounded.grid.nearest(x) if rounded.grid else x, rounded.weights.restored()
            x = layer.f.function(layer.forward(x, w, network.biases[position]))
        return x


def quantise(model: Model) -> Int8Network:
    """Each layer's grid covers the range of values that its input had in training."""
    if not model.ranges:
        raise GlassnetError(
            "This model has no record of its activations' ranges, which 8-bit numbers need."
            " Export it in floats, or give examples to measure them on, with ",
            Option("data"),
            ".",
        )
    network, layers = model.network, {}
    for position in network.weighted:
        weights = quantise_weights(network.weights[position], model.recipe.weight_bits or 8)
        _check_sums_fit(weights.values)
        layers[position] = Int8Layer(weights, _input_grid(model, position))
    return Int8Network(network, layers)


def _input_grid(model: Model, position: int) -> Grid | None:
    """A grid wide enough for a table's far outliers would blur its other rows, so it gets none."""
    if not model.encoder.takes_pixels:
        low, high = model.ranges[0]
        if high - low > _WIDEST_TABLE:
            return None
    elif position == model.network.weighted[0]:
        return PIXEL_GRID
    return Grid.covering(*model.ranges[position])


def _check_sums_fit(weights: Array) -> None:
    totals = np.abs(weights).reshape(-1, weights.shape[-1]).sum(axis=0, dtype=np.int64)
    if totals.max() * TOP_LEVEL >= 2**31:
        raise GlassnetError(
            f"A neuron here has {weights[..., 0].size:,} inputs, whose sum could overflow 32 bits."
            " Export this model in floats."
        )
