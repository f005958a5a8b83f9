"""Bytes run from 0 to 255. Other pixels may run from 0 to 1, as each picture shows by itself."""

import numpy as np

from glassnet.engine import to_uint8
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.nn.arrays import highest

_DARKEST = 2  # nobody means a picture with no pixel as bright as this
_MANY = 4_000_000  # bytes, as in a dataset, for which NumPy is as quick and compiles nothing


def checked_bytes(pictures: Array) -> Array:
    """A mask that was stored as bytes would be read as all black. A blank picture is fine."""
    for row in _dark_rows(pictures):
        if pictures[row].any():
            raise GlassnetError(
                f"The pixels of picture {row + 1:,} are bytes, which run from 0 to 255, but none is"
                " over 1. If 1 is white, multiply them by 255. If it is black, make them 0."
            )
    return pictures


def as_bytes(pictures: Array, corner: int) -> Array | None:
    """As bytes, if it is quickly found that this loses nothing, and no corner is over `corner`."""
    if pictures.dtype.char == "B":
        if len(pictures) == 1:  # the commonest call, which a kernel would only delay
            has_corners = max(pictures.item(0), pictures.item(-1)) > corner
            return None if has_corners or highest(pictures) < _DARKEST else pictures
        if pictures.size > _MANY:
            return None
    return to_uint8()(pictures, _DARKEST, corner)


def to_255(pictures: Array) -> Array:
    """Those that run from 0 to 1, or a little beyond as after resizing, are scaled up."""
    if not len(rows := _dark_rows(pictures)):
        return pictures
    scaled = pictures.astype(np.result_type(pictures, np.uint8))
    scaled[rows] = np.minimum(pictures[rows], 1) * 255
    return scaled


def _dark_rows(pictures: Array) -> Array | tuple[()]:
    if not pictures.size:
        return ()
    flat = pictures.reshape(len(pictures), -1)
    # A glance near the middle clears most pictures, and is far quicker than reading them whole.
    size, side = flat.shape[1], pictures.shape[min(pictures.ndim - 1, 2)]
    middle = (size // 2 + side // 2) % size
    glance = flat[:, max(middle - 7, 0) : middle + 7 : 2].T.copy()  # NumPy is slow on short rows
    (rows,) = (glance.max(axis=0) < _DARKEST).nonzero()
    return rows[flat[rows].max(axis=1) < _DARKEST] if len(rows) else ()
