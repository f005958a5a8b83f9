"""Matrix products: nearly all of the arithmetic, for dense layers and convolutions alike."""

from typing import Annotated, Any, NamedTuple

from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.vectors import (
    LANES,
    fitting_lanes,
    lanes_of,
    load,
    load_like,
    store,
    transpose_tile,
    zeros,
)

ProductLanes = Annotated[int, lambda processor: fitting_lanes(processor, vectors=8)]
BandLanes = Annotated[int, lambda processor: fitting_lanes(processor, vectors=2)]

HEIGHT, DEPTH, NEITHER = range(3)
_DEPTH_BLOCK = 256  # this much of b stays in the cache while all of a's rows pass over it


class Sides(NamedTuple):
    """Of c = a @ b + bias. Element (i, k) of `a` is at a_rows[i] + a_columns[k].

    Those two tables make one product enough. Swapping them transposes `a`, and a table of a
    window's taps turns it into a convolution.
    """

    a: Floats
    a_rows: Longs
    a_columns: Longs
    b: Floats
    c: Floats
    bias: Floats


class Sizes(NamedTuple):
    height: int
    depth: int
    width: int
    pitch: int  # of b's rows


@Kernel
def multiply(
    chunk: Chunk, lanes: ProductLanes, sides: Sides, n: Sizes, repeated: int, is_added: int
) -> None:
    """`product`, where the `repeated` size is for each example."""
    height = n.height * (chunk.count if repeated == HEIGHT else 1)
    depth = n.depth * (chunk.count if repeated == DEPTH else 1)
    product(zeros(lanes), sides, (height, depth, n.width, n.pitch), is_added != 0)


def product(zero: Any, sides: Any, sizes: Any, is_added: bool) -> None:
    """c = a @ b + bias, or c += a @ b. It works in vectors as long as `zero`."""
    a, a_rows, a_columns, b, c, bias = sides
    (height, depth, width, pitch), lanes, first = sizes, lanes_of(zero), 0
    while first < depth:
        end, is_resumed = min(first + _DEPTH_BLOCK, depth), is_added or first > 0
        column = 0
        while column < width:
            # Six rows of c stay in registers. At the end the last row is repeated, harmlessly.
            r0, last = 0, height - 1
            while r0 < height:
                r1, r2, r3 = min(r0 + 1, last), min(r0 + 2, last), min(r0 + 3, last)
                r4, r5 = min(r0 + 4, last), min(r0 + 5, last)
                a0, a1, a2 = offset(a, a_rows[r0]), offset(a, a_rows[r1]), offset(a, a_rows[r2])
                a3, a4, a5 = offset(a, a_rows[r3]), offset(a, a_rows[r4]), offset(a, a_rows[r5])
                # What c has comes last. It may be weights, beside which a small term would vanish.
                c0 = c1 = c2 = c3 = c4 = c5 = zero if is_resumed else load_like(zero, bias, column)
                k = first
                while k < end:
                    at, row_of_b = a_columns[k], load_like(zero, b, k * pitch + column)
                    c0 += a0[at] * row_of_b
                    c1 += a1[at] * row_of_b
                    c2 += a2[at] * row_of_b
                    c3 += a3[at] * row_of_b
                    c4 += a4[at] * row_of_b
                    c5 += a5[at] * row_of_b
                    k += 1
                if is_resumed:
                    c0 += load_like(zero, c, r0 * width + column)
                    c1 += load_like(zero, c, r1 * width + column)
                    c2 += load_like(zero, c, r2 * width + column)
                    c3 += load_like(zero, c, r3 * width + column)
                    c4 += load_like(zero, c, r4 * width + column)
                    c5 += load_like(zero, c, r5 * width + column)
                store(c, r0 * width + column, c0)
                store(c, r1 * width + column, c1)
                store(c, r2 * width + column, c2)
                store(c, r3 * width + column, c3)
                store(c, r4 * width + column, c4)
                store(c, r5 * width + column, c5)
                r0 += 6
            column += lanes
        first = end


@Kernel
def multiply_few(chunk: Chunk, lanes: BandLanes, sides: Sides, n: Sizes, found: Longs) -> None:
    """The same for a few rows. Fetching b takes most of the time, so it skips zeros in `a`."""
    a, a_rows, a_columns, b, c, bias = sides
    height, depth, width, pitch = n
    for i in range(chunk.count * height):
        row, count = offset(a, a_rows[i]), 0
        for k in range(depth):
            found[count] = k
            count += row[a_columns[k]] != 0
        for column in range(0, width, lanes):
            sums = load_like(zeros(lanes), bias, column)
            for j in range(count):
                sums += row[a_columns[found[j]]] * load_like(sums, b, found[j] * pitch + column)
            store(c, i * width + column, sums)


@Kernel
def add_rows(chunk: Chunk, delta: Floats, sums: Floats, height: int, width: int) -> None:
    """sums += delta.sum(axis=0), which is the biases' gradient."""
    for column in range(0, width, LANES):
        running = zeros(LANES)
        for row in range(height * chunk.count):
            running += load(delta, row * width + column)
        store(sums, column, load(sums, column) + running)


@Kernel
def transpose(
    chunk: Chunk,
    w: Floats,
    sources: Longs,
    targets: Longs,
    tiles: int,
    neurons: int,
    transposed: Floats,
    pitch: int,
) -> None:
    """Tile t turns the LANES rows of w that start at sources[t] into columns from targets[t] on."""
    for tile in range(tiles):
        for first in range(0, neurons, LANES):
            target, last = offset(transposed, targets[tile] + first * pitch), neurons - first - 1
            transpose_tile(offset(w, first), offset(sources, tile * LANES), target, pitch, last)
