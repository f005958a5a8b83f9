"""Arrays on their way to the page, as pictures or as short numbers."""

import base64
from typing import Any

import numpy as np

from glassnet.lab.messages import Json
from glassnet.nn import Array
from glassnet.nn.arrays import as_floats

_SATURATED = 0.02  # the part of a signed picture that may be too strong to tell apart
_MAX_SIDE = 128  # larger pictures are thinned, since none is shown larger


def numbers(values: Array) -> Any:
    """Nested lists, with no more digits than a page could show."""
    return np.round(np.nan_to_num(values).astype(np.float64), 6).tolist()


def pictures(values: Array) -> Json:
    """Pictures of shape (n, height, width, 1 or 3), from 0 (black) to 1 (white)."""
    return _packed(np.clip(as_floats(values), 0, 1) * 255, signed=False)


def signed_pictures(values: Array, full: float | Array | None = None) -> Json:
    """Pictures in blue and red, at full strength at ±`full`, or else at each one's `brightest`."""
    values = values.sum(axis=3, keepdims=True)
    scale = brightest(values) if full is None else full
    return _packed(128 + 127 * np.clip(values / np.maximum(scale, 1e-30), -1, 1), signed=True)


def brightest(values: Array) -> Array:
    """The size to draw at full strength in each picture. A few extremes would dim all the rest."""
    sizes = np.abs(values).reshape(len(values), -1)
    rank = sizes.shape[1] - 1 - int(_SATURATED * sizes.shape[1])
    high = np.partition(sizes, rank, axis=1)[:, rank].reshape(-1, 1, 1, 1)
    floored: Array = np.maximum(high, extremes(values) / 4)
    return floored


def extremes(values: Array) -> Array:
    """The largest size in each picture."""
    largest: Array = np.abs(values).max(axis=(1, 2, 3), keepdims=True)
    return largest


def _packed(levels: Array, signed: bool) -> Json:
    stride = -(-max(levels.shape[1:3]) // _MAX_SIDE)
    levels = np.rint(levels[:, ::stride, ::stride]).astype(np.uint8)
    count, height, width, channels = levels.shape
    data = base64.b64encode(levels.tobytes()).decode()
    shape = {"count": count, "height": height, "width": width, "channels": channels}
    return {**shape, "signed": signed, "data": data}
