"""The loops, lines, bars and curves that a digit has, found by geometry and not by a network.

Each row of a picture is held as the bits of one integer, with column c in bit c. A shift then
moves the ink sideways, and all of MNIST takes under a second.
"""

from typing import Any

import numpy as np

from glassnet.nn import Array

SIDE = 28
PARTS = (
    "upper loop",
    "lower loop",
    "long line",
    "top bar",
    "middle bar",
    "bottom bar",
    "upper curve open left",
    "lower curve open left",
    "upper curve open right",
    "lower curve open right",
    "cup",
)

_INK = 100  # out of 255
_ROW = np.uint32(2**SIDE - 1)
_UPPER, _LOWER = slice(0, SIDE // 2), slice(SIDE // 2, SIDE)
_TOP, _MIDDLE, _BOTTOM = slice(0, 11), slice(12, 18), slice(19, SIDE)
_CURVE_ROWS = slice(0, 17), slice(11, SIDE), slice(0, SIDE)
_LOOP_AREA, _CURVE_AREA = 3, 8  # the fewest pixels of paper that it must enclose
_LINE_LENGTH, _BAR_LENGTH = 15, 13


def find_parts(digits: Array) -> dict[str, Array]:
    """For each of PARTS, which of these (n, 28, 28) digits, from 0 to 255, have it."""
    bits = np.zeros((SIDE, len(digits), 32), bool)
    bits[..., :SIDE] = (digits > _INK).transpose(1, 0, 2)
    ink = np.packbits(bits, bitorder="little").view("<u4").reshape(SIDE, -1)

    holes = _enclosed(ink)
    hollows = [_hollows(ink[rows], holes[rows]) for rows in _CURVE_ROWS]
    open_left, open_right, open_top = zip(*hollows, strict=True)
    upright = _lines(ink, _LINE_LENGTH, np.linspace(-0.3, 0.6, 7))
    level = _lines(ink, _BAR_LENGTH, np.linspace(-0.1, 0.2, 4), is_level=True)
    found: tuple[Any, ...] = (
        _area(holes[_UPPER]) >= _LOOP_AREA,
        _area(holes[_LOWER]) >= _LOOP_AREA,
        upright.any(axis=0),
        *(level[rows].any(axis=0) for rows in (_TOP, _MIDDLE, _BOTTOM)),
        *(_area(each) >= _CURVE_AREA for each in (*open_left[:2], *open_right[:2], open_top[2])),
    )
    return dict(zip(PARTS, found, strict=True))


def _hollows(ink: Array, holes: Array) -> tuple[Array, Array, Array]:
    """The paper that has ink on three sides: open to the left, to the right, and at the top."""
    paper = ~(ink | holes)
    # The places that have ink somewhere in each direction.
    above = np.bitwise_or.accumulate(ink)
    below = np.bitwise_or.accumulate(ink[::-1])[::-1]
    left, right = ink.copy(), ink.copy()
    for distance in (1, 2, 4, 8, 16):
        left |= left << distance
        right |= right >> distance
    between = paper & above & below
    cups = paper & below & left & right & ~above
    return between & right & ~left, between & left & ~right, cups


def _enclosed(ink: Array) -> Array:
    """The paper that a flood from the picture's edges cannot reach."""
    paper = ~ink & _ROW
    flood = paper & np.uint32(1 | 1 << SIDE - 1)
    flood[[0, -1]] = paper[[0, -1]]
    spreading = np.arange(ink.shape[1])
    while spreading.size:
        before, room = flood[:, spreading], paper[:, spreading]
        after = before.copy()
        for row in (*range(1, SIDE - 1), *range(SIDE - 2, 0, -1)):
            here = after[row]
            here |= (after[row - 1] | after[row + 1] | here << 1 | here >> 1) & room[row]
        flood[:, spreading] = after
        spreading = spreading[(after != before).any(axis=0)]
    holes: Array = paper & ~flood
    return holes


def _lines(ink: Array, length: int, leans: Array, is_level: bool = False) -> Array:
    """The middles of straight lines of ink. A lean is how far right for each pixel up.

    For level lines, it is how far up for each pixel to the right.
    """
    padded = np.pad(ink, ((length, length), (0, 0)))
    steps, middles = np.arange(length) - length // 2, np.zeros_like(ink)
    for lean in leans:
        drift = -np.rint(lean * steps).astype(int)
        rows, columns = (drift, steps) if is_level else (steps, drift)
        line = ink.copy()
        for down, across in zip(rows.tolist(), columns.tolist(), strict=True):
            moved = padded[length + down : length + down + SIDE]
            line &= moved >> across if across >= 0 else moved << -across
        middles |= line
    return middles


def _area(rows: Array) -> Array:
    pixels: Array = np.bitwise_count(rows).sum(axis=0)
    return pixels
