"""A first layer that visits only the inputs that are not zero.

A wide layer's weights are taken a *band* of columns at a time, so that they stay in the fastest
cache while a whole chunk passes over them.
"""

from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.kernels.ops.products import BandLanes
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Bytes, Chunk, Floats, Longs, Shorts, Switch
from glassnet.kernels.runtime.pointers import offset, prefetch, prefetch_to_write
from glassnet.kernels.runtime.processors import HOST
from glassnet.kernels.runtime.vectors import (
    LANES,
    lanes_of,
    load,
    load_like,
    lowest_bit,
    nonzero_bits,
    register_lanes,
    store,
    zeros,
)
from glassnet.kernels.sparse.packing import FIRST_VALUE, FLOATS, GROUP, SHORTS

BAND_FLOATS = 12_800 if HOST.register_lanes == 16 else 7_168  # for a first cache of 48 kB, or of 32


class Packed(NamedTuple):
    """The fields of `SparseRows`, and the layer's padded width."""

    starts: Longs
    columns: Shorts
    values: Floats
    inputs: int
    width: int
    band: int
    cursors: Longs  # the group that each example has come to


@Kernel
def sparse_forward(
    chunk: Chunk,
    rows: Longs,
    lanes: BandLanes,
    is_one_vector: Switch,
    packed: Packed,
    ends: Longs,
    w: Floats,
    bias: Floats,
    z: Floats,
    odd_place: int,
) -> None:
    """z = x @ w + bias. In odd batches, z is `odd_place` further on."""
    starts, columns, values, inputs, width, band, cursors = packed
    z, zero = offset(z, odd_place * (chunk.step & 1)), zeros(lanes)
    width = lanes if is_one_vector else width  # a known width turns multiplications into shifts
    is_banded = width > LANES
    for i in range(chunk.count):
        ends[i] = starts[rows[i] + 1]
    for part in range(0, width, lanes):
        weights, start, pitch = offset(w, part), offset(bias, part), 0
        for i in range(chunk.count):
            cursors[i] = starts[rows[i]]
        for low in range(0, inputs + 1 if is_banded else 1, band):
            for i in range(chunk.count):
                group, end, sums = cursors[i], ends[i], load_like(zero, start, i * pitch)
                for line in range(3 * is_banded):
                    prefetch(values, cursors[i + 2] * FLOATS + line * LANES)
                for line in range(0, lanes * is_banded, LANES):
                    prefetch_to_write(z, (i + 6) * width + part + line)
                while group < end and (not is_banded or columns[group * SHORTS] < low + band):
                    at, x = offset(columns, group * SHORTS), offset(values, group * FLOATS)
                    sums = _add_group(sums, at, offset(x, FIRST_VALUE), weights, width)
                    group += 1
                store(z, i * width + part, sums)
                cursors[i] = group
            start, pitch = offset(z, part), width


def _add_group(sums: Any, at: Shorts, x: Floats, w: Floats, width: int) -> Any:
    """A short vector would wait for each addition, so its group is summed apart."""
    is_short = lanes_of(sums) < 8 * register_lanes()
    four = x[0] * load_like(sums, w, at[0] * width)
    four = four if is_short else four + sums
    for j in range(1, GROUP):
        four += x[j] * load_like(sums, offset(w, at[j] * width), 0)
    return four + sums if is_short else four


@Kernel
def add_parts(
    chunk: Chunk, sums: Floats, parts: int, own: int, size: int, bias: Floats, width: int, z: Floats
) -> None:
    """z = bias + every part's sums, in the same order on each shard. See `layers.Share`."""
    present, coming = offset(sums, (chunk.step & 1) * size), (2 * own + 1 - (chunk.step & 1)) * size
    for start in range(0, chunk.count * width, width):
        for at in range(start, start + width, LANES):
            running = load(bias, at - start)
            for part in range(parts):
                running += load(present, 2 * part * size + at)
            store(z, at, running)
            prefetch_to_write(sums, coming + at)  # the others still have copies of it


@Kernel
def unpacked_forward(
    chunk: Chunk,
    rows: Longs,
    lanes: BandLanes,
    run: Annotated[int, lambda processor: (1, GROUP)],
    x: Bytes,
    inputs: int,
    levels: Floats,
    found: Longs,
    width: int,
    w_pitch: int,
    w: Floats,
    bias: Floats,
    z: Floats,
    neurons: int,
) -> None:
    """z = x @ w + bias, for bytes that are read only once, and so would not repay packing.

    It takes or leaves a `run` of inputs together. `longest_run` says how many. It fills the
    first `neurons` columns of z.
    """
    if run > 1 and lanes > LANES:  # never asked for
        return
    width, w_pitch = LANES if run > 1 else width, LANES if run > 1 else w_pitch
    zero, start, pitch = zeros(lanes), bias, 0
    for first in range(0, inputs, 64 * run):  # a band of weights stays in the cache for all rows
        inside = min(first, inputs - 64 * run)  # the last band would reach past the row
        for i in range(chunk.count):  # apart, so that no mispredicted loop waits for these
            for at in range(first, first + 64 * run, 64):
                prefetch(x, rows[i + 8] * inputs + at)
            bits = nonzero_bits(x, rows[i] * inputs + inside, run)
            found[i] = np.uint64(bits) >> np.uint64((first - inside) // run)
        for i in range(chunk.count):
            row = offset(x, rows[i] * inputs)
            for part in range(0, LANES if run > 1 else neurons, lanes):
                sums, bits = load_like(zero, start, i * pitch + part), found[i]
                while bits:
                    at = first + lowest_bit(bits) * run
                    weights = offset(w, at * w_pitch + part)
                    terms = levels[row[at]] * load_like(zero, weights, 0)
                    for j in range(1, run):
                        terms += levels[row[at + j]] * load_like(zero, weights, j * w_pitch)
                    sums, bits = sums + terms, bits & (bits - 1)
                store(z, i * width + part, sums)
        start, pitch = z, width


def longest_run(inputs: int, width: int) -> int:
    """With few neurons, finding an input would take longer than using it."""
    return GROUP if width == LANES and inputs % GROUP == 0 and inputs >= 64 * GROUP else 1
