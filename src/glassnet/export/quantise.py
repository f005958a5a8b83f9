"""A network in 8-bit integers: one byte for each weight, and one for each activation.

A neuron adds up (input level - zero) * weight in 32-bit integers. Only then does it turn to
floats, once, to scale that sum, add its bias and apply its activation.
"""

import functools
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glassnet import engine
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Array, Layer, Network
from glassnet.nn.quantised import TOP_LEVEL, Grid, Quantised, Rounding, quantise_weights
from glassnet.notes import Option

_WIDEST_TABLE = 12  # in spreads, from a table's lowest scaled number to its highest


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
        outputs: Array = engine.predict(self._rounding, inputs)
        return outputs

    @functools.cached_property
    def _rounding(self) -> Network:
        network, parts = self.original, list[tuple[Layer, Array, Array]]()
        for position, layer in enumerate(network.layers):
            w = network.weights[position]
            if rounded := self.layers.get(position):
                w = rounded.weights.restored()
                if rounded.grid:
                    parts.append(
                        (
                            Rounding(rounded.grid),
                            np.zeros((0, 0), np.float32),
                            np.zeros(0, np.float32),
                        )
                    )
            parts.append((layer, w, network.biases[position]))
        layers, weights, biases = zip(*parts, strict=True)
        return Network(network.input_shape, layers, [*weights], [*biases])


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
