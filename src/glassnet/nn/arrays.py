"""A batch has one example a row: (n, features), or (n, height, width, channels) for pictures."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Shape = tuple[int, ...]

ANY_WIDTH = -1  # in the shape of a strip. See strips.py


def as_floats(x: Array) -> Array:
    """Bytes stand for fractions, 255 being 1, so that pictures take a quarter of the memory."""
    return x * np.float32(1 / 255) if x.dtype == np.uint8 else x


def shape_text(shape: Shape) -> str:
    return "x".join("any" if length == ANY_WIDTH else str(length) for length in shape)
