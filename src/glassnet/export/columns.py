"""A model's raw inputs and its numeric answer, as the exports and the boards treat them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glassnet.data.columns import Column, NumberColumn
from glassnet.data.curves import Curve
from glassnet.data.targets.decoders import NumberDecoder
from glassnet.nn import Array

_ORDINARY = (1e-30, 1e30)  # magnitudes that float32 holds with room to spare
_FARTHEST_CENTRE = 3_000  # in spreads from 0. Up to here, float32 resolves 0.0002 of a spread
_FARTHEST_POINT = 1e6  # in steps to the next point of its curve
_FLOAT_STEP = 2**-21  # the relative gap between neighbouring floats on a micro:bit V1
NEVER = 1e37  # a value that no cell has


class Input(NamedTuple):
    """One input of a number column: `base`, plus (clip(value, low, high) - start) * slope for
    each row of `lines`. If there is a `period`, the value is first cut to its remainder."""

    period: float
    empty: float
    base: float
    lines: Array  # low, high, start, slope


def number_columns(columns: Sequence[Column]) -> list[NumberColumn]:
    return [column for column in columns if isinstance(column, NumberColumn)]


def precision(quantities: Sequence[NumberColumn | NumberDecoder]) -> np.dtype[np.floating]:
    """float32, unless that would blur one of these, as it would the seconds of a timestamp."""
    is_blurred = any(
        abs(quantity.centre) > _FARTHEST_CENTRE * quantity.scale
        or not _ORDINARY[0] < quantity.scale < _ORDINARY[1]
        or (isinstance(quantity, NumberColumn) and any(map(_is_fine, quantity.curves)))
        for quantity in quantities
    )
    return np.dtype(np.float64 if is_blurred else np.float32)


def is_too_fine_for_a_board(column: NumberColumn) -> bool:
    return abs(column.centre) * _FLOAT_STEP > column.scale / 100


def missing_code(column: NumberColumn) -> float:
    return NEVER if column.missing is None else column.missing


def inputs_of(column: NumberColumn, dtype: np.dtype[np.floating]) -> list[Input]:
    return [_from_curve(curve, column.centre, dtype) for curve in column.curves]


def _from_curve(curve: Curve, centre: float, dtype: np.dtype[np.floating]) -> Input:
    """The lines start from the column's centre, since a far end would swamp what float32 holds."""
    xs, rises, middle = np.array(curve.xs, dtype), np.diff(curve.ys), dtype.type(centre)
    slopes = rises / np.diff(xs.astype(np.float64))
    lines = np.column_stack([xs[:-1], xs[1:], np.clip(middle, xs[:-1], xs[1:]), slopes])
    base = round(float(np.interp(middle, curve.xs, curve.ys)), 6) + 0
    return Input(curve.period, curve.empty, base, lines.astype(dtype)[rises != 0])


def _is_fine(curve: Curve) -> bool:
    """Whether it tells a date's hour, or has points that float32 would run together."""
    is_close = np.abs(curve.xs[1:]) > _FARTHEST_POINT * np.diff(curve.xs)
    return curve.period == 1 or bool(is_close.any())
