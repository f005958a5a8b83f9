"""The table of every layer's stage, and those stages that have no window."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import entry_for
from glassnet.kernels import sparse, sparse_gradients
from glassnet.kernels.activations import ACTIVATIONS, drop, round_to_grid
from glassnet.kernels.driver import Call
from glassnet.kernels.memory import Buffer, padded
from glassnet.kernels.packing import SparseRows
from glassnet.kernels.stage import Matrix, Neurons, Place, Stage, Weights, bias_gradient
from glassnet.kernels.vectors import LANES, widest_lanes
from glassnet.kernels.windows import PoolStage, conv_stage
from glassnet.nn import Array, Conv, Dense, Dropout, Flatten, Layer, MaxPool, Network
from glassnet.nn.arrays import aligned_zeros, as_floats
from glassnet.nn.quantised import TOP_LEVEL, Rounding

NAME = "The compiled engine"


class DenseStage(Neurons):
    def __init__(self, layer: Dense, place: Place) -> None:
        output = place.x.resized(1, 1, layer.neurons, padded(layer.neurons))
        super().__init__(place.x, _as_rows(place.x), output, place.weights)

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        size, gradient = self.x.size, self.x.twin()
        turned = self._transposed(self.matrix.taps, size, delta.channels * size, before)
        return [_as_rows(delta).times(turned, aligned_zeros(size), gradient.values)], gradient


class Share(NamedTuple):
    """A shard's parts of the inputs, and where every part's sums are left for all shards."""

    parts: list[SparseRows]
    first: int  # the number of its first part
    sums: Array  # (parts, 2, floats): even and odd batches take turns, as a shard may be ahead


class SparseStage(Stage):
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
            self.forward = [(sparse.add_parts, x.sums, count, x.first, size, weights.b, pitch, z)]
            sums = [(aligned_zeros(pitch), each, size) for each in x.sums[x.first :]]
        else:
            self._parts, self.forward, sums = [x], [], [(weights.b, z, 0)]
        self.span = slice(self._parts[0].span.start * pitch, self._parts[-1].span.stop * pitch)
        ends = np.zeros(examples, np.int64)
        self.opening: list[Call] = [
            (sparse.sparse_forward, *self._in_bands(part), ends, self._of(part, weights.w), *own)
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
        if not sparse_gradients.is_worth_sorting(x, self.output.examples, pitch):
            return sparse_gradients.sparse_gradient, *self._in_bands(x)
        room = sparse_gradients.sorting_room(x, self._lanes)
        return sparse_gradients.sorted_gradient, self._lanes, *x[:3], *room, x.inputs, pitch

    def _in_bands(self, x: SparseRows) -> Call:
        lanes, pitch = self._lanes, self.output.pitch
        cursors = np.zeros(self.output.examples + LANES, np.int64)
        band = sparse.BAND_FLOATS // lanes
        return lanes, int(lanes == pitch), *x[:3], cursors, band, x.inputs, pitch

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        raise AssertionError("Nothing comes before the first layer.")


class UnpackedStage(Stage):
    """A first dense layer that skips the zeros of rows as they are. It only predicts."""

    def __init__(self, neurons: int, x: Array, examples: int, weights: Weights) -> None:
        pitch, inputs = padded(neurons), x.shape[1]
        self.output, self.forward = Buffer.zeros(examples, (neurons,), pitch), []
        levels = as_floats(np.arange(256, dtype=np.uint8))
        rows = (sparse.longest_run(inputs, pitch), x, inputs, levels, np.zeros(examples, np.int64))
        sums = (pitch, weights.w, weights.b, self.output.values)
        lanes = widest_lanes(pitch, vectors=2)
        self.opening: list[Call] = [(sparse.unpacked_forward, lanes, *rows, *sums)]

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        raise AssertionError("Nothing comes before the first layer.")


class DropoutStage(Stage):
    knows_places = True

    def __init__(self, layer: Dropout, place: Place) -> None:
        x = place.x
        self.output = x.twin()
        strip_height = x.height * x.is_strip
        self.mask = (x.pixels, x.channels, x.pitch, place.position, layer.threshold, strip_height)
        self.forward = [(drop, x.values, self.output.values, *self.mask)]

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        return [(drop, delta.values, delta.values, *self.mask)], delta


class RoundingStage(Stage):
    def __init__(self, layer: Rounding, place: Place) -> None:
        x, (step, zero) = place.x, layer.grid
        self.output = x.twin()
        grid = np.array([step, -zero, TOP_LEVEL - zero], np.float32)
        self.forward = [(round_to_grid, x.values, self.output.values, x.size, grid)]

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        return [], delta


STAGES: dict[type[Layer], Callable[[Any, Place], Stage | None]] = {
    Dense: DenseStage,
    Conv: conv_stage,
    MaxPool: PoolStage,
    Rounding: RoundingStage,
    Dropout: lambda layer, place: DropoutStage(layer, place) if place.is_learning else None,
    Flatten: lambda layer, place: None,  # a picture is one row in memory already
}


def check_parts(network: Network) -> None:
    for layer in network.layers:
        entry_for(STAGES, type(layer), NAME)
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
    """The next layer, if it is pooling that layer i's stage can do."""
    layer, following = (*network.layers, None)[i : i + 2]
    if type(layer) is not Conv or type(following) is not MaxPool:
        return None
    activation = ACTIVATIONS[layer.activation]
    return None if activation and activation.needs_sum else following
