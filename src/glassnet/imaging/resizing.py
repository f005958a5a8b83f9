"""Changing a picture's size. A size is (height, width). The filters are Pillow's."""

import math
from collections.abc import Callable
from functools import lru_cache
from typing import Literal

import numpy as np

from glassnet.nn import Array, Shape

Filter = Literal["box", "bilinear", "hamming", "bicubic"]

_ONE = 22  # bytes are weighted in whole numbers of this many bits, so every machine agrees
_BAND = 1 << 19  # bytes to work on at once, which stay in the cache


def _cubic(x: Array) -> Array:
    x = abs(x)
    weights: Array = np.where(x < 1, (1.5 * x - 2.5) * x * x + 1, ((2.5 - x / 2) * x - 4) * x + 2)
    return weights


# How far each filter reaches, in pixels, and its weight at a distance.
_FILTERS: dict[Filter, tuple[float, Callable[[Array], Array]]] = {
    "box": (0.5, np.ones_like),
    "bilinear": (1, lambda x: 1 - abs(x)),
    "hamming": (1, lambda x: np.sinc(x) * (0.54 + 0.46 * np.cos(np.pi * x))),
    "bicubic": (2, _cubic),
}


def resize(
    picture: Array, size: Shape, how: Filter, extent: tuple[float, ...] | None = None
) -> Array:
    """Bytes or floats. `extent` is the true size, if the last row or column is only partial."""
    for axis in (0, 1) if size[0] < len(picture) else (1, 0):  # so that less has to be turned
        length = picture.shape[axis]
        span = extent[axis] if extent else length
        if size[axis] != length or span != length:
            places, weights = _weights(length, span, size[axis], how)
            picture = _mixed(_turned(picture, axis), places, weights)
            picture = _turned(picture, axis)
    return picture


def resize_quickly(picture: Array, size: Shape) -> Array:
    """Bicubic, after `shrink` has brought a large picture down to a few times that size."""
    down, across = (max(picture.shape[axis] // size[axis] // 3, 1) for axis in (0, 1))
    extent = len(picture) / down, picture.shape[1] / across
    return resize(shrink(picture, down, across), size, "bicubic", extent)


def sample(picture: Array, size: Shape) -> Array:
    """Resized by taking the nearest pixel."""
    rows, columns = (
        ((np.arange(size[axis]) + 0.5) * picture.shape[axis] / size[axis]).astype(int)
        for axis in (0, 1)
    )
    sampled: Array = picture.take(rows, axis=0).take(columns, axis=1)
    return sampled


def shrink(picture: Array, down: int, across: int) -> Array:
    """The mean of each block of bytes. Blocks at the far edges may be smaller."""
    if down == across == 1:
        return picture
    height, width = picture.shape[:2]
    kind = np.uint16 if down * across <= 256 else np.uint32
    result = np.empty((-(-height // down), -(-width // across), *picture.shape[2:]), np.uint8)
    step = max(_BAND // (picture[0].size * down), 1)
    for top in range(0, len(result), step):
        rows = _sums(picture[top * down : (top + step) * down], down, kind)
        sums = _sums(_turned(rows, 1), across, kind)
        block = down * across
        result[top : top + step] = _turned(((sums + block // 2) // block).astype(np.uint8), 1)
    return result


def _sums(values: Array, count: int, kind: type[np.integer]) -> Array:
    """Of each `count` rows. A last group that is short is scaled up as if it were whole."""
    sums = values[::count].astype(kind)
    for offset in range(1, count):
        more = values[offset::count]
        sums[: len(more)] += more
    if left := len(values) % count:
        sums[-1] = np.rint(sums[-1] * (count / left))
    return sums


def _turned(picture: Array, axis: int) -> Array:
    """With that axis first. Moving whole pixels is far quicker than moving their channels."""
    if axis == 0:
        return picture
    if picture.ndim == 2:
        return np.ascontiguousarray(picture.T)
    rows = np.ascontiguousarray(picture)
    turned = np.empty((rows.shape[1], len(rows), rows.shape[2]), rows.dtype)
    for channel in range(rows.shape[2]):
        turned[..., channel] = rows[..., channel].T
    return turned


@lru_cache(maxsize=64)
def _weights(length: int, span: float, wanted: int, how: Filter) -> tuple[Array, Array]:
    """For each new pixel, the old ones that it is mixed from, and their shares."""
    radius, weight_at = _FILTERS[how]
    scale = span / wanted
    stretch = max(scale, 1)
    centres = ((np.arange(wanted) + 0.5) * scale)[:, None]
    first = np.maximum(np.floor(centres - radius * stretch + 0.5), 0)
    places = first + np.arange(math.ceil(2 * radius * stretch) + 1)
    distances = (places - centres + 0.5) * (1 / stretch)
    is_near = (distances > -radius) & (distances <= radius)
    is_near &= places < np.minimum(np.floor(centres + radius * stretch + 0.5), length)
    used = slice(np.flatnonzero(is_near.any(axis=0))[-1] + 1)
    weights = np.where(is_near, weight_at(distances), 0)[:, used]
    return places[:, used].clip(max=length - 1).astype(int), weights / weights.sum(1, keepdims=True)


def _mixed(rows: Array, places: Array, weights: Array) -> Array:
    flat, is_bytes = rows.reshape(len(rows), -1), rows.dtype == np.uint8
    if is_bytes:
        weights = np.rint(weights * (1 << _ONE)).astype(np.int32)
    result = np.empty((len(places), flat.shape[1]), rows.dtype)
    step = max(_BAND // 4 // (places.shape[1] * flat.shape[1]), 1)
    for top in range(0, len(places), step):
        band = slice(top, top + step)
        sums = np.einsum("ot,otx->ox", weights[band], flat[places[band]].astype(weights.dtype))
        result[band] = (sums + (1 << _ONE - 1) >> _ONE).clip(0, 255) if is_bytes else sums
    return result.reshape(len(places), *rows.shape[1:])
