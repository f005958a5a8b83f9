"""A layer as kernel calls, with the tables that keep them within bounds."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glassnet.errors import UnsupportedError
from glassnet.kernels.ops import products
from glassnet.kernels.ops.products import DEPTH, HEIGHT, NEITHER, multiply
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.vectors import LANES, widest_lanes
from glassnet.kernels.stages.memory import Buffer
from glassnet.nn import Array, MaxPool
from glassnet.nn.arrays import aligned_zeros

_FEW_ROWS = 4


class Weights(NamedTuple):
    """A layer's stretch of the parameters, and the stretch that its gradient is added to."""

    w: Array
    b: Array
    gradient_w: Array
    gradient_b: Array

    def bias_gradient(self, delta: Buffer) -> Call:
        return products.add_rows, delta.values, self.gradient_b, delta.pixels, delta.pitch


class Place(NamedTuple):
    """Where in a network a layer is."""

    position: int
    x: Buffer
    weights: Weights
    is_learning: bool
    pool: MaxPool | None  # the next layer, if it is fused with this one
    inputs: dict[int, Buffer]  # of the layers before it, by position


class Matrix(NamedTuple):
    """The left side of a product: element (i, k) is values[places[i] + taps[k]]."""

    values: Array
    places: Array
    taps: Array
    height: int  # for each unit of `chunk.count`

    def times(self, b: Array, bias: Array, c: Array) -> Call:
        sides = (self.values, self.places, self.taps, b, c, bias)
        sizes = (self.height, len(self.taps), len(bias), b.size // len(self.taps))
        if len(self.places) <= _FEW_ROWS:
            lanes, found = widest_lanes(len(bias), vectors=2), np.empty_like(self.taps)
            return products.multiply_few, lanes, *sides, *sizes, found
        return multiply, widest_lanes(len(bias), vectors=8), *sides, *sizes, HEIGHT, False

    def add_gradient(self, delta: Array, width: int, c: Array) -> Call:
        sides = (self.values, self.taps, self.places, delta, c, c)
        sizes = (len(self.taps), self.height, width, width)
        return multiply, widest_lanes(width, vectors=8), *sides, *sizes, DEPTH, True


class CompiledLayer:
    output: Buffer
    forward: list[Call]
    before: Sequence[Call] = ()  # what `forward` needs done whenever the weights have changed
    remembers: Sequence[Buffer] = ()  # what going back reads, besides the input and the output
    knows_places = False  # whether going back depends on each example's place in the chunk

    def add_gradients(self, delta: Buffer) -> list[Call]:
        """The calls that add to the gradients of this layer's parameters."""
        return []

    def backward(self, delta: Buffer, before: list[Call]) -> tuple[list[Call], Buffer]:
        """The calls that find the input's gradient, and where they put it.

        Work that is needed only once a batch is added to `before`.
        """
        raise UnsupportedError(f"{type(self).__name__} only runs forward, so it must be frozen.")


class Neurons(CompiledLayer):
    """What dense layers and convolutions share."""

    def __init__(self, x: Buffer, matrix: Matrix, output: Buffer, weights: Weights) -> None:
        self.x, self.matrix, self.output, self.weights = x, matrix, output, weights
        self.forward = [matrix.times(weights.w, weights.b, output.values)]

    def add_gradients(self, delta: Buffer) -> list[Call]:
        product = self.matrix.add_gradient(delta.values, delta.pitch, self.weights.gradient_w)
        return [product, self.weights.bias_gradient(delta)]

    def _transposed(self, columns: Array, pitch: int, size: int, before: list[Call]) -> Array:
        """Row k of the weights becomes column columns[k], in rows that are `pitch` apart."""
        transposed, output = aligned_zeros(size), self.output
        tiles, tile_of_row = np.unique(columns // LANES * LANES, return_inverse=True)
        sources = np.full((len(tiles), LANES), -1, np.int64)
        sources[tile_of_row, columns % LANES] = np.arange(len(columns)) * output.pitch
        tables = (sources, tiles.astype(np.int64), len(tiles), output.channels)
        before.append((products.transpose, self.weights.w, *tables, transposed, pitch))
        return transposed


def matmul(a: Array, b: Array, c: Array, is_added: bool = False) -> Call:
    """c = a @ b, however long the chunk is. Only `a` may be a transposed view."""
    tables = (np.arange(a.shape[i], dtype=np.int64) * a.strides[i] // a.itemsize for i in (0, 1))
    width = c.shape[1]
    sides = (a.ravel("K"), *tables, b, c, aligned_zeros(width))
    sizes = (*a.shape, width, width)
    return multiply, widest_lanes(width, vectors=8), *sides, *sizes, NEITHER, is_added
