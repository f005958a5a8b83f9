"""Turns each layer into kernel calls, and builds the tables that keep them within bounds.

Every `Stage` has its output, its forward calls, and a way to make its backward calls.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from glassnet.kernels import sparse
from glassnet.kernels.activations import drop
from glassnet.kernels.copying import spread
from glassnet.kernels.driver import Call
from glassnet.kernels.memory import Buffer, aligned_zeros, padded
from glassnet.kernels.packing import SparseRows
from glassnet.kernels.pooling import pool, unpool
from glassnet.kernels.products import add, add_rows, multiply, transpose
from glassnet.kernels.vectors import LANES, widest_lanes
from glassnet.nn import Array, Conv, Dense, Dropout, Flatten, Layer, MaxPool, Network
from glassnet.nn.window import Window


class Weights(NamedTuple):
    """A layer's stretch of the parameters, and the stretch that its gradient is added to."""

    w: Array
    b: Array
    gradient_w: Array
    gradient_b: Array


class Place(NamedTuple):
    """Where in a network a stage is."""

    position: int
    x: Buffer
    weights: Weights
    is_learning: bool


class Matrix(NamedTuple):
    """The left side of a product: element (i, k) is values[places[i] + taps[k]]."""

    values: Array
    places: Array
    taps: Array
    height: int  # for each unit of `chunk.count`

    def times(self, b: Array, bias: Array, c: Array) -> Call:
        lanes, sizes = widest_lanes(len(bias), vectors=8), (self.height, len(self.taps), len(bias))
        return multiply, lanes, self.values, self.places, self.taps, b, c, bias, *sizes, False

    def add_gradient(self, delta: Array, width: int, c: Array) -> Call:
        lanes, sizes = widest_lanes(width, vectors=8), (len(self.taps), self.height, width)
        return multiply, lanes, self.values, self.taps, self.places, delta, c, c, *sizes, True


class Stage(ABC):
    output: Buffer
    forward: list[Call]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        """The calls that add to the gradients of this layer's parameters."""
        return []

    @abstractmethod
    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        """The calls that find the input's gradient, and where they put it.

        Work that is needed only once a batch is added to `before`.
        """


class _Neurons(Stage):
    """What dense layers and convolutions share."""

    def __init__(self, x: Buffer, matrix: Matrix, output: Buffer, weights: Weights) -> None:
        self.x, self.matrix, self.output, self.weights = x, matrix, output, weights
        self.forward = [matrix.times(weights.w, weights.b, output.values)]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        product = self.matrix.add_gradient(delta.values, delta.pitch, self.weights.gradient_w)
        return [product, _bias_gradient(delta, self.weights)]

    def _transposed(self, columns: Array, pitch: int, size: int, before: list[Call]) -> Array:
        """Row k of the weights becomes column columns[k], in rows that are `pitch` apart."""
        turned, output = aligned_zeros(size), self.output
        tiles, tile_of_row = np.unique(columns // LANES * LANES, return_inverse=True)
        sources = np.full((len(tiles), LANES), -1, np.int64)
        sources[tile_of_row, columns % LANES] = np.arange(len(columns)) * output.pitch
        tables = (sources, tiles.astype(np.int64), len(tiles))
        before.append((transpose, self.weights.w, *tables, output.channels, turned, pitch))
        return turned


class DenseStage(_Neurons):
    def __init__(self, layer: Dense, place: Place) -> None:
        output = place.x.resized(1, 1, layer.neurons, padded(layer.neurons))
        super().__init__(place.x, _as_rows(place.x), output, place.weights)

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        size, gradient = self.x.size, self.x.twin()
        turned = self._transposed(self.matrix.taps, size, delta.channels * size, before)
        return [_as_rows(delta).times(turned, aligned_zeros(size), gradient.values)], gradient


class ConvStage(_Neurons):
    def __init__(self, layer: Conv, place: Place) -> None:
        self.window = window = layer.window()
        x = place.x
        places = window.places((x.height, x.width, x.channels))
        output = x.resized(*places, layer.filters, padded(layer.filters))
        size = np.add((x.height, x.width), window.before) + window.after
        framing, framed = _frame(x, size, window.before, (1, 1), x.pitch)
        matrix = Matrix(framed.values, *_window_tables(framed, window, places), output.pixels)
        super().__init__(x, matrix, output, place.weights)
        self.forward = framing + self.forward

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        """Another convolution: of delta, spaced out by the stride, with the window turned round."""
        x, window, gradient = self.x, self.window, self.x.twin()
        reach = (window.span(0) - 1, window.span(1) - 1)
        size = np.add((x.height, x.width), window.before) + np.maximum(reach, window.after)
        framing, framed = _frame(delta, size, reach, window.stride, delta.pitch)
        places = framed.places(
            *(np.arange(n) + at for n, at in zip((x.height, x.width), window.before, strict=True))
        )
        down, across = _tap_offsets(window)
        taps = framed.taps(down[::-1], across[::-1])

        blocks = np.arange(np.prod(window.size)) * delta.channels * x.pitch
        columns = (blocks[:, None] + np.arange(x.channels)).ravel()
        turned = self._transposed(columns, x.pitch, len(taps) * x.pitch, before)
        matrix = Matrix(framed.values, places, taps, x.pixels)
        return [*framing, matrix.times(turned, aligned_zeros(x.pitch), gradient.values)], gradient


class SparseStage(Stage):
    """A first dense layer that reads packed rows straight from the dataset.

    Each part of the inputs has its own calls, which a thread of its own can make.
    """

    def __init__(
        self, neurons: int, parts: list[SparseRows], examples: int, weights: Weights
    ) -> None:
        self.weights, pitch = weights, padded(neurons)
        self.output = Buffer.zeros(examples, (neurons,), pitch)
        self.spans = [slice(x.span.start * pitch, x.span.stop * pitch) for x in parts]
        self.forward, self.parts_forward = [], []
        self.parts_sums: list[Array] = []
        self._parts, self._lanes = parts, widest_lanes(pitch, vectors=2)
        for x, span in zip(parts, self.spans, strict=True):
            bias, sums = weights.b, self.output.values
            if self.parts_sums:
                bias, sums = aligned_zeros(pitch), self.output.twin().values
                self.forward.append((add, sums, self.output.values, pitch))
            call = (sparse.sparse_forward, *self._in_bands(x), weights.w[span], bias, sums)
            self.parts_forward.append(call)
            self.parts_sums.append(sums)

    def add_gradients(self, delta: Buffer) -> list[Call]:
        """The first calls are one for each part."""
        products = [
            (*self._gradient_kernel(x), delta.values, self.weights.gradient_w[span])
            for x, span in zip(self._parts, self.spans, strict=True)
        ]
        return [*products, _bias_gradient(delta, self.weights)]

    def _gradient_kernel(self, x: SparseRows) -> Call:
        pitch = self.output.pitch
        if not sparse.is_worth_sorting(x, self.output.examples, pitch):
            return sparse.sparse_gradient, *self._in_bands(x)
        return sparse.sorted_gradient, self._lanes, *x[:3], *sparse.sorting_room(x), x.inputs, pitch

    def _in_bands(self, x: SparseRows) -> Call:
        lanes, pitch = self._lanes, self.output.pitch
        cursors = np.zeros(self.output.examples + LANES, np.int64)
        band = sparse.BAND_FLOATS // lanes
        return lanes, int(lanes == pitch), *x[:3], cursors, band, x.inputs, pitch

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        raise AssertionError("Nothing comes before the first layer.")


class PoolStage(Stage):
    def __init__(self, layer: MaxPool, place: Place) -> None:
        x = place.x
        # The dataset's own pixels are not yet padded to whole vectors.
        framing, x = _frame(x, np.array([x.height, x.width]), (0, 0), (1, 1), padded(x.pitch))
        window = layer.window()
        places = window.places((x.height, x.width, x.channels))
        self.x, self.output = x, x.resized(*places, x.channels, x.pitch)
        corners, taps = _window_tables(x, window, places, channels=1)
        tiles = (corners, self.output.pixels, taps, len(taps), x.pitch)
        self.arguments = (x.values, self.output.values, *tiles)
        self.forward = [*framing, (pool, *self.arguments)]

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        gradient = self.x.twin()
        return [(unpool, *self.arguments, delta.values, gradient.values)], gradient


class DropoutStage(Stage):
    def __init__(self, layer: Dropout, place: Place) -> None:
        x = place.x
        self.output = x.twin()
        strip_height = x.height * x.is_strip
        self.mask = (x.pixels, x.channels, x.pitch, place.position, layer.threshold, strip_height)
        self.forward = [(drop, x.values, self.output.values, *self.mask)]

    def pass_back(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        return [(drop, delta.values, delta.values, *self.mask)], delta


STAGES: dict[type[Layer], Callable[[Any, Place], Stage | None]] = {
    Dense: DenseStage,
    Conv: ConvStage,
    MaxPool: PoolStage,
    Dropout: lambda layer, place: DropoutStage(layer, place) if place.is_learning else None,
    Flatten: lambda layer, place: None,  # a picture is one row in memory already
}


def starts_dense(network: Network) -> bool:
    """Whether the inputs go straight into a dense layer, which can then skip their zeros."""
    return next(type(layer) for layer in network.layers if type(layer) is not Flatten) is Dense


def _as_rows(x: Buffer) -> Matrix:
    """Each example as one row, which is all that Flatten means."""
    origin = np.arange(1)
    return Matrix(
        x.values, x.places(origin, origin), x.taps(np.arange(x.height), np.arange(x.width)), 1
    )


def _bias_gradient(delta: Buffer, weights: Weights) -> Call:
    return add_rows, delta.values, weights.gradient_b, delta.pixels, delta.pitch


def _tap_offsets(window: Window) -> list[Array]:
    return [np.arange(taps) * gap for taps, gap in zip(window.size, window.dilation, strict=True)]


def _window_tables(
    x: Buffer, window: Window, places: tuple[int, int], channels: int | None = None
) -> tuple[Array, Array]:
    corners = [np.arange(count) * step for count, step in zip(places, window.stride, strict=True)]
    rows, columns = _tap_offsets(window)
    return x.places(*corners), x.taps(rows, columns, channels)


def _frame(
    x: Buffer, size: Array, corner: tuple[int, int], spacing: tuple[int, int], pitch: int
) -> tuple[list[Call], Buffer]:
    """x among zeros, in a picture of `size`, with its pixels `spacing` apart from `corner` on."""
    height, width = map(int, size)
    if (height, width, pitch) == (x.height, x.width, x.pitch):
        return [], x
    framed = x.resized(height, width, x.channels, pitch)
    rows = corner[0] + np.arange(x.height) * spacing[0]
    columns = corner[1] + np.arange(x.width) * spacing[1]
    places = framed.places(rows, columns)
    tail = framed.values.size - int(places[-1]) - pitch if x.is_strip else 0
    return [(spread, x.values, x.pixels, x.pitch, framed.values, places, tail)], framed
