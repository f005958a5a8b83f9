"""A model's raw inputs and its numeric answer, as both export formats treat them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glassnet.data.columns import Column, NumberColumn
from glassnet.data.decoders import NumberDecoder
from glassnet.nn import Array

_ORDINARY = (1e-30, 1e30)  # magnitudes that float32 holds with room to spare
_FARTHEST_CENTRE = 3_000  # in spreads from 0. Up to here, float32 resolves 0.0002 of a spread


class Scaling(NamedTuple):
    """An input is (value - centre) / scale + shift, or `empty` if the value is NaN."""

    centre: Array
    scale: Array
    shift: Array  # gives back what the centre lost in being rounded
    empty: Array


def number_columns(columns: Sequence[Column]) -> list[NumberColumn]:
    return [column for column in columns if isinstance(column, NumberColumn)]


def precision(quantities: Sequence[NumberColumn | NumberDecoder]) -> np.dtype[np.floating]:
    """float32, unless that would blur one of these, as it would the seconds of a timestamp."""
    is_blurred = any(
        abs(quantity.centre) > _FARTHEST_CENTRE * quantity.scale
        or not _ORDINARY[0] < quantity.scale < _ORDINARY[1]
        for quantity in quantities
    )
    return np.dtype(np.float64 if is_blurred else np.float32)


def scaling(columns: Sequence[NumberColumn], dtype: np.dtype[np.floating]) -> Scaling:
    fill, centre, scale = np.array([(c.fill, c.centre, c.scale) for c in columns]).T
    rounded = centre.astype(dtype)
    shift, empty = (rounded - centre) / scale, (fill - centre) / scale
    return Scaling(rounded, scale.astype(dtype), shift.astype(dtype), empty.astype(dtype))
