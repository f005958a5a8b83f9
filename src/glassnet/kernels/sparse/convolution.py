"""A convolution of a grey picture, with 2x2 pooling, that visits only the nonzero pixels.

The patch under a tile's four windows is taken as the input of a small dense layer. Each of its
pixels has four rows of weights, one for each window, and zeros where that window does not reach it.
"""

from typing import Any

import numpy as np

from glassnet.kernels.ops.conv_pool import Pooled
from glassnet.kernels.ops.pooling import running_max
from glassnet.kernels.ops.products import ProductLanes
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.primitive import Writer, primitive
from glassnet.kernels.runtime.vectors import load_like, lowest_bit, store, widest_lanes, zeros
from glassnet.kernels.stages.compiled_layer import Weights, matmul
from glassnet.kernels.stages.memory import matrix_of_zeros
from glassnet.nn import Array

PIECE, AT_ONCE = 8, 6  # a patch is covered by at most six pieces, of eight floats each


def cover(taps: Array, lanes: int) -> list[int]:
    """Where vectors of that length must start, for the fewest of them to hold every tap."""
    starts = [0]
    for tap in np.sort(taps, axis=None).tolist():
        if tap >= starts[-1] + lanes:
            starts.append(tap)
    return starts


def suits(windows: Array) -> bool:
    """windows[i, k] is how far tap k of a tile's window i is from the tile's corner."""
    is_small = len(cover(windows, PIECE)) <= AT_ONCE
    return len(windows) == 4 and is_small and len(np.unique(windows)) <= windows.size / 2


def calls(pooled: Pooled, windows: Array, weights: Weights) -> tuple[list[Call], list[Call]]:
    """Those that lay out the weights, and those that convolve."""
    starts = cover(windows, PIECE)
    pieces = np.pad(np.array(starts, np.int64), (0, AT_ONCE - len(starts)))
    pixels = (pieces[: len(starts), None] + np.arange(PIECE)).ravel()
    meets = pixels[:, None, None] == windows
    in_patch = sum(1 << bit for bit in np.flatnonzero(meets.any(axis=(1, 2))).tolist())
    choice = meets.reshape(4 * len(pixels), -1).astype(np.float32)
    rows, found = matrix_of_zeros(len(choice), pooled.width), np.empty_like(pooled.places[::4])
    product = (*pooled, pieces, in_patch, pixels, found, rows, weights.b)
    return [matmul(choice, weights.w, rows)], [(convolve, widest_lanes(pooled.width, 8), *product)]


@primitive("int64")
def _nonzero_bits(code: Writer, patch: Any, offsets: Any) -> Any:
    """A bit for each lane that is not zero, in the pieces at those offsets."""
    bits = code.I64(0)
    for i, at in enumerate(offsets):
        piece = code.load_vector(patch, at, PIECE)
        lanes = code.fcmp_unordered("!=", piece, piece.type(None))
        byte = code.zext(code.bitcast(lanes, code.integer_type(PIECE)), code.I64)
        bits = code.or_(bits, code.shl(byte, code.I64(i * PIECE)))
    return bits


@Kernel
def convolve(
    chunk: Chunk,
    lanes: ProductLanes,
    pooled: Pooled,
    pieces: Longs,
    in_patch: int,
    pixels: Longs,
    found: Longs,
    weights: Floats,
    bias: Floats,
) -> None:
    """Bit b of found[t] says that tile t is nonzero at pixels[b] from its corner."""
    x, places, tiles, _, width, z, winners = pooled
    zero, offsets = zeros(lanes), (pieces[0], pieces[1], pieces[2], pieces[3], pieces[4], pieces[5])
    for tile in range(chunk.count * tiles):  # apart, so that no mispredicted loop waits for these
        found[tile] = _nonzero_bits(offset(x, places[4 * tile]), offsets) & in_patch
    for column in range(0, width, lanes):
        for tile in range(chunk.count * tiles):
            a = b = c = d = load_like(zero, bias, column)
            patch, bits = offset(x, places[4 * tile]), found[tile]
            while bits:
                bit, bits = lowest_bit(bits), bits & (bits - 1)
                value, w = patch[pixels[bit]], offset(weights, 4 * bit * width + column)
                a += value * load_like(zero, w, 0)
                b += value * load_like(zero, w, width)
                c += value * load_like(zero, w, 2 * width)
                d += value * load_like(zero, w, 3 * width)
            best, winner = running_max(running_max(running_max((a, zero), b, 1), c, 2), d, 3)
            store(z, tile * width + column, best)
            store(winners, tile * width + column, winner)
