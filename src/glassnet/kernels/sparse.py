"""A first layer that visits only the inputs that are not zero: a fifth of MNIST's pixels."""

from typing import NamedTuple

import numpy as np

from glassnet.kernels.compiling import Constant, Kernel
from glassnet.kernels.pointers import LOOKAHEAD, Chunk, Floats, Longs, Shorts, prefetch, skip
from glassnet.kernels.vectors import load_like, store, zeros
from glassnet.nn import Array
from glassnet.nn.arrays import as_floats

_GROUP = 4  # each row is padded with zeros to a multiple of this, so that loops can be unrolled
_DENSEST = 0.3  # above this, the plain product is faster
_NARROWEST, _WIDEST = 64, 2**16
_PACKING_VALUES = 200_000  # converted to floats at a time, which keeps them in the cache


class SparseRows(NamedTuple):
    """Row i has values[j] in columns[j], for j from starts[i] up to starts[i + 1]."""

    starts: Array
    columns: Array
    values: Array


def sparse_rows(x: Array) -> SparseRows | None:
    """Pack (n, features) inputs, or return None if skipping their zeros would not pay."""
    count, width = x.shape
    if not _NARROWEST <= width <= _WIDEST or (nonzero := np.count_nonzero(x)) > _DENSEST * x.size:
        return None
    room = int(nonzero) + _GROUP * count
    starts = np.zeros(count + 1, np.int64)
    columns, values = (np.empty(room + _PACKING_VALUES + 2 * width, t) for t in ("u2", "f4"))
    step = max(1, _PACKING_VALUES // (width + _GROUP))
    for first in range(0, count, step):
        if starts[first] > room:  # the caller's array changed meanwhile
            return None
        block = as_floats(x[first : first + step])
        _pack(block, len(block), width, starts[first:], columns, values)
    return SparseRows(starts, columns, values)


@Kernel
def _pack(
    x: Floats, count: int, width: int, starts: Longs, columns: Shorts, values: Floats
) -> None:
    j = starts[0]
    for row in range(count):
        for column in range(width):  # always writing is faster than a test that mispredicts
            value = x[row * width + column]
            columns[j], values[j] = column, value
            j += value != 0
        while j % _GROUP:
            columns[j], values[j] = j % _GROUP, 0
            j += 1
        starts[row + 1] = j


@Kernel
def sparse_forward(
    chunk: Chunk,
    rows: Longs,
    lanes: Constant,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    w: Floats,
    bias: Floats,
    z: Floats,
    width: int,
) -> None:
    """z = x @ w + bias."""
    zero = zeros(lanes)
    part = 0
    while part < width:
        weights = skip(w, part)
        for i in range(chunk.count):
            # Shuffled rows come from slow memory, so fetch a later one while working on this.
            prefetch(starts, rows[i + LOOKAHEAD])
            j, end = starts[rows[i]], starts[rows[i] + 1]
            ahead = starts[rows[i + 4]] - j
            z0, z1, z2, z3 = load_like(zero, bias, part), zero, zero, zero  # four, to overlap them
            while j < end:
                prefetch(values, j + ahead)
                prefetch(columns, j + ahead)
                z0 += values[j] * load_like(zero, weights, columns[j] * width)
                z1 += values[j + 1] * load_like(zero, weights, columns[j + 1] * width)
                z2 += values[j + 2] * load_like(zero, weights, columns[j + 2] * width)
                z3 += values[j + 3] * load_like(zero, weights, columns[j + 3] * width)
                j += _GROUP
            store(z, i * width + part, (z0 + z1) + (z2 + z3))
        part += lanes


@Kernel
def sparse_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: Constant,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    delta: Floats,
    gradient: Floats,
    width: int,
) -> None:
    """gradient += x.T @ delta."""
    zero = zeros(lanes)
    part = 0
    while part < width:
        sums = skip(gradient, part)
        for i in range(chunk.count):
            blame = load_like(zero, delta, i * width + part)
            j, end = starts[rows[i]], starts[rows[i] + 1]
            while j < end:
                for unrolled in range(_GROUP):
                    at = columns[j + unrolled] * width
                    store(sums, at, load_like(zero, sums, at) + values[j + unrolled] * blame)
                j += _GROUP
        part += lanes
