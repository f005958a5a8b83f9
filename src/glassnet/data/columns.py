"""The named values in a row, and the network's inputs that each becomes."""

import datetime
import math
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, PositiveFloat, model_validator

from glassnet.data.curves import Curve
from glassnet.data.frozen import Frozen
from glassnet.data.hashing import Hashing
from glassnet.data.notation import Notation
from glassnet.data.sentences import SentenceColumn
from glassnet.data.tables.cells.spelling import differ_by_case
from glassnet.nn import Array

LARGEST = 1e30  # leaves a network room for its sums in float32
_REACH = 1e8  # spreads, to the ends of a straight line. Float64 still follows it closely
_EPOCH = datetime.datetime(1970, 1, 1)


class NumberColumn(Notation):
    """An input for each curve, of which the first rises with the value.

    Given no curves, it gets a straight one: (value - centre) / scale, with `fill` for a gap.
    The value of a date is its days since 1970-01-01.
    """

    kind: Literal["number", "date"] = "number"
    name: str
    fill: float
    centre: float
    scale: PositiveFloat
    missing: float | None = None  # a value, such as -999, that stands for an empty cell
    curves: tuple[Curve, ...] = ()

    @model_validator(mode="after")
    def _with_a_curve(self) -> Self:
        if self.curves:
            return self
        end = 10.0 ** math.ceil(math.log10(_REACH * self.scale + abs(self.centre)))
        xs = (-end, end)
        *ys, empty = ((x - self.centre) / self.scale for x in (*xs, self.fill))
        vars(self)["curves"] = (Curve(xs=xs, ys=tuple(ys), empty=empty),)
        return self

    @property
    def is_unbounded(self) -> bool:
        return self.curves[0].ys[-1] > _REACH / 2

    @property
    def limits(self) -> tuple[float, float]:
        """About the lowest and highest value that was learned."""
        if self.is_unbounded:
            return self.centre - 3 * self.scale, self.centre + 3 * self.scale
        return self.curves[0].xs[0], self.curves[0].xs[-1]

    @property
    def width(self) -> int:
        return len(self.curves)

    @property
    def tells_hour(self) -> bool:
        return any(curve.period == 1 for curve in self.curves)

    def input_names(self) -> list[str]:
        return [f"{self.name} {curve.name}".strip() for curve in self.curves]

    def encode(self, values: Array) -> Array:
        """A row of inputs for each value. NaN is an empty cell."""
        values = values.astype(np.float64, copy=False)
        if self.missing is not None:
            values = np.where(values == self.missing, np.nan, values)
        return np.array([curve.at(values) for curve in self.curves]).T

    def levels(self) -> list[tuple[float, float]]:
        """What each input is for 0 and for 1."""
        return [(off, on) for off, on in self.encode(np.arange(2)).T.tolist()]

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        scores = rng.normal(size=count)
        if self.kind == "date":
            return self.encode(scores * self.scale + self.centre)
        return self.encode(np.interp(scores, self.curves[0].ys, self.curves[0].xs))

    def show(self, inputs: Array) -> str:
        """The cell again. An empty one comes back as what was filled in for it."""
        value = float(np.interp(inputs[0], self.curves[0].ys, self.curves[0].xs))
        if self.kind == "date":
            days = np.clip(value, (datetime.datetime.min - _EPOCH).days, 2_900_000)
            if self.tells_hour:
                return f"{_EPOCH + datetime.timedelta(minutes=round(days * 1440)):%Y-%m-%d %H:%M}"
            return (_EPOCH + datetime.timedelta(days=round(days))).date().isoformat()
        sign, spread = "", self.scale
        if self.unit == "%":
            value, spread, sign = 100 * value, 100 * spread, "%"
        # Digits finer than this are the rounding of float32, not the user's.
        return f"{round(value, 5 - int(np.floor(np.log10(spread)))) + 0:.12g}{sign}"


class CategoryColumn(Frozen):
    """One input for each category: 1 for the cell's own, and 0 for the others.

    Cells match by `spelling.key_among`, or by their hash, in which case the categories are
    pseudonyms. An empty or unknown cell gives 0 for all. The words that pseudonyms stand for are
    remembered as they are met, to show on the screen, and are never saved.
    """

    kind: Literal["category"] = "category"
    name: str
    categories: tuple[str, ...] = Field(min_length=1)
    hashing: Hashing | None = None

    @property
    def is_cased(self) -> bool:
        return self.hashing.is_cased if self.hashing else differ_by_case(self.categories)

    @property
    def hashes(self) -> list[int]:
        return [*map(self.hashing.of, self.categories)] if self.hashing else []

    @property
    def width(self) -> int:
        return len(self.categories)

    @cached_property
    def _words(self) -> dict[str, str | None]:
        return dict.fromkeys(self.categories if self.hashing else ())

    def __getstate__(self) -> dict[Any, Any]:
        return super().__getstate__() | {"__dict__": dict(self)}

    @property
    def lacks_words(self) -> bool:
        return None in self._words.values()

    def meet(self, cells: Iterable[str]) -> None:
        for cell in cells:
            pseudonym = self.hashing.pseudonym(cell) if self.hashing else cell
            if cell != pseudonym and self._words.get(pseudonym, "") is None:
                self._words[pseudonym] = cell

    @property
    def shown(self) -> list[str]:
        return [self._words.get(category) or category for category in self.categories]

    def input_names(self) -> list[str]:
        return [f"{self.name} = {word}" for word in self.shown]

    def levels(self) -> list[tuple[float, float]]:
        return [(0.0, 1.0)] * self.width

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return np.eye(self.width)[rng.integers(self.width, size=count)]

    def show(self, inputs: Array) -> str:
        return self.shown[int(inputs.argmax())] if inputs.any() else ""


PlainColumn = NumberColumn | CategoryColumn  # which every export and board can read
Column = Annotated[PlainColumn | SentenceColumn, Field(discriminator="kind")]
