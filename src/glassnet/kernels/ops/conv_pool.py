"""A convolution and the max pooling after it, as one. Its sums never leave the cache.

Going back, only a tile's winner has a delta, and after a ReLU half of those are zero. So these
kernels list the few deltas that count. Each goes with a patch of x, which they cover with vectors
that begin at `pieces`.
"""

from typing import Annotated, NamedTuple

import numpy as np

from glassnet.kernels.ops.pooling import running_max
from glassnet.kernels.ops.products import ProductLanes, product
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset, zero_floats
from glassnet.kernels.runtime.processors import Processor
from glassnet.kernels.runtime.vectors import LANES, fitting_lanes, load, load_like, store, zeros

PIECES_AT_ONCE = 5
LISTED_TILES = 128  # at a time, so that their patches stay in the cache


def piece_lanes(processor: Processor) -> list[int]:
    return sorted({8, fitting_lanes(processor, vectors=8)[0]})


class Pooled(NamedTuple):
    x: Floats
    places: Longs  # the `area` windows of each tile in turn
    tiles: int
    area: int
    width: int
    z: Floats  # or going back, delta
    winners: Floats


@Kernel
def convolve(
    chunk: Chunk,
    lanes: ProductLanes,
    pooled: Pooled,
    taps: Longs,
    depth: int,
    w: Floats,
    bias: Floats,
    sums: Floats,
    block: int,
) -> None:
    """`sums` has room for `block` tiles."""
    x, places, tiles, area, width, z, winners = pooled
    for first in range(0, chunk.count * tiles, block):
        count, windows = min(block, chunk.count * tiles - first), offset(places, first * area)
        sides, sizes = (x, windows, taps, w, sums, bias), (count * area, depth, width, width)
        product(zeros(lanes), sides, sizes, False)
        for i in range(count):
            for at in range(0, width, LANES):
                so_far = load(sums, i * area * width + at), zeros(LANES)
                for k in range(1, area):
                    so_far = running_max(so_far, load(sums, (i * area + k) * width + at), k)
                store(z, (first + i) * width + at, so_far[0])
                store(winners, (first + i) * width + at, so_far[1])


@Kernel
def backward(
    chunk: Chunk,
    lanes: Annotated[int, piece_lanes],
    pooled: Pooled,
    pieces: Longs,
    piece_count: int,
    filters: int,
    starts: Longs,
    values: Floats,
    transposed_gradient: Floats,
    size: int,
    transposed: Floats,
    gradient_x: Floats,
    x_size: int,
    x_extra: int,
) -> None:
    """Add to the weights' gradient, and find that of x unless `x_size` is 0.

    The transposed arrays have a row of `size` for each filter, which holds its pieces in order.
    """
    (x, places, tiles, area, width, delta, winners), zero = pooled, zeros(lanes)
    zero_floats(gradient_x, chunk.count * x_size + x_extra)
    for first in range(0, chunk.count * tiles, LISTED_TILES):
        count = min(LISTED_TILES, chunk.count * tiles - first)
        for f in range(filters):
            found = 0
            for tile in range(first, first + count):  # always writing beats a test that mispredicts
                values[found] = value = delta[tile * width + f]
                starts[found] = places[tile * area + np.int32(winners[tile * width + f])]
                found += value != 0
            for piece in range(0, piece_count, PIECES_AT_ONCE):
                at = offset(pieces, piece)
                sums = offset(transposed_gradient, f * size + piece * lanes)
                x0, s0 = offset(x, at[0]), load_like(zero, sums, 0)
                x1, s1 = offset(x, at[1]), load_like(zero, sums, lanes)
                x2, s2 = offset(x, at[2]), load_like(zero, sums, 2 * lanes)
                x3, s3 = offset(x, at[3]), load_like(zero, sums, 3 * lanes)
                x4, s4 = offset(x, at[4]), load_like(zero, sums, 4 * lanes)
                for j in range(found):
                    start, value = starts[j], values[j]
                    s0 += value * load_like(zero, x0, start)
                    s1 += value * load_like(zero, x1, start)
                    s2 += value * load_like(zero, x2, start)
                    s3 += value * load_like(zero, x3, start)
                    s4 += value * load_like(zero, x4, start)
                store(sums, 0, s0)
                store(sums, lanes, s1)
                store(sums, 2 * lanes, s2)
                store(sums, 3 * lanes, s3)
                store(sums, 4 * lanes, s4)
            weights = offset(transposed, f * size)
            for j in range(found if x_size else 0):
                patch, value = offset(gradient_x, starts[j]), values[j]
                for piece in range(piece_count):
                    share = value * load_like(zero, weights, piece * lanes)
                    store(patch, pieces[piece], load_like(zero, patch, pieces[piece]) + share)


@Kernel
def add_transposed(
    chunk: Chunk,
    transposed: Floats,
    size: int,
    columns: Longs,
    depth: int,
    filters: int,
    gradient: Floats,
    width: int,
) -> None:
    """Add column columns[k] of `transposed` to row k of the gradient, and empty `transposed`."""
    for k in range(depth):
        for f in range(filters):
            gradient[k * width + f] += transposed[f * size + columns[k]]
    zero_floats(transposed, filters * size)
