"""The encoder for photos of any size: what a pretrained base sees in them."""

import math
import os
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import model_validator

from glassnet.data.encoder import Encoded, Encoder, check_within, finite_numbers
from glassnet.data.frozen import Tensor
from glassnet.data.pictures.files import ENOUGH_TO_RESIZE, in_batches, open_picture
from glassnet.errors import GlassnetError
from glassnet.kinds.photos.base import Base
from glassnet.kinds.pictures.encoder import as_pictures
from glassnet.nn import Array, Shape
from glassnet.wording import quoted

if TYPE_CHECKING:
    from PIL import Image

_SMALLEST = 8  # pixels a side
_WIDEST = 10  # times its height. A wider array is pictures that were flattened into rows


class PhotoEncoder(Encoder):
    """The network sees the base's features, less their mean over the photos that it learned."""

    kind: Literal["photo"] = "photo"
    base: Base
    centre: Tensor
    # About as far as a thing moves when it is held a little otherwise. One burst cannot show that.
    least_reach: ClassVar[float] = 3.3

    @model_validator(mode="after")
    def _check_centre(self) -> Self:
        if self.centre.array.shape != self.shape:
            raise ValueError("the centre does not fit the base")
        return self

    @property
    def shape(self) -> Shape:
        return (self.base.size,)

    def encode(self, raw: Any) -> Array:
        """Takes a picture or several, of any sizes: each a path, a Pillow image or an array."""
        batches = in_batches(lambda each: self.base.pixels(_opened(each)), _several(raw))
        features = [self.base.features(np.stack(pixels)) for pixels in batches]
        return self.centred(np.vstack(features or [np.empty((0, *self.shape), np.float32)]))

    def centred(self, features: Array) -> Array:
        inputs: Array = features - self.centre.array
        return inputs

    def from_picture(self, picture: "Array | Image.Image") -> Array:
        return self.centred(self.base.features(self.base.pixels(picture)[None])[0])

    def from_array(self, x: Array) -> Array:
        return self.encode(list(as_pictures(x)))

    def from_text(self, text: str) -> Encoded:
        raise GlassnetError(f"{quoted(text)} is not a file. This model takes photos.")

    def input_names(self) -> list[str]:
        return [f"feature {number + 1}" for number in range(self.base.size)]

    def show(self, x: Array) -> list[str]:
        return []

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self.encode(rng.integers(0, 256, (count, _SMALLEST, _SMALLEST, 3), np.uint8))


def _several(raw: Any) -> Any:
    if isinstance(raw, list | tuple) and (not raw or not isinstance(raw[0], list | int | float)):
        return raw
    if _is_path_or_image(raw):
        return [raw]
    x = finite_numbers(raw)
    if x.ndim == 3 and len(x) in (3, 4) and x.shape[2] > 4:
        raise GlassnetError(
            f"An array of {x.shape} may be one photo with its channels first, or {len(x)} grey"
            " photos. Give x.transpose(1, 2, 0) for one, or list(x) for several."
        )
    for channels in (1, 3) if x.ndim == 2 else ():
        side = math.isqrt(x.shape[1] // channels)
        if side >= _SMALLEST and channels * side**2 == x.shape[1]:
            raise GlassnetError(
                f"An array of {x.shape} may be one grey photo, or flattened pictures of {side} by"
                f" {side}. Give [x] for one, or x.reshape(-1, {side}, {side}, {channels})."
            )
    return x[None] if x.ndim < 3 or (x.ndim == 3 and x.shape[2] <= 4) else x


def _is_path_or_image(raw: object) -> bool:
    return isinstance(raw, str | os.PathLike) or hasattr(raw, "getexif")


def _opened(raw: Any) -> Any:
    if _is_path_or_image(raw):
        return raw if hasattr(raw, "getexif") else open_picture(raw, enough=ENOUGH_TO_RESIZE)
    x = finite_numbers(raw)
    if x.ndim not in (2, 3) or min(x.shape[:2]) < _SMALLEST or x.shape[2:] > (4,) or not x.size:
        raise GlassnetError(f"A photo is an array of (height, width, 3), not of {x.shape}.")
    if x.ndim == 2 and x.shape[1] > _WIDEST * len(x):
        raise GlassnetError(f"An array of {x.shape} is no photo. Give photos without flattening.")
    if x.dtype == np.uint8:
        return x
    check_within(x, 255, "Pixels run from 0 to 255")
    return np.rint(x * (255 if x.max() <= 1 else 1)).astype(np.uint8)
