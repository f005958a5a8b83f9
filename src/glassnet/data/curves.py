"""One input of a number column, as straight lines between a few points."""

import math
from typing import Self

import numpy as np
from pydantic import Field, FiniteFloat, NonNegativeFloat, model_validator

from glassnet.data.frozen import Frozen
from glassnet.nn import Array

MOST_POINTS = 64


class Curve(Frozen):
    """The input is `ys` where the value is `xs`, straight between them, and flat beyond."""

    name: str = ""  # what follows the column's name, such as "above 40"
    xs: tuple[FiniteFloat, ...] = Field(min_length=2, max_length=MOST_POINTS)
    ys: tuple[FiniteFloat, ...]
    empty: FiniteFloat = 0.0  # the input for an empty cell
    period: NonNegativeFloat = 0.0  # if set, only the remainder counts: 7 gives a date's weekday
    is_detail: bool = False  # whether a very small network is better off without it

    @model_validator(mode="after")
    def _check_points(self) -> Self:
        if len(self.xs) != len(self.ys) or sorted(set(self.xs)) != list(self.xs):
            raise ValueError("a curve needs rising xs, and a y for each")
        return self

    def at(self, values: Array) -> Array:
        inputs = np.interp(values % self.period if self.period else values, self.xs, self.ys)
        inputs[np.isnan(values)] = self.empty
        return inputs


def rounded(value: float, span: float) -> float:
    """To about a hundredth of `span`, so that a model keeps nobody's exact cell."""
    return round(value, 2 - math.ceil(math.log10(span))) + 0.0


def limits(values: Array) -> tuple[float, float]:
    """Round figures a little beyond the lowest and highest, and not across zero."""
    low, high = float(values.min()), float(values.max())
    span = high - low or abs(high) or 1.0
    margin = max(span / 10, abs(high) * 1e-12)
    below, above = rounded(low - margin, margin * 10), rounded(high + margin, margin * 10)
    return max(below, 0.0) if low >= 0 else below, min(above, 0.0) if low < 0 >= high else above
