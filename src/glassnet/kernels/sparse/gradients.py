"""Two ways to find the gradient of the layer in `dense`: by example, or by input."""

import numpy as np

from glassnet.kernels.ops.products import BandLanes
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import LOOKAHEAD, Chunk, Floats, Longs, Shorts, Switch
from glassnet.kernels.runtime.pointers import offset, prefetch
from glassnet.kernels.runtime.processors import HOST
from glassnet.kernels.runtime.vectors import LANES, add_product, load_like, store, zeros
from glassnet.kernels.sparse.dense import Packed
from glassnet.kernels.sparse.packing import FIRST_VALUE, FLOATS, GROUP, SHORTS, SparseRows
from glassnet.nn import Array
from glassnet.nn.arrays import aligned_zeros

_SORTED_ROWS = 128  # at a time, so that their deltas stay in the fastest cache
_BUCKET = 2 * _SORTED_ROWS + LANES  # the odd line spreads the buckets over the cache
_NARROWEST_SORTED = 16 * HOST.register_lanes
_FEWEST_SORTED = 3  # values in the average column


def _look_up(starts: Longs, values: Floats, rows: Longs, count: int) -> None:
    """Ask for the start of each row, so that the processor finds all of their pages at once."""
    for i in range(count):
        prefetch(starts, rows[i + LOOKAHEAD])
        prefetch(values, starts[rows[i]] * FLOATS)


@Kernel
def sparse_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: BandLanes,
    is_one_vector: Switch,
    packed: Packed,
    delta: Floats,
    gradient: Floats,
) -> None:
    """gradient += x.T @ delta. Meanwhile the next chunk's rows come in from slow memory."""
    starts, columns, values, inputs, width, band, cursors = packed
    width = lanes if is_one_vector else width
    zero, coming, is_banded = zeros(lanes), offset(rows, chunk.ahead), width > LANES
    _look_up(starts, values, coming, chunk.count)
    for part in range(0, width, lanes):
        sums = offset(gradient, part)
        for i in range(chunk.count):
            cursors[i] = starts[rows[i]]
        for low in range(0, inputs if is_banded else 1, band):
            for i in range(chunk.count):
                group, end = cursors[i], starts[rows[i] + 1]
                later = offset(values, (starts[coming[i]] - starts[rows[i]]) * FLOATS)
                blame = load_like(zero, delta, i * width + part)
                while group < end and (not is_banded or columns[group * SHORTS] < low + band):
                    prefetch(later, group * FLOATS)
                    at, x = offset(columns, group * SHORTS), offset(values, group * FLOATS)
                    # All is read before anything is written: a load that follows a store may wait.
                    a, b, c, d = at[0] * width, at[1] * width, at[2] * width, at[3] * width
                    xa, xb, xc, xd = x[2], x[3], x[4], x[5]
                    add_product(sums, a, xa, blame)
                    add_product(sums, b, xb, blame)
                    add_product(sums, c, xc, blame)
                    add_product(sums, d, xd, blame)
                    group += 1
                cursors[i] = group


def is_worth_sorting(x: SparseRows, examples: int, width: int) -> bool:
    """Whether `sorted_gradient` saves enough writing to repay its sorting."""
    values = min(examples, _SORTED_ROWS) * GROUP * x.starts[-1] / max(len(x.starts) - 1, 1)
    return bool(width >= _NARROWEST_SORTED and values >= _FEWEST_SORTED * x.inputs)


def sorting_room(x: SparseRows, lanes: int) -> tuple[Array, ...]:
    """The `ends`, `xs`, `places` and `blames` that `sorted_gradient` works in."""
    ends, buckets = np.zeros(x.inputs, np.int64), aligned_zeros(x.inputs * _BUCKET)
    return ends, buckets, buckets.view(np.uint16), aligned_zeros(_SORTED_ROWS * lanes)


@Kernel
def sorted_gradient(
    chunk: Chunk,
    rows: Longs,
    lanes: BandLanes,
    packed: Packed,
    ends: Longs,
    xs: Floats,
    places: Shorts,
    blames: Floats,
    delta: Floats,
    gradient: Floats,
) -> None:
    """As `sparse_gradient`, but with the values sorted by column, so that sums stay in registers.

    Column c has a bucket in xs, which is filled up to ends[c]. After each value there, `places`
    says where its delta is.
    """
    starts, columns, values, inputs, width, _, _ = packed
    zero, coming = zeros(lanes), offset(rows, chunk.ahead)
    _look_up(starts, values, coming, chunk.count)
    for first in range(0, chunk.count, _SORTED_ROWS):
        last = min(first + _SORTED_ROWS, chunk.count)
        for column in range(inputs):
            ends[column] = column * _BUCKET
        for i in range(first, last):
            later = offset(values, (starts[coming[i]] - starts[rows[i]]) * FLOATS)
            for line in range(8):
                prefetch(values, starts[rows[i + 2]] * FLOATS + line * LANES)
            for group in range(starts[rows[i]], starts[rows[i] + 1]):
                prefetch(later, group * FLOATS)
                for j in range(GROUP):
                    column = columns[group * SHORTS + j]
                    at, x = ends[column], values[group * FLOATS + FIRST_VALUE + j]
                    xs[at], places[2 * at + 2] = x, (i - first) * lanes
                    ends[column] = at + 2 * (x != 0)  # a row's padding could overfill a bucket
        for part in range(0, width, lanes):
            for i in range(first, last):  # side by side, they spread over all of the cache
                store(blames, (i - first) * lanes, load_like(zero, delta, i * width + part))
            for column in range(inputs):
                at, end = column * _BUCKET, ends[column]
                if at < end:
                    sums = load_like(zero, gradient, column * width + part)
                    while at < end:
                        sums += xs[at] * load_like(zero, blames, places[2 * at + 2])
                        at += 2
                    store(gradient, column * width + part, sums)
