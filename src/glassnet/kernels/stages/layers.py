"""The table of compiled layers, and those of them that have no window."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import entry_for
from glassnet.kernels.ops.activations import ACTIVATIONS, drop, round_to_grid
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.vectors import LANES, widest_lanes
from glassnet.kernels.sparse.dense import (
    BAND_FLOATS,
    add_parts,
    longest_run,
    sparse_forward,
    unpacked_forward,
)
from glassnet.kernels.sparse.gradients import (
    is_worth_sorting,
    sorted_gradient,
    sorting_room,
    sparse_gradient,
)
from glassnet.kernels.sparse.packing import SparseRows
from glassnet.kernels.stages.compiled_layer import (
    CompiledLayer,
    Matrix,
    Neurons,
    Place,
    Weights,
    bias_gradient,
)
from glassnet.kernels.stages.memory import Buffer, padded
from glassnet.kernels.stages.windows import CompiledMaxPool, compiled_conv
from glassnet.nn import Array, Conv, Dense, Dropout, Flatten, Layer, MaxPool, Network
from glassnet.nn.arrays import aligned_zeros, as_floats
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


class Share(NamedTuple):
    """A shard's parts of the inputs, and where every part's sums are left for all shards."""

    parts: list[SparseRows]
    first: int  # the number of its first part
    sums: Array  # (parts, 2, floats): even and odd batches take turns, as a shard may be ahead


class SparseDense(CompiledLayer):
    """A first dense layer that reads packed rows straight from the dataset, or a share of them."""

    knows_places = True

    def __init__(
        self, neurons: int, x: SparseRows | Share, examples: int, weights: Weights
    ) -> None:
        self.weights, pitch = weights, padded(neurons)
        self.output = Buffer.zeros(examples, (neurons,), pitch)
        self._lanes, z = widest_lanes(pitch, vectors=2), self.output.values
        if isinstance(x, Share):
            self._parts, (count, _, size) = x.parts, x.sums.shape
            self.forward = [(add_parts, x.sums, count, x.first, size, weights.b, pitch, z)]
            sums = [(aligned_zeros(pitch), each, size) for each in x.sums[x.first :]]
        else:
            self._parts, self.forward, sums = [x], [], [(weights.b, z, 0)]
        self.span = slice(self._parts[0].span.start * pitch, self._parts[-1].span.stop * pitch)
        ends = np.zeros(examples, np.int64)
        self.opening: list[Call] = [
            (sparse_forward, *self._in_bands(part), ends, self._of(part, weights.w), *own)
            for part, own in zip(self._parts, sums, strict=False)
        ]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        """The last part comes first, as its weights are still in the cache."""
        products = [
            (*self._gradient_kernel(x), delta.values, self._of(x, self.weights.gradient_w))
            for x in reversed(self._parts)
        ]
        return [*products, bias_gradient(delta, self.weights)]

    def _of(self, x: SparseRows, w: Array) -> Array:
        return w[x.span.start * self.output.pitch :]

    def _gradient_kernel(self, x: SparseRows) -> Call:
        pitch = self.output.pitch
        if not is_worth_sorting(x, self.output.examples, pitch):
            return sparse_gradient, *self._in_bands(x)
        room = sorting_room(x, self._lanes)
        return sorted_gradient, self._lanes, *x[:3], *room, x.inputs, pitch

    def _in_bands(self, x: SparseRows) -> Call:
        lanes, pitch = self._lanes, self.output.pitch
        cursors = np.zeros(self.output.examples + LANES, np.int64)
        band = BAND_FLOATS // lanes
        return lanes, int(lanes == pitch), *x[:3], cursors, band, x.inputs, pitch

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        raise AssertionError("Nothing comes before the first layer.")


class UnpackedDense(CompiledLayer):
    """A first dense layer that skips the zeros of rows as they are. It only predicts."""

    def __init__(self, neurons: int, x: Array, examples: int, weights: Weights) -> None:
        pitch, inputs = padded(neurons), x.shape[1]
        self.output, self.forward = Buffer.zeros(examples, (neurons,), pitch), []
        levels = as_floats(np.arange(256, dtype=np.uint8))
        rows = (longest_run(inputs, pitch), x, inputs, levels, np.zeros(examples, np.int64))
        sums = (pitch, weights.w, weights.b, self.output.values)
        lanes = widest_lanes(pitch, vectors=2)
        self.opening: list[Call] = [(unpacked_forward, lanes, *rows, *sums)]

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        raise AssertionError("Nothing comes before the first layer.")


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
    MaxPool: CompiledMaxPool,
    Rounding: CompiledRounding,
    Dropout: lambda layer, place: CompiledDropout(layer, place) if place.is_learning else None,
    Flatten: lambda layer, place: None,  # a picture is one row in memory already
}


def check_parts(network: Network) -> None:
    for layer in network.layers:
        entry_for(COMPILED_LAYERS, type(layer), NAME)
        entry_for(ACTIVATIONS, layer.activation, NAME)


def starts_dense(network: Network) -> bool:
    """Whether the inputs go straight into a dense layer, which can then skip their zeros."""
    return next(type(layer) for layer in network.layers if type(layer) is not Flatten) is Dense


def _as_rows(x: Buffer) -> Matrix:
    """Each example as one row, which is all that Flatten means."""
    origin = np.arange(1)
    return Matrix(
        x.values, x.places(origin, origin), x.taps(np.arange(x.height), np.arange(x.width)), 1
    )


def pool_after(network: Network, i: int) -> MaxPool | None:
    """The next layer, if it is pooling that can be fused with layer i."""
    layer, following = (*network.layers, None)[i : i + 2]
    if type(layer) is not Conv or type(following) is not MaxPool:
        return None
    activation = ACTIVATIONS[layer.activation]
    return None if activation and activation.needs_sum else following
