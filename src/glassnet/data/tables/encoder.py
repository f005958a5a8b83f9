"""How a row of a table becomes the network's inputs. This is all that a model keeps of a table."""

import logging
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Shape
from glassnet.wording import listed


class NumberColumn(Frozen):
    """One input: (value - centre) / scale, where an empty cell has the value `fill`.

    The value of a date is its days since 1970-01-01.
    """

    kind: Literal["number", "date"] = "number"
    name: str
    fill: float
    centre: float
    scale: PositiveFloat
    unit: str = ""  # what the training table wrote beside its numbers, such as "$" or "kg"
    day_first: bool | None = None  # how the training table wrote 01/02/2024, if it showed that

    @property
    def width(self) -> int:
        return 1


class CategoryColumn(Frozen):
    """One input for each category: 1 for the cell's own, and 0 for the others.

    Cells match by `spelling.key_among`. An empty or unknown cell gives 0 for all.
    """

    kind: Literal["category"] = "category"
    name: str
    categories: tuple[str, ...] = Field(min_length=1)

    @property
    def width(self) -> int:
        return len(self.categories)


Column = Annotated[NumberColumn | CategoryColumn, Field(discriminator="kind")]


class TableEncoder(Frozen):
    """The inputs of each column, side by side."""

    kind: Literal["table"] = "table"
    columns: tuple[Column, ...] = Field(min_length=1)
    target: str = ""
    # All the training table's column names in order, to place the cells of rows that have none.
    header: tuple[str, ...] = ()

    @property
    def shape(self) -> Shape:
        return (sum(column.width for column in self.columns),)

    def encode(self, raw: object) -> Array:
        """Takes a pandas or Polars frame, a dict, a list of dicts or of rows, or an array."""
        # Imported here because Polars is slow to load, and plain arrays have no need of it.
        from glassnet.data.tables.values import Numbers, encode_columns, number_columns

        is_plain = isinstance(raw, np.ndarray) and raw.dtype.kind in "biuf" and raw.ndim in (1, 2)
        if is_plain and all(column.kind != "category" for column in self.columns):
            cells: list[Numbers] = number_columns(np.atleast_2d(np.asarray(raw)))
            return encode_columns(self.columns, [cells[i] for i in self.positions(len(cells))])

        from glassnet.data.tables.frames import as_table
        from glassnet.data.tables.matching import encode_table

        inputs, notes = encode_table(self, as_table(raw))
        for note in notes:
            logging.getLogger(__name__).warning(note)
        return inputs

    def positions(self, count: int) -> list[int]:
        """Where each column is in a row of `count` cells that have no names.

        Such a row has just the model's columns, or all the training table's, with or without
        the target.
        """
        names = [column.name for column in self.columns]
        for layout in (names, [n for n in self.header if n != self.target], self.header):
            places = {name: place for place, name in enumerate(layout)}
            if len(layout) == count and all(name in places for name in names):
                return [places[name] for name in names]
        raise GlassnetError(
            f"This model takes {len(names)} values a row ({listed(names)}), not {count}."
        )
