"""The per-pixel work of augmentation, as nn/warping.py describes it."""

import math
from typing import Annotated

import numpy as np

from glassnet.kernels.runtime.kernel import Kernel
from glassnet.nn import Array
from glassnet.nn.warping import _blends as blends

_BYTE, _FLOAT, _DOUBLE = map(np.dtype, (np.uint8, np.float32, np.float64))


def warp(
    pictures: Array, maps: Array, bends: Array, strokes: Array, repeat_edges: bool, out: Array
) -> None:
    count, height, width, _ = pictures.shape
    if (maps.shape, bends.shape[:2], strokes.shape) != ((count, 2, 3), (count, 2), (count,)):
        raise ValueError("Each picture needs a map, a bend and a stroke.")
    out[:] = pictures
    changes = (np.ascontiguousarray(array, np.float32) for array in (maps, bends, strokes))
    down = blends(height, bends.shape[2]).astype(_FLOAT)
    across = blends(width, bends.shape[3]).astype(_FLOAT)
    frames = np.zeros((2, height + 3, width + 3), _FLOAT)
    places = np.empty((2, height, width), _FLOAT)
    _warp(out, *changes, repeat_edges, down, across, frames, places)


def draw_lines(pictures: Array, paths: Array, widths: Array) -> None:
    if (len(paths), len(widths), paths.shape[2]) != (len(pictures), len(pictures), 2):
        raise ValueError("Each picture needs a path and a width.")
    _draw_lines(pictures, *(np.ascontiguousarray(array, np.float64) for array in (paths, widths)))


@Kernel
def _warp(
    pictures: Annotated[Array, (_BYTE, _FLOAT), 4],
    maps: Annotated[Array, _FLOAT, 3],
    bends: Annotated[Array, _FLOAT, 4],
    strokes: Annotated[Array, _FLOAT, 1],
    repeat_edges: int,
    down: Annotated[Array, _FLOAT, 2],
    across: Annotated[Array, _FLOAT, 2],
    frames: Annotated[Array, _FLOAT, 3],
    places: Annotated[Array, _FLOAT, 3],
) -> None:
    count, height, width, channels = pictures.shape
    rounding = np.float32(0.5 if pictures.itemsize == 1 else 0)
    framed, spare = frames[0], frames[1]
    for i in range(count):
        _find_places(maps[i], bends[i], down, across, places)
        for channel in range(channels):
            for row in range(height):
                for column in range(width):
                    framed[row + 1, column + 1] = pictures[i, row, column, channel]
            if repeat_edges:
                _repeat_edges(framed)
            if strokes[i] != 0:
                _change_strokes(framed, strokes[i], spare)
            for row in range(height):
                for column in range(width):
                    value = _between(framed, places[0, row, column], places[1, row, column])
                    pictures[i, row, column, channel] = value + rounding


@Kernel
def _draw_lines(
    pictures: Annotated[Array, _BYTE, 3],
    paths: Annotated[Array, _DOUBLE, 3],
    widths: Annotated[Array, _DOUBLE, 1],
) -> None:
    count, height, width = pictures.shape
    for i in range(count):
        reach = widths[i] / 2 + 0.5  # the last half pixel fades, which smooths the edge
        for point in range(paths.shape[1] - 1):
            y, x = paths[i, point, 0], paths[i, point, 1]
            dy, dx = paths[i, point + 1, 0] - y, paths[i, point + 1, 1] - x
            for row in _span(y, y + dy, reach, height):
                for column in _span(x, x + dx, reach, width):
                    along = ((row - y) * dy + (column - x) * dx) / (dy * dy + dx * dx + 1e-9)
                    along = min(max(along, 0), 1)
                    down, across = row - y - along * dy, column - x - along * dx
                    distance = math.sqrt(down * down + across * across)
                    ink = int(255 * min(reach - distance, 1))
                    pictures[i, row, column] = max(int(pictures[i, row, column]), ink)


def _span(start: float, end: float, reach: float, length: int) -> range:
    low, high = min(start, end) - reach, max(start, end) + reach
    return range(max(int(low), 0), min(int(high) + 1, length))


def _find_places(matrix: Array, bend: Array, down: Array, across: Array, places: Array) -> None:
    """Where in the framed picture each pixel comes from, held within the frame."""
    _, height, width = places.shape
    for axis in range(2):
        last = np.float32(places.shape[axis + 1] + 1)
        step = np.float32(matrix[axis, 1])
        for row in range(height):
            line = places[axis, row]
            start = np.float32(matrix[axis, 0] * row + matrix[axis, 2] + 1)
            for column in range(width):
                line[column] = start + step * np.float32(column)
            for knot in range(len(across)):
                shift = np.float32(0)
                for above in range(len(down)):
                    shift += down[above, row] * np.float32(bend[axis, above, knot])
                for column in range(width):
                    line[column] += shift * across[knot, column]
            for column in range(width):
                line[column] = min(max(line[column], np.float32(0)), last)


def _between(framed: Array, y: np.float32, x: np.float32) -> np.float32:
    """Bilinear interpolation. Unsigned indices spare Numba its check for negative ones."""
    top, left = np.uint32(y), np.uint32(x)
    bottom, right = top + np.uint32(1), left + np.uint32(1)
    down, across = y - np.float32(top), x - np.float32(left)
    upper = framed[top, left] + across * (framed[top, right] - framed[top, left])
    lower = framed[bottom, left] + across * (framed[bottom, right] - framed[bottom, left])
    return np.float32(upper + down * (lower - upper))


def _repeat_edges(framed: Array) -> None:
    height, width = framed.shape
    for row in range(height):
        framed[row, 0], framed[row, width - 2] = framed[row, 1], framed[row, width - 3]
    for column in range(width):
        framed[0, column] = framed[1, column]
        framed[height - 2, column] = framed[height - 3, column]


def _change_strokes(framed: Array, amount: np.float32, spare: Array) -> None:
    height, width = framed.shape
    sign = np.float32(1 if amount > 0 else -1)
    old_peak = new_peak = np.float32(1e-9)
    for row in range(1, height - 2):
        for column in range(1, width - 2):
            own = framed[row, column]
            upright = max(sign * framed[row - 1, column], sign * framed[row + 1, column])
            level = max(sign * framed[row, column - 1], sign * framed[row, column + 1])
            spare[row, column] = own + amount * max(max(upright, level) - sign * own, np.float32(0))
            old_peak, new_peak = max(old_peak, own), max(new_peak, spare[row, column])
    gain = old_peak / new_peak
    for row in range(1, height - 2):
        for column in range(1, width - 2):
            framed[row, column] = spare[row, column] * gain
