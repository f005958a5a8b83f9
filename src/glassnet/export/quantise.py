"""A network in 8-bit integers: one byte for each weight, and one for each activation.

A neuron adds up (input level - zero) * weight in 32-bit integers. Only then does it turn to
floats, once, to scale that sum, add its bias and apply its activation.
"""

import functools
from dataclasses import dataclass

import numpy as np

from glassnet import engine
from glassnet.errors import GlassnetError
from glassnet.export.fusion import fuse
from glassnet.export.lowering import Operation, lower
from glassnet.model import Model
from glassnet.model.splicing import spliced
from glassnet.nn import Array, Layer, Network
from glassnet.nn.quantised import TOP_LEVEL, Grid, Rounding
from glassnet.notes import Option

_WIDEST_TABLE = 12  # in spreads, from a table's lowest scaled number to its highest
PIXEL_GRID = Grid.covering(0, 1)  # on which a pixel's level is the pixel itself


@dataclass(frozen=True, eq=False)
class Int8Network:
    original: Network
    operations: list[Operation]

    @property
    def rounds_activations(self) -> bool:
        return self.operations[0].inputs[0].grid is not None

    @property
    def parameter_bytes(self) -> int:
        """A byte for each weight, and for each neuron, a bias and a scale in floats."""
        return sum(each.weights.size + 8 * each.biases.size for each in self.operations)

    def predict(self, inputs: Array) -> Array:
        """The last layer's activations, with the rounding that an exported model does."""
        outputs: Array = engine.predict(self.network, inputs)
        return outputs

    @functools.cached_property
    def network(self) -> Network:
        """The network with its weights rounded, and a Rounding after each value that has a grid."""
        groups: list[list[Layer]] = [[], *([layer] for layer in self.original.layers)]
        values = {0: self.operations[0].inputs[0]}
        values |= {each.position + 1: each.output for each in self.operations}
        for place, value in values.items():
            groups[place] += [Rounding(value.grid)] if value.grid else []
        network = Network.random(self.original.input_shape, spliced(groups))
        weighted = [(o.quantised, o.biases) for o in self.operations if o.quantised]
        for i, (weights, biases) in zip(network.weighted, weighted, strict=True):
            network.weights[i], network.biases[i] = weights.restored(), biases
        return network


def quantise(model: Model) -> Int8Network:
    """Each value's grid covers the range that it had in training."""
    if advice := model.encoder.entry.too_large:
        raise GlassnetError("This model cannot be rounded to 8 bits for a small chip.", advice)
    if not model.ranges:
        raise GlassnetError(
            "This model has no record of its activations' ranges, which 8-bit numbers need."
            " Export it in floats, or give examples to measure them on, with ",
            Option("data"),
            ".",
        )
    operations = lower(model.network, _grids(model), model.recipe.weight_bits or 8)
    for operation in operations:
        if operation.quantised:
            _check_sums_fit(operation.quantised.values)
    return Int8Network(model.network, operations)


def _grids(model: Model) -> dict[int, Grid]:
    """For the values that a chip stores, which are those between fused operations."""
    low, high = model.ranges[0]
    if not model.encoder.takes_pixels and high - low > _WIDEST_TABLE:
        return {}  # a grid wide enough for a table's far outliers would blur its other rows
    grids = {0: PIXEL_GRID if model.encoder.takes_pixels else Grid.covering(low, high)}
    for each in fuse(lower(model.network))[:-1]:
        grids[each.output.number] = Grid.covering(*model.ranges[each.parts[-1].position + 1])
    return grids


def _check_sums_fit(weights: Array) -> None:
    totals = np.abs(weights).reshape(-1, weights.shape[-1]).sum(axis=0, dtype=np.int64)
    if totals.max() * TOP_LEVEL >= 2**31:
        raise GlassnetError(
            f"A neuron here has {weights[..., 0].size:,} inputs, whose sum could overflow 32 bits."
            " Export this model in floats."
        )
