"""Blurs, distances and shaped windows, over the last two axes. They suit small pictures."""

from functools import reduce

import numpy as np

from glassnet.nn import Array

CROSS = np.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]])  # a pixel and its four neighbours


def blur(values: Array, weights: Array) -> Array:
    """An odd number of weights, applied down and then across. The picture is mirrored at edges."""
    reach, shares = len(weights) // 2, (weights / weights.sum()).astype(np.float32)
    for _ in range(2):
        margins = [(0, 0)] * (values.ndim - 2) + [(reach, reach), (0, 0)]
        padded, length = np.pad(values, margins, "symmetric").astype(np.float32), values.shape[-2]
        terms = (share * padded[..., at : at + length, :] for at, share in enumerate(shares))
        values = reduce(np.add, terms).swapaxes(-1, -2)
    return values


def gaussian(deviation: float) -> Array:
    """Weights for `blur`."""
    reach = int(4 * deviation + 0.5)
    weights: Array = np.exp(-0.5 * (np.arange(-reach, reach + 1) / deviation) ** 2)
    return weights


def extreme_under(extreme: np.ufunc, values: Array, footprint: Array, outside: float) -> Array:
    """`np.maximum` or `np.minimum` of what a footprint with odd sides covers around each pixel."""
    margins = [(0, 0)] * (values.ndim - 2) + [(side // 2, side // 2) for side in footprint.shape]
    padded, (height, width) = np.pad(values, margins, constant_values=outside), values.shape[-2:]
    places = np.argwhere(footprint).tolist()
    result: Array = reduce(extreme, (padded[..., y : y + height, x : x + width] for y, x in places))
    return result


def nearest(mask: Array) -> tuple[Array, Array]:
    """For each pixel, the row and the column of the closest one in a mask that is not empty."""
    height, width = mask.shape
    rows, columns = np.arange(height)[:, None], np.arange(width)
    far = 2 * (height + width)
    above = np.maximum.accumulate(np.where(mask, rows, -far))
    below = np.minimum.accumulate(np.where(mask, rows, far)[::-1])[::-1]
    in_column = np.where(rows - above <= below - rows, above, below)
    sideways = (columns[:, None] - columns) ** 2
    best = np.stack([(drops + sideways).argmin(axis=1) for drops in (in_column - rows) ** 2])
    return in_column[rows, best], best
