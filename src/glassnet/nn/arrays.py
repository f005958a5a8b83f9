"""A batch has one example a row: (n, features), or (n, height, width, channels) for pictures."""

import math
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

ANY_WIDTH = -1  # in the shape of a strip. See strips.py
_SMALL = 10_000
_LINE = 64  # bytes


def as_floats(x: Array) -> Array:
    """Bytes stand for fractions, 255 being 1, so that pictures take a quarter of the memory."""
    return x * np.float32(1 / 255) if x.dtype == np.uint8 else x


def aligned_zeros(size: int, dtype: DTypeLike = np.float32) -> Array:
    """For the compiled engine's vectors: they start on a cache line, and a spare line follows."""
    room = np.zeros(size + 2 * _LINE // np.dtype(dtype).itemsize, dtype)
    start = -room.ctypes.data % _LINE // room.itemsize
    return room[start : start + size]


def aligned_copy(x: Array) -> Array:
    copy = aligned_zeros(x.size, x.dtype).reshape(x.shape)
    copy[...] = x
    return copy


def highest(x: Array) -> Any:
    """x.max(), with a fifth of its delay on a small array. It is NaN if any value is."""
    return x.item(x.argmax()) if x.size < _SMALL else x.max()


def extremes(x: Array) -> tuple[Any, Any]:
    if x.size >= _SMALL:
        return x.min(), x.max()
    return (x.item(x.argmin()), x.item(x.argmax())) if x.size else (0, 0)


def is_finite(x: Array) -> bool:
    """NaN and infinity both show in the extremes, which take no memory to find."""
    low, high = extremes(x)
    return math.isfinite(low) and math.isfinite(high)


def shape_text(shape: Shape) -> str:
    return "x".join("any" if length == ANY_WIDTH else str(length) for length in shape)
