"""Columns whose cells have been read, and how they become a network's inputs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal
from unicodedata import normalize

import numpy as np

from glassnet.data.columns import LARGEST, CategoryColumn, Column, NumberColumn
from glassnet.data.curves import rounded
from glassnet.data.hashing import Hashing
from glassnet.data.notation import PLAIN, Notation
from glassnet.data.sentences import pieces
from glassnet.data.tables.cells.spelling import key_among
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import counted

EMPTY = -1
_FAR = 20  # standard deviations
_MOST_CATEGORIES = (100, 500)  # in a long table, and in a short one, which has room for more
_CELLS_FOR_A_COLUMN = 10_000_000


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Array  # NaN where the cell is empty
    kind: Literal["number", "date"] = "number"
    notation: Notation = PLAIN
    missing: float | None = None  # a code, such as -999, whose cells have been emptied
    lacks_trend: bool = False  # of a series' dates, if the answer neither rises nor falls with them

    def __len__(self) -> int:
        return len(self.values)

    @property
    def is_empty(self) -> Array:
        return np.isnan(self.values)


@dataclass(frozen=True, eq=False)
class Labels:
    codes: Array  # for each cell, a position in `names`, or EMPTY
    names: tuple[str, ...]
    respelled: tuple[tuple[str, str], ...] = ()  # other spellings, with the name that each joined
    hashing: Hashing | None = None  # set if they could be people

    def __len__(self) -> int:
        return len(self.codes)

    @property
    def is_empty(self) -> Array:
        is_empty: Array = self.codes == EMPTY
        return is_empty

    def counts(self, rows: Array) -> Array:
        return np.bincount(self.codes[rows] + 1, minlength=len(self.names) + 1)[1:]

    def common(self, rows: Array, as_hashes: bool = False) -> Array:
        """The codes that recur enough to learn from. A rarer one could tell of one person."""
        counts, is_hidden = self.counts(rows), as_hashes or self.hashing
        least = 5 if len(rows) >= 1000 else 2 if is_hidden or len(rows) < 30 else 3
        most = np.clip(_CELLS_FOR_A_COLUMN // len(rows), *_MOST_CATEGORIES)
        commonest = np.argsort(-counts, kind="stable")[:most]
        return np.sort(commonest[counts[commonest] >= least])

    def positions_in(self, names: Iterable[object], hashing: Hashing | None = None) -> Array:
        """For each cell, which of `names` it is, or EMPTY if none."""
        texts = [str(name) for name in names]
        key = hashing.of if hashing else key_among(texts)
        places = {key(text): place for place, text in enumerate(texts) if text}
        found = [places.get(key(name), EMPTY) for name in self.names]
        for i in (i for i, place in enumerate(found) if hashing and place == EMPTY):
            found[i] = places.get(key(normalize("NFKC", self.names[i])), EMPTY)  # as in full width
        positions: Array = np.array([*found, EMPTY], np.int32)[self.codes]
        return positions


class Sentences(Labels):
    """Free text. Each different cell is one of the `names`, but none becomes a category."""

    def common(self, rows: Array, as_hashes: bool = False) -> Array:
        return np.zeros(0, int)

    def pieces_in(self, rows: Array | slice = slice(None)) -> list[Array]:
        return [self._pieces[code] for code in self.codes[rows].tolist()]

    @cached_property
    def _pieces(self) -> list[Array]:
        return [*map(pieces, (*self.names, ""))]  # the last is at EMPTY


Values = Numbers | Labels


def centre_and_scale(values: Array) -> tuple[float, float]:
    """The mean and standard deviation, or a scale of 1 for values that do not vary.

    They are rounded, since with few values exact ones could give a cell away.
    """
    if not values.size:
        return 0.0, 1.0
    deviation = float(values.std(dtype=np.float64)) if values.min() < values.max() else 0.0
    scale = deviation or 1.0
    return rounded(float(values.mean(dtype=np.float64)), scale), rounded(scale, scale)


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
            block = column.encode(values.values[rows])
        elif column.kind == "text" and isinstance(values, Sentences):
            block = column.encode(values.pieces_in(rows))
        else:
            assert isinstance(column, CategoryColumn) and isinstance(values, Labels)
            positions = values.positions_in(column.categories, column.hashing)
            block = positions[rows, None] == np.arange(column.width)
        if not start:
            inputs = np.empty((len(block), sum(c.width for c in columns)), np.float32)
        inputs[:, start : start + column.width] = block
        start += column.width
    return inputs


def usual_range(column: NumberColumn) -> tuple[float, float]:
    if column.is_unbounded:
        return column.centre - _FAR * column.scale, column.centre + _FAR * column.scale
    low, high = column.limits
    slack = (high - low) / (2 if column.kind == "date" else 50)
    return max(low - slack, -LARGEST), min(high + slack, LARGEST)


def far_notes(column: NumberColumn, values: Array, describe: Callable[[int], str]) -> list[str]:
    """On values well outside those that the model learned. `describe` names a row's cell."""
    low, high = usual_range(column)
    is_far = (values < low) | (values > high)
    if column.missing is not None:
        is_far &= values != column.missing
    effect = ", and counts as the nearest value that it knows" * (not column.is_unbounded)
    if not (count := int(np.count_nonzero(is_far))):
        return []
    more = f" So {'is' if count == 2 else 'are'} {counted(count - 1, 'more cell')}." * (count > 1)
    advice = "" if column.kind == "date" else " Check its unit, and do not rely on that answer."
    cell = describe(int(is_far.argmax()))
    return [f"{cell} is far from what the model learned on{effect}.{more}{advice}"]
