"""Bending pictures and drawing on them, for augmentation. kernels/ops/augment.py is faster."""

import numpy as np

from glassnet.nn.arrays import Array

_PIXELS_PER_PASS = 200_000


def warp(
    pictures: Array, maps: Array, bends: Array, strokes: Array, repeat_edges: bool, out: Array
) -> None:
    """Resample (n, height, width, channels) pictures into `out`, each in its own way.

    The pixel at (row, column) comes from maps[i] @ (row, column, 1), moved on by a blend of
    bends[i], which is a coarse (2, knots, knots) grid of offsets that spans the picture.
    strokes[i] first thins (to -1) or thickens (to 1) whatever is bright.
    """
    count, height, width, _ = pictures.shape
    grid = np.stack([*np.indices((height, width)), np.ones((height, width))]).reshape(3, -1)
    down, across = _blends(height, bends.shape[2]), _blends(width, bends.shape[3])
    for i in np.array_split(np.arange(count), pictures.size // _PIXELS_PER_PASS + 1):
        margins = [(0, 0), (1, 2), (1, 2), (0, 0)]
        framed = np.pad(
            pictures[i].astype(np.float32), margins, "edge" if repeat_edges else "constant"
        )
        framed[:, 1:-2, 1:-2] = _change_strokes(framed, strokes[i, None, None, None])
        places = (maps[i] @ grid).reshape(-1, 2, height, width) + down.T @ bends[i] @ across + 1
        y, x = places[:, 0].clip(0, height + 1), places[:, 1].clip(0, width + 1)
        which, top, left = np.arange(len(i))[:, None, None], y.astype(int), x.astype(int)
        out[i] = 0.5 * (out.dtype == np.uint8) + sum(
            framed[which, row, column] * ((1 - abs(y - row)) * (1 - abs(x - column)))[..., None]
            for row in (top, top + 1)
            for column in (left, left + 1)
        )


def draw_lines(pictures: Array, paths: Array, widths: Array) -> None:
    """Draw paths[i], which is (points, 2) rows and columns, on pictures[i], which is bytes."""
    pixels = np.indices(pictures.shape[1:]).reshape(2, 1, -1)
    for picture, path, width in zip(pictures, paths, widths, strict=True):
        offsets, steps = pixels - path[:-1].T[..., None], np.diff(path, axis=0).T[..., None]
        along = (offsets * steps).sum(axis=0) / ((steps**2).sum(axis=0) + 1e-9)
        distance = np.hypot(*(offsets - along.clip(0, 1) * steps)).min(axis=0)
        ink = 255 * (width / 2 + 0.5 - distance).clip(0, 1)  # the last half pixel fades
        np.maximum(picture, ink.reshape(picture.shape).astype(np.uint8), out=picture)


def _blends(length: int, knots: int) -> Array:
    """(knots, length): how much each knot counts at each pixel. It eases, so nothing creases."""
    nearness = (1 - abs(np.linspace(0, knots - 1, length) - np.arange(knots)[:, None])).clip(0)
    blends: Array = nearness**2 * (3 - 2 * nearness)
    return blends


def _change_strokes(framed: Array, amount: Array) -> Array:
    """Move each pixel towards its brightest neighbour, or its darkest. The peak stays as it was."""
    own, sign = framed[:, 1:-2, 1:-2], np.sign(amount)
    around = (
        framed[:, :-3, 1:-2],
        framed[:, 2:-1, 1:-2],
        framed[:, 1:-2, :-3],
        framed[:, 1:-2, 2:-1],
    )
    new = own + amount * (np.max([sign * other for other in around], axis=0) - sign * own).clip(0)
    old_peak, new_peak = (x.max(axis=(1, 2), keepdims=True, initial=1e-9) for x in (own, new))
    changed: Array = new * old_peak / new_peak
    return changed
