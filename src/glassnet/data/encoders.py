"""Encoders for plain numbers and for pixels: raw input in, a batch for the network out."""

import math
from typing import Literal

import numpy as np
from pydantic import PositiveInt

from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Shape


class NumbersEncoder(Frozen):
    """A row of named numbers. The network sees (x - centre) / scale."""

    kind: Literal["numbers"] = "numbers"
    names: tuple[str, ...]
    centre: float = 0.0
    scale: float = 1.0
    switches: bool = False  # whether the inputs are off or on, so that only 0 to 1 makes sense

    @property
    def shape(self) -> Shape:
        return (len(self.names),)

    def encode(self, raw: object) -> Array:
        """Takes (n, inputs), or a single row."""
        x = np.atleast_2d(finite_numbers(raw))
        if x.shape[1:] != self.shape:
            found = x.shape[1] if x.ndim == 2 else f"an array of shape {x.shape}"
            raise GlassnetError(f"This model takes {len(self.names)} numbers a row, not {found}.")
        if self.switches:
            _check_within(x, 1, "This model's inputs are switches, from 0 (off) to 1 (on)")
        return (x.astype(np.float32) - self.centre) / self.scale


class PixelsEncoder(Frozen):
    """A picture with pixels from 0 to 255. The network sees them divided by 255.

    `style` says how a picture file becomes such pixels: a "digit" is cut out and centred as
    MNIST's are, light on dark. So is a "drawing", with all its pieces. A "picture" is only resized.
    """

    kind: Literal["pixels"] = "pixels"
    height: PositiveInt
    width: PositiveInt
    channels: Literal[1, 3] = 1
    style: Literal["digit", "drawing", "picture"] = "picture"

    @property
    def shape(self) -> Shape:
        return (self.height, self.width, self.channels)

    def encode(self, raw: object) -> Array:
        """Takes a batch of pictures or a single one, each as a grid or as one flat row."""
        x = finite_numbers(raw)
        grid = self.shape[:2] if self.channels == 1 else self.shape
        forms = (self.shape, grid, (math.prod(self.shape),))
        if x.shape not in forms and x.shape[1:] not in forms:
            raise GlassnetError(
                f"This model takes pictures of shape {grid}, or rows of {forms[2][0]} pixels,"
                f" not an array of shape {x.shape}."
            )
        x = x.reshape(-1, *self.shape)
        if x.dtype == np.uint8:
            return x
        _check_within(x, 255, "Pixels run from 0 to 255")
        if x.size and x.max() <= 1 and (x.dtype.kind == "b" or (x != x.round()).any()):
            raise GlassnetError("These pixels run from 0 to 1. Multiply them by 255.")
        return x.astype(np.float32) * np.float32(1 / 255)


def finite_numbers(raw: object) -> Array:
    """`raw` as an array, or an error that says why it is not one of ordinary numbers."""
    try:
        x = np.asarray(raw)
        x = x if x.dtype.kind in "biufc" else x.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise GlassnetError(f"The input is not a regular array of numbers: {error}") from error
    if x.dtype.kind == "c":
        raise GlassnetError("The input has complex numbers. A network takes real ones.")
    if x.dtype.kind == "f":
        usable = np.abs(x) <= np.finfo(np.float32).max
        if not usable.all():
            place = tuple(int(i) for i in np.argwhere(~usable)[0])
            what = "NaN" if np.isnan(x[place]) else "an infinite or huge number"
            raise GlassnetError(f"The input has {what} at {list(place)}. Remove or fill it.")
    return x


def _check_within(x: Array, highest: int, rule: str) -> None:
    if x.size and not 0 <= x.min() <= x.max() <= highest:
        raise GlassnetError(f"{rule}, but this input has {x.min() if x.min() < 0 else x.max():g}.")
