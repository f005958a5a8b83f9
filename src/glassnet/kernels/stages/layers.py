"""The table of compiled layers, and those of them that have no window."""

from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from glassnet.errors import entry_for
from glassnet.kernels.ops.activations import ACTIVATIONS, add, drop, round_to_grid
from glassnet.kernels.ops.copying import copy, repack
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.stages.compiled_layer import CompiledLayer, Matrix, Neurons, Place
from glassnet.kernels.stages.memory import Buffer, padded
from glassnet.kernels.stages.transformer import (
    CompiledAttention,
    CompiledEmbedding,
    CompiledRMSNorm,
)
from glassnet.kernels.stages.windows import CompiledPool, compiled_conv
from glassnet.nn import (
    Add,
    Attention,
    AvgPool,
    Conv,
    Dense,
    Dropout,
    Embedding,
    Flatten,
    Layer,
    MaxPool,
    Network,
    RMSNorm,
)
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.quantised import TOP_LEVEL, Rounding

NAME = "The compiled engine"


class CompiledDense(Neurons):
    def __init__(self, layer: Dense, place: Place) -> None:
        output = place.x.resized(1, 1, layer.neurons, padded(layer.neurons))
        super().__init__(place.x, _as_rows(place.x), output, place.weights)

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        size, gradient = self.x.size, self.x.zeros_like()
        transposed = self._transposed(self.matrix.taps, size, delta.channels * size, before)
        return [_as_rows(delta).times(transposed, aligned_zeros(size), gradient.values)], gradient


class CompiledAdd(CompiledLayer):
    def __init__(self, layer: Add, place: Place) -> None:
        self.forward, self.output = added(place.x, place.inputs[place.position - layer.back])

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        """A copy, as earlier layers work in place while `delta` waits at the shortcut's start."""
        gradient = delta.zeros_like()
        return [(copy, delta.values, gradient.values, delta.values.size)], gradient


def added(x: Buffer, y: Buffer) -> tuple[list[Call], Buffer]:
    """x + y, laid out as x is. The inputs are not padded, and a flattened picture still is."""
    z, calls = x.zeros_like(), list[Call]()
    if (x.channels, x.pitch) != (y.channels, y.pitch):
        places, alike = np.stack([y.real_places(), x.real_places()], axis=1), x.zeros_like()
        calls, y = [(repack, y.values, y.size, alike.values, x.size, places, len(places))], alike
    return [*calls, (add, x.values, y.values, z.values, x.size)], z


class CompiledDropout(CompiledLayer):
    knows_places = True

    def __init__(self, layer: Dropout, place: Place) -> None:
        x = place.x
        self.output = x.zeros_like()
        strip_height = x.height * x.is_strip
        self.mask = (x.pixels, x.channels, x.pitch, place.position, layer.threshold, strip_height)
        self.forward = [(drop, x.values, self.output.values, *self.mask)]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        return [(drop, delta.values, delta.values, *self.mask)], delta


class CompiledRounding(CompiledLayer):
    def __init__(self, layer: Rounding, place: Place) -> None:
        x, (step, zero) = place.x, layer.grid
        self.output = x.zeros_like()
        grid = np.array([step, -zero, TOP_LEVEL - zero], np.float32)
        self.forward = [(round_to_grid, x.values, self.output.values, x.size, grid)]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        return [], delta


COMPILED_LAYERS: dict[type[Layer], Callable[[Any, Place], CompiledLayer | None]] = {
    Dense: CompiledDense,
    Conv: compiled_conv,
    MaxPool: CompiledPool,
    AvgPool: CompiledPool,
    Add: CompiledAdd,
    Embedding: CompiledEmbedding,
    RMSNorm: CompiledRMSNorm,
    Attention: CompiledAttention,
    Rounding: CompiledRounding,
    Dropout: lambda layer, place: CompiledDropout(layer, place) if place.is_learning else None,
    Flatten: lambda layer, place: None,  # a picture is one row in memory already
}


def check_parts(network: Network) -> None:
    for layer in network.layers:
        entry_for(COMPILED_LAYERS, type(layer), NAME)
        entry_for(ACTIVATIONS, layer.activation, NAME)


def starts_dense(network: Network) -> bool:
    """Whether the inputs go into a dense layer alone, which can then skip their zeros."""
    first = next(i for i, layer in enumerate(network.layers) if type(layer) is not Flatten)
    return type(network.layers[first]) is Dense and all(i > first for i in network.shortcut_starts)


def _as_rows(x: Buffer) -> Matrix:
    """Each example as one row, which is all that Flatten means."""
    origin = np.arange(1)
    return Matrix(
        x.values, x.places(origin, origin), x.taps(np.arange(x.height), np.arange(x.width)), 1
    )


def fused_pools(network: Network) -> dict[int, MaxPool]:
    """The pooling that the convolution at each position can do too, as nothing needs its sums."""
    starts, pools = network.shortcut_starts, dict[int, MaxPool]()
    for i, (layer, following) in enumerate(pairwise(network.layers)):
        if type(layer) is Conv and type(following) is MaxPool and i + 1 not in starts:
            activation = ACTIVATIONS[layer.activation]
            pools |= {} if activation and activation.needs_sum else {i: following}
    return pools
