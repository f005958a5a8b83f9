"""What the user tries on a model, and encoded inputs put back into the user's terms."""

import datetime
from collections.abc import Iterator
from typing import Annotated

import numpy as np
from PIL import Image
from pydantic import Base64Bytes, Field

from glassnet.data.codecs import Encoder
from glassnet.data.folders import pixels_of
from glassnet.data.tables.encoder import CategoryColumn, NumberColumn, TableEncoder
from glassnet.errors import GlassnetError
from glassnet.lab.wire import Json, Message
from glassnet.nn import Array

_EPOCH = datetime.date(1970, 1, 1)


class Drawing(Message):
    """A square of bytes from the pad: 0 is blank, and 255 is ink."""

    side: Annotated[int, Field(ge=1, le=512)]
    ink: Base64Bytes

    def picture(self) -> Image.Image:
        if len(self.ink) != self.side**2:
            raise GlassnetError(f"A drawing of side {self.side} has {self.side**2} pixels.")
        return Image.frombytes("L", (self.side, self.side), self.ink)


def from_picture(encoder: Encoder, picture: Image.Image) -> Array:
    if encoder.kind != "pixels":
        raise GlassnetError("This model does not take pictures.")
    return pixels_of(encoder, picture)


def from_drawing(encoder: Encoder, drawing: Drawing) -> Array:
    """All of a pad's ink is meant. A blank pad is an input too: it shows what nothing does."""
    from glassnet.data.ink.drawing import prepare_drawing  # it loads SciPy

    if not is_drawable(encoder):
        raise GlassnetError("This model does not take drawings.")
    pixels = prepare_drawing(drawing.picture())
    return np.zeros(encoder.shape, np.uint8) if pixels is None else pixels.reshape(encoder.shape)


def is_drawable(encoder: Encoder) -> bool:
    return encoder.kind == "pixels" and encoder.style != "picture"


def from_values(encoder: Encoder, values: list[str | float]) -> Array:
    """One value for each of the `form`'s fields."""
    fields = form(encoder)
    if len(values) != len(fields) or not fields:
        raise GlassnetError(f"This model takes {len(fields)} values, not {len(values)}.")
    named = {
        field["name"]: _as_number(value) if field["kind"] == "number" else value
        for field, value in zip(fields, values, strict=True)
    }
    x: Array = encoder.encode(named if encoder.kind == "table" else values)[0]
    return x


def form(encoder: Encoder) -> list[Json]:
    """The fields in which to type an input. A model of pictures has none."""
    if encoder.kind == "numbers":
        return [{"name": name, "kind": "number", "categories": []} for name in encoder.names]
    columns = encoder.columns if encoder.kind == "table" else ()
    return [
        {"name": c.name, "kind": c.kind, "categories": c.categories if c.kind == "category" else []}
        for c in columns
    ]


def values_of(encoder: Encoder, x: Array) -> list[str]:
    """The reverse of `from_values`. An empty number comes back as what was filled in for it."""
    if encoder.kind == "numbers":
        return [f"{value:.6g}" for value in x * encoder.scale + encoder.centre]
    if encoder.kind == "table":
        return [_cell(column, inputs) for column, inputs in _by_column(encoder, x)]
    return []


def totals_by_field(encoder: Encoder, amounts: Array) -> Array:
    """From an amount for each input to one for each field, as a category has several inputs."""
    if encoder.kind != "table":
        return amounts
    return np.array([inputs.sum() for _, inputs in _by_column(encoder, amounts)])


def _as_number(value: str | float) -> str | float:
    """A browser's number field always has a decimal point, so its 1.234 is not in doubt."""
    try:
        return float(value)
    except ValueError:
        return value


def _by_column(
    encoder: TableEncoder, x: Array
) -> Iterator[tuple[NumberColumn | CategoryColumn, Array]]:
    ends = np.cumsum([column.width for column in encoder.columns])
    return zip(encoder.columns, np.split(x, ends[:-1]), strict=True)


def _cell(column: NumberColumn | CategoryColumn, inputs: Array) -> str:
    if isinstance(column, CategoryColumn):
        return column.categories[int(inputs.argmax())] if inputs.any() else ""
    value = float(inputs[0]) * column.scale + column.centre
    if column.kind == "date":
        days = np.clip(round(value), (datetime.date.min - _EPOCH).days, 2_900_000)
        return (_EPOCH + datetime.timedelta(days=int(days))).isoformat()
    # Digits finer than this are the rounding of float32, not the user's.
    return f"{round(value, 5 - int(np.floor(np.log10(column.scale)))) + 0:.12g}"
