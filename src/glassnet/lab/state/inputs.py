"""What the user tries on a model, and encoded inputs put back into the user's terms."""

from typing import Annotated

import numpy as np
from pydantic import Base64Bytes, BaseModel, Field

from glassnet.data.columns import Column, NumberColumn
from glassnet.data.encoder import Encoded, Encoder
from glassnet.errors import GlassnetError
from glassnet.ink.drawing import prepare_drawing
from glassnet.lab.messages import Json
from glassnet.nn import Array


class Drawing(BaseModel):
    """A square of bytes from the pad: 0 is blank, and 255 is ink."""

    side: Annotated[int, Field(ge=1, le=512)]
    ink: Base64Bytes

    def pixels(self) -> Array:
        if len(self.ink) != self.side**2:
            raise GlassnetError(f"A drawing of side {self.side} has {self.side**2} pixels.")
        return np.frombuffer(self.ink, np.uint8).reshape(self.side, self.side)


_Pull = Annotated[float, Field(ge=-100, le=100)]
Readings = Annotated[list[tuple[_Pull, _Pull, _Pull]], Field(max_length=500)]  # x, y and z in g


def from_readings(encoder: Encoder, readings: Readings) -> Array:
    return encoder.from_sensor(np.array(readings).reshape(-1, 3))


def from_drawing(encoder: Encoder, drawing: Drawing) -> Array:
    """All of a pad's ink is meant. A blank pad is an input too: it shows what nothing does."""
    if not encoder.is_drawable:
        raise GlassnetError("This model does not take drawings.")
    pixels = prepare_drawing(drawing.pixels())
    return np.zeros(encoder.shape, np.uint8) if pixels is None else pixels.reshape(encoder.shape)


def from_values(encoder: Encoder, values: list[str | float]) -> Encoded:
    """One value for each of the `form`'s fields."""
    fields = form(encoder)
    if len(values) != len(fields) or not fields:
        raise GlassnetError(f"This model takes {len(fields)} values, not {len(values)}.")
    pairs = zip(fields, values, strict=True)
    return encoder.from_values([_as_number(v) if f["kind"] == "number" else v for f, v in pairs])


def form(encoder: Encoder) -> list[Json]:
    """The fields in which to type an input."""
    return [
        {
            "name": c.name,
            "kind": "sentence" if c.kind == "text" else "text" if _needs_text(c) else c.kind,
            "categories": c.shown if c.kind == "category" else [],
        }
        for c in encoder.fields
    ]


def _needs_text(column: Column) -> bool:
    """Nobody can pick a name by its hash. A number field holds no 12%, nor a date field an hour."""
    if column.kind == "category":
        return column.lacks_words
    return isinstance(column, NumberColumn) and (column.unit == "%" or column.tells_hour)


def _as_number(value: str | float) -> str | float:
    """A browser's number field always has a decimal point, so its 1.234 is not in doubt."""
    try:
        return float(value)
    except ValueError:
        return value
