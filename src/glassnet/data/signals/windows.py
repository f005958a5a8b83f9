"""Cutting a long take into windows, and giving one answer for them all."""

import numpy as np

from glassnet.nn import Array


def windows_of(count: int, length: int) -> list[slice]:
    """They never overlap. If half a window or more would be left over, all are a little shorter.

    A take of under one and a half windows stays whole.
    """
    windows = int(count / length + 0.5)
    if windows < 2:
        return [slice(0, count)]
    length = min(length, count // windows)
    return [slice(i * length, (i + 1) * length) for i in range(windows)]


def typical(windows: Array) -> Array:
    """One example for a whole take: the median of its encoded windows."""
    middle: Array = np.median(windows, axis=0)
    return middle
