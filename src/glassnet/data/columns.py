"""The named values in a row, and the network's inputs that each becomes."""

import datetime
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, PositiveFloat

from glassnet.data.frozen import Frozen
from glassnet.nn import Array

_EPOCH = datetime.date(1970, 1, 1)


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

    def input_names(self) -> list[str]:
        return [self.name]

    def levels(self) -> tuple[float, float]:
        """What the network sees for 0 and for 1."""
        return (0 - self.centre) / self.scale, (1 - self.centre) / self.scale

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return rng.normal(size=(count, 1))

    def show(self, inputs: Array) -> str:
        """The cell again. An empty one comes back as what was filled in for it."""
        value = float(inputs[0]) * self.scale + self.centre
        if self.kind == "date":
            days = np.clip(round(value), (datetime.date.min - _EPOCH).days, 2_900_000)
            return (_EPOCH + datetime.timedelta(days=int(days))).isoformat()
        # Digits finer than this are the rounding of float32, not the user's.
        return f"{round(value, 5 - int(np.floor(np.log10(self.scale)))) + 0:.12g}"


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

    def input_names(self) -> list[str]:
        return [f"{self.name} = {category}" for category in self.categories]

    def levels(self) -> tuple[float, float]:
        return 0.0, 1.0

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return np.eye(self.width)[rng.integers(self.width, size=count)]

    def show(self, inputs: Array) -> str:
        return self.categories[int(inputs.argmax())] if inputs.any() else ""


Column = Annotated[NumberColumn | CategoryColumn, Field(discriminator="kind")]
