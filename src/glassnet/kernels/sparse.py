"""A first layer that visits only the inputs that are not zero: a fifth of MNIST's pixels.

A row is a list of *groups*, each of four columns and then their four values, in one stream of
memory. A wide layer's weights are taken a *band* of columns at a time, so that they stay in the
fastest cache while a whole chunk passes over them.
"""

import itertools
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.compiling import Constant, Kernel
from glassnet.kernels.pointers import LOOKAHEAD, Chunk, Floats, Longs, Shorts, prefetch, skip
from glassnet.kernels.vectors import HAS_AVX512, load_like, store, zeros
from glassnet.nn import Array
from glassnet.nn.arrays import as_floats

_GROUP = 4
_SHORTS, _FLOATS, _FIRST_VALUE = 12, 6, 2  # a group's size in each unit, and its values' place
_BAND_FLOATS = 12_800 if HAS_AVX512 else 7_168  # for a first cache of 48 kB, or of 32
_DENSEST = 0.3  # above this, the plain product is faster
_NARROWEST, _WIDEST = 64, 2**16
_FIRST_SPARED = 0.12  # the first span is this much lighter, as its thread has the other layers too
_SAMPLE = 1000  # rows, to see where the values lie
_PACKING_VALUES = 200_000  # converted to floats at a time, which keeps them in the cache


class SparseRows(NamedTuple):
    """Row i is the groups from starts[i] up to starts[i + 1]. The last is padded with zeros."""

    starts: Array
    columns: Array  # counted from the start of `span`
    values: Array  # the same memory as `columns`
    span: slice  # the columns of the dataset that these rows hold


def is_worth_packing(x: Array, nonzero: int) -> bool:
    return _NARROWEST <= x.shape[1] <= _WIDEST and nonzero <= _DENSEST * x.size


def sparse_rows(x: Array, nonzero: int, parts: int) -> list[SparseRows]:
    """Pack (n, features) inputs, in spans of columns that have about as many values each."""
    count, width = x.shape
    so_far = np.cumsum(np.count_nonzero(x[:: count // _SAMPLE + 1], axis=0))
    shares = (np.arange(1, parts) - _FIRST_SPARED) / (parts - _FIRST_SPARED)
    cuts = np.searchsorted(so_far, so_far[-1] * shares).tolist()
    room, step = nonzero // _GROUP + count, max(1, _PACKING_VALUES // width)
    packs = []
    for low, high in itertools.pairwise([0, *cuts, width]):
        values = np.empty((room + step * (width // _GROUP + 1)) * _FLOATS, np.float32)
        starts = np.zeros(count + 1, np.int64)
        packs.append(SparseRows(starts, values.view(np.uint16), values, slice(low, high)))
    found = np.empty(width + 1, np.int64)
    for first in range(0, count, step):
        for starts, columns, values, span in packs:
            if starts[first] > room:
                raise GlassnetError("The examples have changed since they were first used.")
            block = np.ascontiguousarray(as_floats(x[first : first + step, span]))
            _pack(block, *block.shape, found, starts[first:], columns, values)
    return packs


@Kernel
def _pack(
    x: Floats, count: int, width: int, found: Longs, starts: Longs, columns: Shorts, values: Floats
) -> None:
    for i in range(count):
        row, nonzero = skip(x, i * width), 0
        for column in range(width):  # always writing is faster than a test that mispredicts
            found[nonzero] = column
            nonzero += row[column] != 0
        starts[i + 1] = starts[i] + (nonzero + _GROUP - 1) // _GROUP
        for j in range((starts[i + 1] - starts[i]) * _GROUP):
            group, column = starts[i] + j // _GROUP, found[j] if j < nonzero else j % width
            columns[group * _SHORTS + j % _GROUP] = column
            values[group * _FLOATS + _FIRST_VALUE + j % _GROUP] = row[column] * (j < nonzero)


@Kernel
def sparse_forward(
    chunk: Chunk,
    rows: Longs,
    lanes: Constant,
    is_one_vector: Constant,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    cursors: Longs,
    inputs: int,
    width: int,
    w: Floats,
    bias: Floats,
    z: Floats,
) -> None:
    """z = x @ w + bias. cursors[i] is the group that example i has come to."""
    width = lanes if is_one_vector else width  # a known width turns multiplications into shifts
    zero, band = zeros(lanes), _BAND_FLOATS // lanes
    for part in range(0, width, lanes):
        weights = skip(w, part)
        for i in range(chunk.count):
            cursors[i] = starts[rows[i]]
            store(z, i * width + part, load_like(zero, bias, part))
        for limit in range(band, inputs + band, band):
            for i in range(chunk.count):
                group, end = cursors[i], starts[rows[i] + 1]
                sums = load_like(zero, z, i * width + part)
                while group < end and (limit >= inputs or columns[group * _SHORTS] < limit):
                    at, x = skip(columns, group * _SHORTS), skip(values, group * _FLOATS)
                    four = x[_FIRST_VALUE] * load_like(zero, weights, at[0] * width)
                    for j in range(1, _GROUP):
                        four += x[_FIRST_VALUE + j] * load_like(zero, weights, at[j] * width)
                    sums += four
                    group += 1
                store(z, i * width + part, sums)
                cursors[i] = group


@Kernel
def sparse_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: Constant,
    is_one_vector: Constant,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    cursors: Longs,
    inputs: int,
    width: int,
    delta: Floats,
    gradient: Floats,
) -> None:
    """gradient += x.T @ delta. Meanwhile the next chunk's rows come in from slow memory."""
    width = lanes if is_one_vector else width
    zero, band, coming = zeros(lanes), _BAND_FLOATS // lanes, skip(rows, chunk.ahead)
    for part in range(0, width, lanes):
        sums = skip(gradient, part)
        for i in range(chunk.count):
            cursors[i] = starts[rows[i]]
            prefetch(starts, coming[i + LOOKAHEAD])
            prefetch(delta, i * width + part)  # another core may have written it
        for limit in range(band, inputs + band, band):
            for i in range(chunk.count):
                group, end = cursors[i], starts[rows[i] + 1]
                later = skip(values, (starts[coming[i]] - starts[rows[i]]) * _FLOATS)
                blame = load_like(zero, delta, i * width + part)
                while group < end and (limit >= inputs or columns[group * _SHORTS] < limit):
                    prefetch(later, group * _FLOATS)
                    at, x = skip(columns, group * _SHORTS), skip(values, group * _FLOATS)
                    # All is read before anything is written: a load that follows a store may wait.
                    a, b, c, d = at[0] * width, at[1] * width, at[2] * width, at[3] * width
                    xa, xb, xc, xd = x[2], x[3], x[4], x[5]
                    store(sums, a, load_like(zero, sums, a) + xa * blame)
                    store(sums, b, load_like(zero, sums, b) + xb * blame)
                    store(sums, c, load_like(zero, sums, c) + xc * blame)
                    store(sums, d, load_like(zero, sums, d) + xd * blame)
                    group += 1
                cursors[i] = group
