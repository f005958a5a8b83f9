"""The encoder for pictures of one size."""

import functools
import math
from typing import TYPE_CHECKING, ClassVar, Literal, Self

import numpy as np
from pydantic import PositiveInt

from glassnet.data.encoder import Encoded, Encoder, check_within, finite_numbers
from glassnet.data.pictures.scale import as_bytes, checked_bytes, to_255
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Shape
from glassnet.nn.arrays import highest

if TYPE_CHECKING:
    from PIL import Image

    from glassnet.data.tables.table import Table

# MNIST's makers centred each digit's mass, to the nearest pixel, at row 14 and column 14.
_MNIST_BOX = 20  # pixels, along a digit's longer side
_FAINTEST_INK = 32
_MNIST_CENTRE = 14
_DARKEST_PAPER = 127
_SMALLEST_SIDE = 16  # of an array of another size, in which to look for a figure


class PixelsEncoder(Encoder):
    """A picture with pixels from 0 to 255. The network sees them divided by 255.

    `style` says how a picture file becomes such pixels: a "digit" is cut out and centred as
    MNIST's are, light on dark. So is a "drawing", with all its pieces. A "picture" is only resized.
    """

    kind: Literal["pixels"] = "pixels"
    height: PositiveInt
    width: PositiveInt
    channels: Literal[1, 3] = 1
    style: Literal["digit", "drawing", "picture"] = "picture"
    takes_pixels: ClassVar[bool] = True

    @property
    def shape(self) -> Shape:
        return (self.height, self.width, self.channels)

    def encode(self, raw: object) -> Array:
        """Takes a batch of pictures or a single one, each as a grid or as one flat row.

        In one with no pixel of 2 or more, 1 is white, unless they are bytes. A batch of drawings of
        another size is cut out and centred, as picture files are.
        """
        grid, shape, row = forms = _forms(self.height, self.width, self.channels)
        if type(raw) is np.ndarray and (raw.shape[1:] in forms or raw.shape in forms):
            x = as_bytes(raw.reshape(-1, *shape), _DARKEST_PAPER if self.is_drawable else 255)
            if x is not None:
                return x
        x = finite_numbers(raw)
        if x.shape[1:] not in forms and x.shape not in forms:
            if self.is_drawable and x.ndim == 3 and len(x) and min(x.shape[1:]) >= _SMALLEST_SIDE:
                check_within(x, 255, "Pixels run from 0 to 255")
                return np.stack([self._cut_out(each) for each in as_pictures(x)])
            raise GlassnetError(
                f"This model takes pictures of shape {grid}, or rows of {row[0]} pixels,"
                f" not an array of shape {x.shape}."
            )
        x = x.reshape(-1, *shape)
        if getattr(raw, "dtype", None) == np.uint8:
            checked_bytes(x)
        else:
            check_within(x, 255, "Pixels run from 0 to 255")
            x = to_255(x)
        x = _light_on_dark(x) if self.is_drawable else x
        return x if x.dtype.char == "B" else np.multiply(x, 1 / 255, dtype=np.float32)

    def _cut_out(self, picture: Array) -> Array:
        if picture.min() == picture.max():
            return np.zeros(self.shape, np.uint8)
        return self.from_picture(picture)

    def from_array(self, x: Array) -> Array:
        return self.encode(as_pictures(x))

    def from_table(self, table: "Table") -> Encoded:
        from glassnet.data.tables.roles.pixels import pixels_in

        return Encoded(self.encode(pixels_in(table, math.prod(self.shape))))

    def target_position(self, table: "Table") -> int | None:
        from glassnet.data.tables.roles.pixels import label_position

        return label_position(table, math.prod(self.shape))

    def from_picture(self, picture: "Array | Image.Image") -> Array:
        """The same in training and afterwards."""
        from glassnet.data.pictures.files import plain_picture
        from glassnet.imaging.colours import coloured, grey
        from glassnet.imaging.resizing import resize_quickly

        picture = plain_picture(picture)
        if self.style == "picture":
            small = resize_quickly(picture, self.shape[:2])
            return (coloured if self.channels == 3 else grey)(small).reshape(self.shape)
        from glassnet.ink.digit import prepare_digit
        from glassnet.ink.drawing import prepare_drawing

        figure = (prepare_digit if self.style == "digit" else prepare_drawing)(picture)
        if figure is None:
            raise GlassnetError(f"No {self.style} was found: the picture looks blank.")
        return figure.reshape(self.shape)

    def as_raw(self, inputs: Array) -> Array:
        return inputs if inputs.dtype == np.uint8 else inputs * 255

    def for_new_answers(self, other: Encoder) -> Self:
        """Beside a digit, a dot is dirt. In an i or a division sign it is meant."""
        return self.model_copy(update={"style": "drawing"}) if self.style == "digit" else self

    @property
    def reads_digits(self) -> bool:
        return self.style == "digit" and self.shape == (28, 28, 1)

    @property
    def is_drawable(self) -> bool:
        return self.style != "picture"

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        blotches = rng.integers(0, 256, (count, 4, 4, self.channels), np.uint8)
        rows, columns = (np.arange(length) * 4 // length for length in self.shape[:2])
        return blotches[:, rows][:, :, columns]


@functools.cache
def _forms(height: int, width: int, channels: int) -> tuple[Shape, Shape, Shape]:
    shape = (height, width, channels)
    return shape[:2] if channels == 1 else shape, shape, (math.prod(shape),)


def _light_on_dark(x: Array) -> Array:
    """Turn those pictures that are of dark ink on light paper."""
    corners = _levels(np.maximum(x[:, 0, 0, 0], x[:, -1, -1, -1]))
    if not len(x) or highest(corners) <= _DARKEST_PAPER:
        return x
    rows = np.flatnonzero(corners > _DARKEST_PAPER)
    edges = np.hstack([x[rows, 0], x[rows, -1], x[rows, :, 0], x[rows, :, -1]])
    edges = _levels(edges[..., 0])
    is_paper = (edges > _DARKEST_PAPER).mean(axis=1) > 0.85
    if not is_paper.any():
        return x
    paper = np.median(edges[is_paper], axis=1).reshape(-1, 1, 1, 1)
    turned, ink = x.copy(), (paper - _levels(x[rows[is_paper]])).clip(0)
    turned[rows[is_paper]] = np.floor(ink * (255 / paper) + 0.5)
    return turned


def _levels(x: Array) -> Array:
    """Without the error that dividing by 255 leaves, so that floats are turned as bytes are."""
    return x.astype(np.float64).round(3) if x.dtype.kind == "f" else x


def as_pictures(x: Array) -> Array:
    """Pictures as other tools keep them: flat, with channels first, or from 0 to 1."""
    if x.dtype.kind not in "biuf" or not x.size or not 0 <= x.min() <= x.max() <= 255:
        return x
    if x.shape[1:] == (28**2,):
        x = x.reshape(-1, 28, 28)
    if x.ndim == 4 and x.shape[1] in (1, 3) and x.shape[3] not in (1, 3):
        x = np.ascontiguousarray(x.transpose(0, 2, 3, 1))
    if x.ndim < 3:
        return x
    if x.dtype == np.uint8:
        return checked_bytes(x)
    return np.rint(to_255(x.astype("f4"))).astype(np.uint8)


def looks_like_mnist(images: Array) -> bool:
    """Whether (n, height, width) pictures were prepared as MNIST's, so that new ones must be."""
    if images.shape[1:] != (28, 28):
        return False
    sample = images[:200].astype(np.float32)
    ink = np.maximum(sample.sum(axis=(1, 2)), 1)
    rows, columns = (sample.sum(axis=axis) @ np.arange(28) / ink for axis in (2, 1))
    is_inked = sample > _FAINTEST_INK
    lines = [is_inked.max(axis=axis) for axis in (2, 1)]
    # A lopsided shape, such as an L, meets the frame before its mass reaches the centre.
    is_centred = np.logical_and(
        *(
            (abs(mass - _MNIST_CENTRE) <= 0.6)
            | np.where(mass < _MNIST_CENTRE, line[:, -1], line[:, 0])
            for mass, line in zip((rows, columns), lines, strict=True)
        )
    )
    # Preparing a picture rescales it, which would ruin classes that differ in size.
    spans = np.maximum(*(28 - line.argmax(axis=1) - line[:, ::-1].argmax(axis=1) for line in lines))
    is_fitted = abs(spans - _MNIST_BOX) <= 1
    return bool((is_centred & is_fitted).mean() > 0.9 and (sample == 0).mean() > 0.6)
