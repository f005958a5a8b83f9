"""A trained network as a list of operations, each of which names its inputs.

Every export and board is written from this list. A writer looks each operation up in a table of
its own, by the type of its layer.
"""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from glassnet.nn import Add, Array, Dropout, Flatten, Network, Shape
from glassnet.nn.quantised import Grid, Quantised, quantise_weights

# These change no number once training is over. An operation on rows takes a picture row by row.
_LEFT_OUT = (Flatten, Dropout)


class Value(NamedTuple):
    """One example's numbers, between operations."""

    number: int  # 0 for the network's input, and n for the output of the nth operation
    shape: Shape
    grid: Grid | None = None  # on which it is rounded to bytes, unless it stays in floats


class Operation(NamedTuple):
    layer: Any  # which has the settings, such as the activation or the window
    position: int  # of that layer in the network
    inputs: tuple[Value, ...]  # the output of the operation before, and then any shortcut
    output: Value
    weights: Array
    biases: Array
    quantised: Quantised | None = None  # the weights as small whole numbers

    @property
    def sum_scales(self) -> Array:
        """With quantised weights, what one unit of each neuron's sum is worth."""
        assert self.quantised is not None
        grid = self.inputs[0].grid
        scales: Array = self.quantised.scales * np.float32(grid.step if grid else 1)
        return scales


def lower(
    network: Network, grids: Mapping[int, Grid] = {}, weight_bits: int | None = None
) -> list[Operation]:
    """`grids` are by the numbers of the values. Without them or `weight_bits`, all is floats."""
    operations: list[Operation] = []
    shapes = network.shapes
    values = [Value(0, shapes[0], grids.get(0))]  # the input of each layer
    for i, layer in enumerate(network.layers):
        if type(layer) in _LEFT_OUT:
            values.append(values[i])
            continue
        inputs = (values[i], values[i - layer.back]) if isinstance(layer, Add) else (values[i],)
        number, w, b = len(operations) + 1, network.weights[i], network.biases[i]
        values.append(Value(number, shapes[i + 1], grids.get(number)))
        quantised = quantise_weights(w, weight_bits) if weight_bits and w.size else None
        operations.append(Operation(layer, i, inputs, values[-1], w, b, quantised))
    return operations
