"""A first layer that visits only the inputs that are not zero.

A wide layer's weights are taken a *band* of columns at a time, so that they stay in the fastest
cache while a whole chunk passes over them.
"""

from typing import Annotated

import numpy as np

from glassnet.kernels.kernel import Kernel
from glassnet.kernels.memory import aligned_zeros
from glassnet.kernels.packing import (
    FIRST_VALUE,
    FLOATS,
    GROUP,
    SHORTS,
    SparseRows,
    find_nonzero,
)
from glassnet.kernels.parameters import LOOKAHEAD, Bytes, Chunk, Floats, Longs, Shorts, Switch
from glassnet.kernels.pointers import prefetch, skip
from glassnet.kernels.processors import HOST
from glassnet.kernels.vectors import LANES, fitting_lanes, load_like, store, zeros
from glassnet.nn import Array

_Lanes = Annotated[int, lambda processor: fitting_lanes(processor, vectors=2)]

BAND_FLOATS = 12_800 if HOST.register_lanes == 16 else 7_168  # for a first cache of 48 kB, or of 32
_SORTED_ROWS = 64  # at a time, so that their deltas stay in that cache
_NARROWEST_SORTED = 16 * HOST.register_lanes
_FEWEST_SORTED = 3  # values in the average column


@Kernel
def sparse_forward(
    chunk: Chunk,
    rows: Longs,
    lanes: _Lanes,
    is_one_vector: Switch,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    cursors: Longs,
    band: int,
    inputs: int,
    width: int,
    w: Floats,
    bias: Floats,
    z: Floats,
) -> None:
    """z = x @ w + bias. cursors[i] is the group that example i has come to."""
    width = lanes if is_one_vector else width  # a known width turns multiplications into shifts
    zero = zeros(lanes)
    for part in range(0, width, lanes):
        weights = skip(w, part)
        for i in range(chunk.count):
            cursors[i] = starts[rows[i]]
            store(z, i * width + part, load_like(zero, bias, part))
        for limit in range(band, inputs + band, band):
            for i in range(chunk.count):
                group, end = cursors[i], starts[rows[i] + 1]
                sums = load_like(zero, z, i * width + part)
                while group < end and (limit >= inputs or columns[group * SHORTS] < limit):
                    at, x = skip(columns, group * SHORTS), skip(values, group * FLOATS)
                    four = x[FIRST_VALUE] * load_like(zero, weights, at[0] * width)
                    for j in range(1, GROUP):
                        four += x[FIRST_VALUE + j] * load_like(zero, weights, at[j] * width)
                    sums += four
                    group += 1
                store(z, i * width + part, sums)
                cursors[i] = group


@Kernel
def unpacked_forward(
    chunk: Chunk,
    rows: Longs,
    lanes: Annotated[int, lambda processor: fitting_lanes(processor, vectors=4)],
    x: Bytes,
    inputs: int,
    levels: Floats,
    found: Longs,
    width: int,
    w: Floats,
    bias: Floats,
    z: Floats,
) -> None:
    """z = x @ w + bias, for bytes that are read only once, and so would not repay packing."""
    zero = zeros(lanes)
    for i in range(chunk.count):
        row = skip(x, rows[i] * inputs)
        for at in range(0, inputs, 64):
            prefetch(x, rows[i + 2] * inputs + at)
        count = find_nonzero(row, inputs, found)
        for part in range(0, width, lanes):
            sums, others, weights = load_like(zero, bias, part), zero, skip(w, part)
            for j in range(count):  # two sums take turns, so that neither is waited for
                row_of_w = load_like(zero, weights, found[j] * width)
                sums, others = others, sums + levels[row[found[j]]] * row_of_w
            store(z, i * width + part, sums + others)


@Kernel
def sparse_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: _Lanes,
    is_one_vector: Switch,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    cursors: Longs,
    band: int,
    inputs: int,
    width: int,
    delta: Floats,
    gradient: Floats,
) -> None:
    """gradient += x.T @ delta. Meanwhile the next chunk's rows come in from slow memory."""
    width = lanes if is_one_vector else width
    zero, coming = zeros(lanes), skip(rows, chunk.ahead)
    for part in range(0, width, lanes):
        sums = skip(gradient, part)
        for i in range(chunk.count):
            cursors[i] = starts[rows[i]]
            prefetch(starts, coming[i + LOOKAHEAD])
            prefetch(delta, i * width + part)  # another core may have written it
        for limit in range(band, inputs + band, band):
            for i in range(chunk.count):
                group, end = cursors[i], starts[rows[i] + 1]
                later = skip(values, (starts[coming[i]] - starts[rows[i]]) * FLOATS)
                blame = load_like(zero, delta, i * width + part)
                while group < end and (limit >= inputs or columns[group * SHORTS] < limit):
                    prefetch(later, group * FLOATS)
                    at, x = skip(columns, group * SHORTS), skip(values, group * FLOATS)
                    # All is read before anything is written: a load that follows a store may wait.
                    a, b, c, d = at[0] * width, at[1] * width, at[2] * width, at[3] * width
                    xa, xb, xc, xd = x[2], x[3], x[4], x[5]
                    store(sums, a, load_like(zero, sums, a) + xa * blame)
                    store(sums, b, load_like(zero, sums, b) + xb * blame)
                    store(sums, c, load_like(zero, sums, c) + xc * blame)
                    store(sums, d, load_like(zero, sums, d) + xd * blame)
                    group += 1
                cursors[i] = group


def is_worth_sorting(x: SparseRows, examples: int, width: int) -> bool:
    """Whether `sorted_gradient` saves enough writing to repay its sorting."""
    values = min(examples, _SORTED_ROWS) * GROUP * x.starts[-1] / max(len(x.starts) - 1, 1)
    return bool(width >= _NARROWEST_SORTED and values >= _FEWEST_SORTED * x.inputs)


def sorting_room(x: SparseRows) -> tuple[Array, Array, Array]:
    """The `ends`, `places` and `xs` that `sorted_gradient` works in."""
    most = _SORTED_ROWS * GROUP * int(np.diff(x.starts).max(initial=0))
    return np.zeros(x.inputs + 1, np.int64), np.zeros(most, np.int64), aligned_zeros(most)


@Kernel
def sorted_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: _Lanes,
    starts: Longs,
    columns: Shorts,
    values: Floats,
    ends: Longs,
    places: Longs,
    xs: Floats,
    inputs: int,
    width: int,
    delta: Floats,
    gradient: Floats,
) -> None:
    """As `sparse_gradient`, but with the values sorted by column, so that sums stay in registers.

    Column c's values are in xs, up to ends[c], and `places` says where each one's delta is.
    """
    zero, coming = zeros(lanes), skip(rows, chunk.ahead)
    for first in range(0, chunk.count, _SORTED_ROWS):
        last = min(first + _SORTED_ROWS, chunk.count)
        for column in range(inputs + 1):
            ends[column] = 0
        for i in range(first, last):
            prefetch(starts, coming[i + LOOKAHEAD])
            for line in range(0, width, LANES):
                prefetch(delta, i * width + line)
            for group in range(starts[rows[i]], starts[rows[i] + 1]):
                for j in range(GROUP):
                    ends[columns[group * SHORTS + j] + 1] += 1
        for column in range(inputs):
            ends[column + 1] += ends[column]
        for i in range(first, last):
            later = skip(values, (starts[coming[i]] - starts[rows[i]]) * FLOATS)
            for group in range(starts[rows[i]], starts[rows[i] + 1]):
                prefetch(later, group * FLOATS)
                for j in range(GROUP):
                    column = columns[group * SHORTS + j]
                    at = ends[column]
                    ends[column] = at + 1
                    places[at], xs[at] = i * width, values[group * FLOATS + FIRST_VALUE + j]
        for part in range(0, width, lanes):
            at, blames = 0, skip(delta, part)
            for column in range(inputs):
                end = ends[column]
                if at < end:
                    sums = load_like(zero, gradient, column * width + part)
                    while at < end:
                        sums += xs[at] * load_like(zero, blames, places[at])
                        at += 1
                    store(gradient, column * width + part, sums)
