"""A picture's colour blocks: their sizes, and the codel by which each is left."""

from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray

from glassnet.data.codels import BLACK, COLOURS, Codels
from glassnet.errors import GlassnetError
from glassnet.imaging.regions import components

MAX_RUNS = 4_000_000
DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # (x, y) for DP: right, down, left, up


class Blocks:
    """Codels are numbered row by row in a frame of black, so that edges need no special case.

    The work is done on runs, the stretches of one colour within a row.
    """

    def __init__(self, codels: Codels) -> None:
        framed = np.pad(codels, 1, constant_values=BLACK)
        self.stride: int = framed.shape[1]
        self.colours = framed.tobytes()
        flat = framed.ravel()
        first, last = _runs(flat)
        count, block = _join(flat, first, self.stride)
        self._first, self._block = first.data, block.data  # views, which give plain ints quickly
        self.sizes: list[int] = np.bincount(block, last - first + 1).astype(int).tolist()
        self._exits = _exits(first, last, block, count, self.stride).ravel().data

    def at(self, codel: int) -> int:
        """The block of a coloured codel."""
        return self._block[bisect_right(self._first, codel) - 1]

    def exit(self, block: int, dp: int, cc: int) -> int:
        """The codel from which the program tries to leave the block."""
        return self._exits[8 * block + 2 * dp + cc]

    def place(self, codel: int) -> tuple[int, int]:
        """A codel's (x, y) in the picture."""
        return codel % self.stride - 1, codel // self.stride - 1


def _runs(flat: Codels) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first and last codel of each coloured run."""
    change, coloured = flat[1:] != flat[:-1], flat < COLOURS
    begins = change & coloured[1:]
    if np.count_nonzero(begins) > MAX_RUNS:
        raise GlassnetError(
            f"The picture is too intricate: its rows change colour over {MAX_RUNS:,} times."
        )
    return np.flatnonzero(begins) + 1, np.flatnonzero(change & coloured[:-1])


def _join(flat: Codels, first: NDArray[np.intp], stride: int) -> tuple[int, NDArray[np.intp]]:
    """Number the blocks. Where two runs touch, one of them starts above or below the other."""
    beside = np.concatenate([first - stride, first + stride])
    touching = np.flatnonzero(flat[beside] == np.tile(flat[first], 2))
    pairs = (touching % max(len(first), 1), first.searchsorted(beside[touching], "right") - 1)
    return components(len(first), *pairs)


def _exits(
    first: NDArray[np.intp],
    last: NDArray[np.intp],
    block: NDArray[np.intp],
    count: int,
    stride: int,
) -> NDArray[np.int64]:
    """Of the codels furthest along DP, the one furthest to CC's side. It ends a run."""
    ends, owner = np.concatenate([first, last]), np.tile(block, 2)
    y, x = np.divmod(ends.astype(np.int64), stride)
    exits = np.empty((count, 8), dtype=np.int64)
    for dp, (ahead_x, ahead_y) in enumerate(DIRECTIONS):
        ahead, leftwards = x * ahead_x + y * ahead_y, x * ahead_y - y * ahead_x
        for cc, sideways in enumerate((leftwards, -leftwards)):
            reach = (ahead << 32) + sideways
            furthest = np.full(count, np.iinfo(np.int64).min)
            np.maximum.at(furthest, owner, reach)
            winners = reach == furthest[owner]
            exits[owner[winners], 2 * dp + cc] = ends[winners]
    return exits
