"""A shortcut from a matrix of numbers to a network's inputs: all columns in one compiled pass.

It makes predicting for one row ten times as fast.
"""

from collections.abc import Sequence
from typing import Annotated, Any

import numpy as np

from glassnet.data.columns import Column, NumberColumn
from glassnet.data.tables.values import usual_range
from glassnet.engine import Loop, can_compile
from glassnet.nn import Array

_TYPES = (np.dtype(np.float64), np.dtype(np.float32))
_Doubles = Annotated[Any, np.dtype(np.float64)]
_Longs = Annotated[Any, np.dtype(np.int64)]
_BLOCK = 128  # rows, which stay in the cache while each column takes its turn


class Curves:
    """All the columns' curves, as flat tables."""

    def __init__(self, columns: Sequence[Column]) -> None:
        self.columns = columns
        self.has_only_numbers = all(isinstance(column, NumberColumn) for column in columns)
        plain = [c for c in columns if isinstance(c, NumberColumn)]
        curves = [curve for column in plain for curve in column.curves]
        self._is_usable = len(plain) == len(columns) and not any(c.period for c in curves)
        self._width = len(curves)
        rules = [(*usual_range(c), np.nan if c.missing is None else c.missing) for c in plain]
        self._tables = (
            np.array(rules, np.float64),
            np.cumsum([0, *(len(column.curves) for column in plain)], dtype=np.int64),
            np.cumsum([0, *(len(curve.xs) for curve in curves)], dtype=np.int64),
            np.array([x for curve in curves for x in curve.xs], np.float64),
            np.array([y for curve in curves for y in curve.ys], np.float64),
            np.array([curve.empty for curve in curves], np.float64),
        )

    def encode(self, x: Array) -> tuple[Array | None, bool]:
        """The inputs, where the shortcut applies, and whether all values are known to be usual."""
        is_fit = x.dtype in _TYPES and x.shape[1] == len(self.columns)
        if not (self._is_usable and is_fit and can_compile()):
            return None, False
        inputs = np.empty((len(x), self._width), np.float32)
        matrix, room = np.ascontiguousarray(x), np.empty(2 * _BLOCK)
        return inputs, not _encode(matrix, *x.shape, *self._tables, room, inputs, self._width)


@Loop
def _encode(
    x: Annotated[Any, _TYPES],
    rows: int,
    columns: int,
    rules: _Doubles,
    first_curves: _Longs,
    first_points: _Longs,
    xs: _Doubles,
    ys: _Doubles,
    empties: _Doubles,
    room: _Doubles,
    inputs: Annotated[Any, np.dtype(np.float32)],
    width: int,
) -> int:
    """Does what NumberColumn.encode does. Gives the number of values outside the usual range."""
    far = 0
    for first in range(0, rows, _BLOCK):
        count = min(_BLOCK, rows - first)
        for column in range(columns):
            low, high, missing = rules[3 * column], rules[3 * column + 1], rules[3 * column + 2]
            for i in range(count):
                room[i] = x[(first + i) * columns + column]
            for i in range(count):
                room[i] = value = np.nan if room[i] == missing else room[i]
                far += (value < low) | (value > high)
            for curve in range(first_curves[column], first_curves[column + 1]):
                start, empty = first_points[curve], empties[curve]
                for point in range(start, first_points[curve + 1] - 1):
                    left, right, level = xs[point], xs[point + 1], ys[point]
                    slope = (ys[point + 1] - level) / (right - left)
                    for i in range(count):
                        value, before = room[i], level if point == start else room[_BLOCK + i]
                        on_line = slope * ((right if value > right else value) - left) + level
                        room[_BLOCK + i] = (
                            on_line if value >= left else before if value < left else empty
                        )
                for i in range(count):
                    inputs[(first + i) * width + curve] = room[_BLOCK + i]
    return far
