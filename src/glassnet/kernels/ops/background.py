"""Spares a convolution the blank parts of a picture, which are a third of a digit's.

A tile whose patch equals the first tile's, in the top left corner, must give the same results. That
also holds in later layers, where the background is no longer zero.
"""

import functools
from collections.abc import Sequence
from typing import Any

import numpy as np

from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.primitive import Writer, primitive
from glassnet.kernels.runtime.vectors import LANES, load, store
from glassnet.kernels.stages.memory import Buffer
from glassnet.nn import Array

PIECE = 8  # floats
AT_ONCE = 6  # pieces that are compared before looking at the result


def cover(taps: Array, lanes: int) -> list[int]:
    """Where vectors of that length must start, for the fewest of them to hold every tap."""
    starts = [0]
    for tap in np.sort(taps, axis=None).tolist():
        if tap >= starts[-1] + lanes:
            starts.append(tap)
    return starts


class Tiles:
    """`order` gets the number of tiles to work on, those tiles, and then the others."""

    def __init__(self, x: Array, corners: Array, tiles: int, patch: Array) -> None:
        """`patch` has the taps that a tile reads, from its corner. `tiles` is for each example."""
        self.order, self._tiles = np.zeros(1 + len(corners), np.int64), tiles
        pieces = np.array(cover(patch, PIECE), np.int64)
        grid = np.resize(pieces, (AT_ONCE, -(-len(pieces) // AT_ONCE)))
        table = grid.T.ravel()  # the first to be compared lie all over the patch
        self._sorting: Call = (sort_tiles, x, corners, tiles, table, len(table), self.order)

    def around(self, product: Call, results: Sequence[Buffer], places: Array) -> list[Call]:
        """Sort the tiles, make that call, and give the other tiles their results.

        places[t] lists tile t's pixels in each of the results.
        """
        filling = [
            (fill_tiles, self.order, self._tiles, z.values, places, places.shape[1], z.pitch)
            for z in results
        ]
        return [self._sorting, product, *filling]


def first_offsets(pieces: Longs) -> Any:
    """AT_ONCE of them, for `load_pieces`."""
    return pieces[0], pieces[1], pieces[2], pieces[3], pieces[4], pieces[5]


@primitive(lambda kinds, patch, offsets: kinds.types.UniTuple(kinds.Vector(PIECE), len(offsets)))
def load_pieces(code: Writer, patch: Any, offsets: Any) -> Any:
    return code.tuple_of([code.load_vector(patch, at, PIECE) for at in code.items(offsets)])


@primitive("boolean")
def differ(code: Writer, these: Any, those: Any) -> Any:
    """Whether any pair of pieces does, as a NaN always does."""
    pairs = zip(code.items(these), code.items(those), strict=True)
    lanes = functools.reduce(code.or_, (code.fcmp_unordered("!=", *pair) for pair in pairs))
    bits = code.bitcast(lanes, code.integer_type(PIECE))
    return code.icmp_unsigned("!=", bits, bits.type(0))


@Kernel
def sort_tiles(
    chunk: Chunk,
    rows: Longs,
    x: Floats,
    corners: Longs,
    tiles: int,
    pieces: Longs,
    piece_count: int,
    order: Longs,
) -> None:
    first, front, back = offset(x, corners[0]), 1, chunk.count * tiles
    offsets = first_offsets(pieces)
    wanted = load_pieces(first, offsets)
    for tile in range(chunk.count * tiles):
        patch, piece = offset(x, corners[tile]), AT_ONCE
        is_own = differ(load_pieces(patch, offsets), wanted) | (tile == 0)
        while piece < piece_count and not is_own:
            more = (pieces[piece],)
            is_own, piece = differ(load_pieces(patch, more), load_pieces(first, more)), piece + 1
        order[front] = order[back] = tile  # writing both is faster than a test that mispredicts
        front, back = front + is_own, back - (not is_own)
    order[0] = front - 1


@Kernel
def fill_tiles(
    chunk: Chunk,
    rows: Longs,
    order: Longs,
    tiles: int,
    z: Floats,
    places: Longs,
    area: int,
    width: int,
) -> None:
    for pixel in range(area):
        for at in range(0, width, LANES):
            result = load(z, places[pixel] + at)
            for i in range(1 + order[0], 1 + chunk.count * tiles):
                store(z, places[order[i] * area + pixel] + at, result)
