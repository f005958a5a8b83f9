"""Noticing a number that stands for no reading, such as -999."""

import re
from dataclasses import replace

import numpy as np

from glassnet.data.tables.values import Numbers

_NINES = re.compile(r"-?99+(\.9+)?|-9")
_ROUND = re.compile(r"-\d00+|-32768")


def missing_code(numbers: Numbers) -> float | None:
    """It looks like a code, and lies where no true value of its column does."""
    values = numbers.values
    if numbers.kind == "date" or numbers.is_empty.all():
        return None
    for end in (float(np.nanmin(values)), float(np.nanmax(values))):
        if is_plainly_a_code(end) or (
            _ROUND.fullmatch(f"{end:.12g}") and (values == end).sum() > 1
        ):
            others = np.unique(values[(values != end) & ~numbers.is_empty])
            if len(others) >= 5:
                is_far = np.abs(others - end).min() > np.ptp(others) * (1 if end < 0 else 3)
                if is_far or (end < -9 and others[0] >= 0):  # -9 can be a frost
                    return end
    return None


def is_plainly_a_code(value: float) -> bool:
    return _NINES.fullmatch(f"{value:.12g}") is not None


def without(numbers: Numbers, code: float) -> Numbers:
    values = np.where(numbers.values == code, np.nan, numbers.values)
    return replace(numbers, values=values, missing=code)
