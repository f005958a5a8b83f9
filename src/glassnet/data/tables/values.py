"""Columns whose cells have been read: fitting an encoding to them, and applying it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from glassnet.data.columns import CategoryColumn, Column, NumberColumn
from glassnet.data.tables.spelling import key_among
from glassnet.errors import GlassnetError
from glassnet.nn import Array

LARGEST = 1e30  # leaves a network room for its sums in float32
EMPTY = -1
_MOST_CATEGORIES = (100, 500)  # in a long table, and in a short one, which has room for more
_CELLS_FOR_A_COLUMN = 10_000_000


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Array  # NaN where the cell is empty
    kind: Literal["number", "date"] = "number"
    unit: str = ""
    day_first: bool | None = None

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_empty(self) -> Array:
        return np.isnan(self.values)

    def fit(self, name: str, rows: Array) -> NumberColumn:
        values = self.values[rows].astype(np.float64)
        known = values[~np.isnan(values)]
        centre, scale = centre_and_scale(known)
        return NumberColumn(
            kind=self.kind,
            name=name,
            fill=_typical(known),
            centre=centre,
            scale=scale,
            unit=self.unit,
            day_first=self.day_first,
        )


@dataclass(frozen=True, eq=False)
class Labels:
    codes: Array  # for each cell, a position in `names`, or EMPTY
    names: tuple[str, ...]
    respelled: tuple[tuple[str, str], ...] = ()  # other spellings, with the name that each joined

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def is_empty(self) -> Array:
        is_empty: Array = self.codes == EMPTY
        return is_empty

    def counts(self, rows: Array) -> Array:
        return np.bincount(self.codes[rows] + 1, minlength=len(self.names) + 1)[1:]

    def common(self, rows: Array) -> Array:
        """The codes that recur enough to learn from. A rarer one could name a person."""
        counts = self.counts(rows)
        least = 2 if len(rows) < 30 else 3 if len(rows) < 1000 else 5
        most = np.clip(_CELLS_FOR_A_COLUMN // len(rows), *_MOST_CATEGORIES)
        commonest = np.argsort(-counts, kind="stable")[:most]
        return np.sort(commonest[counts[commonest] >= least])

    def fit(self, name: str, rows: Array) -> CategoryColumn:
        # In a tiny fold nothing may recur. The empty category matches no cell.
        categories = tuple(self.names[code] for code in self.common(rows)) or ("",)
        return CategoryColumn(name=name, categories=categories)

    def positions_in(self, names: Iterable[object]) -> Array:
        """For each cell, which of `names` it is, or EMPTY if none."""
        texts = [str(name) for name in names]
        key = key_among(texts)
        places = {key(text): place for place, text in enumerate(texts)}
        found = [places.get(key(name), EMPTY) for name in self.names]
        positions: Array = np.array([*found, EMPTY], np.int32)[self.codes]
        return positions


Values = Numbers | Labels


def centre_and_scale(values: Array) -> tuple[float, float]:
    """The mean and standard deviation, or a scale of 1 for values that do not vary."""
    if not values.size:
        return 0.0, 1.0
    deviation = float(values.std(dtype=np.float64)) if values.min() < values.max() else 0.0
    return float(values.mean(dtype=np.float64)), deviation or 1.0


def _typical(values: Array) -> float:
    """The mean of the middle half. It ignores outliers as the median does, but is nobody's cell."""
    if not values.size:
        return 0.0
    quarter = len(values) // 4
    ends = (quarter, len(values) - quarter - 1)
    return float(np.partition(values, ends)[ends[0] : ends[1] + 1].mean())


def number_columns(x: Array) -> list[Numbers]:
    """The columns of a matrix, in which NaN is an empty cell."""
    for number, column in enumerate(x.T, 1):
        if x.dtype.kind == "f" and (is_huge := np.abs(column) > np.float64(LARGEST)).any():
            raise GlassnetError(
                f"Row {is_huge.argmax() + 1:,}, column {number} of the input is infinite or huge."
                " Correct it, or make it NaN to have it filled in."
            )
    return [Numbers(column) for column in x.T]


def encode_columns(
    columns: Sequence[Column], cells: Iterable[Values], rows: Array | slice = slice(None)
) -> Array:
    """The network's inputs for some rows. `cells` may be read one column at a time."""
    inputs, start = np.zeros(0, np.float32), 0
    for column, values in zip(columns, cells, strict=True):
        if isinstance(column, NumberColumn) and isinstance(values, Numbers):
            numbers = values.values[rows].astype(np.float64)
            numbers[np.isnan(numbers)] = column.fill
            block = np.clip((numbers - column.centre) / column.scale, -LARGEST, LARGEST)[:, None]
        else:
            assert isinstance(column, CategoryColumn) and isinstance(values, Labels)
            block = values.positions_in(column.categories)[rows, None] == np.arange(column.width)
        if not start:
            inputs = np.empty((len(block), sum(c.width for c in columns)), np.float32)
        inputs[:, start : start + column.width] = block
        start += column.width
    return inputs
