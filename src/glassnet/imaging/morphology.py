"""Running maxima and minima over the last two axes, and the filters made of them.

scipy.ndimage has these too, but doubling the window with each NumPy call is many times faster
on bytes, and a photo needs dozens of them.
"""

import numpy as np

from glassnet.nn import Array

Window = tuple[int, int]  # (down, across)


def dilate(values: Array, window: Window) -> Array:
    """The largest value in the window around each pixel. Its sides are odd."""
    return _running(np.maximum, _padded(values, window[0] // 2, window[1] // 2), window)


def closing(values: Array, window: Window) -> Array:
    """Fill whatever is dark and too narrow to hold the window."""
    padded = _padded(values, window[0] - 1, window[1] - 1)
    return _running(np.minimum, _running(np.maximum, padded, window), window)


def darkness(tone: Array, width: int) -> tuple[Array, Array]:
    """The part of the paper's light that strokes up to that wide take away, and that paper."""
    paper = closing(tone, (width, width))
    return (paper - tone) / (paper + np.float32(16)), paper  # or noise in the dark would be ink


def opening(values: Array, window: Window) -> Array:
    """Level whatever is bright and too narrow to hold the window."""
    return ~closing(~values, window)


def along_rows(extreme: np.ufunc, values: Array, length: int) -> Array:
    """The extreme of each run of `length` pixels, so that rows get shorter by length - 1."""
    covered = 1
    while covered < length:
        step = min(covered, length - covered)
        values = extreme(values[..., :-step], values[..., step:])
        covered += step
    return values


def _running(extreme: np.ufunc, values: Array, window: Window) -> Array:
    down = along_rows(extreme, values.swapaxes(-1, -2), window[0]).swapaxes(-1, -2)
    return along_rows(extreme, down, window[1])


def _padded(values: Array, down: int, across: int) -> Array:
    """What touches the edge is taken to go on, so a strip of table is not a stroke."""
    margins = [(0, 0)] * (values.ndim - 2) + [(down, down), (across, across)]
    return np.pad(values, margins, "edge")
