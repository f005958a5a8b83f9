"""How a row of a table becomes the network's inputs. This is all that a model keeps of a table."""

from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from glassnet.data.frozen import Frozen
from glassnet.nn import Array, Shape


class NumberColumn(Frozen):
    """One input: (value - centre) / scale, where an empty cell has the value `fill`.

    The value of a date is its days since 1970-01-01.
    """

    kind: Literal["number", "date"] = "number"
    name: str
    fill: float
    centre: float
    scale: PositiveFloat
    day_first: bool | None = None  # how the training table wrote 01/02/2024, if it showed that

    @property
    def width(self) -> int:
        return 1


class CategoryColumn(Frozen):
    """One input for each category: 1 for the cell's own, and 0 for the others.

    Letter case and stray spaces do not count. An empty or unknown cell gives 0 for all.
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
        from glassnet.data.tables.encoding import encode  # Polars is slow to import

        return encode(self, raw)
