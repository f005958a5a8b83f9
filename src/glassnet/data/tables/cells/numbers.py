"""Numbers as people write them: 1,234.5, 1.234,5, $12, (12), 12%, 12 kg, 5.9k, 2:30."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from glassnet.data.tables.cells.units import CURRENCY, commonest_unit, conversion, multiples_among
from glassnet.data.tables.table import DecimalMark
from glassnet.nn import Array

_EXPONENT = r"(?:[eE][-+]?\d+)?"
# The second grouping is India's: 12,34,567.
_WITH_POINT = re.compile(
    rf"(?:\d*|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d*)?{_EXPONENT}"
)
_WITH_COMMA = re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d+)?{_EXPONENT}")
_PARTS = re.compile(
    rf"(\()?([-+])? ?({CURRENCY})? ?([-(])?([.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?{_EXPONENT})(-)? ?"
    r"((?:[^\W\d_]|[$¢£¤¥₠-₿฿%°])(?:[^\W\d_]|[/.]){0,9}[23$£€]?)?\)?"
)
_CLOCK = re.compile(
    r"(-)?(\d{1,4}):([0-5]\d(?:\.\d+)?)(?::(\d\d(?:\.\d+)?))?"
    r" ?([AaPp][Mm])? ?(?:Z|[A-Z]{3,4})?(?:[-+]\d\d?(?::?\d\d)?)?"
)
_PLAIN_SIGNS = str.maketrans("\u2212\u2013\u2019", "--'")
_AS_POINT, _AS_COMMA = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")
_LONGEST = 400
SHORT_CLOCK, LONG_CLOCK = "h:m", "h:m:s"


class Parsed(NamedTuple):
    values: Array  # NaN where the text is not a number
    unit: str = ""
    doubtful: int | None = None  # a text such as 1.234, if nothing shows how to read it
    converted: int | None = None  # one such as 5.9k, which is not the figure that it shows


class Expected(NamedTuple):
    """What a model learned of the column."""

    unit: str
    size: float


class _Written(NamedTuple):
    point: float = math.nan  # the value if the decimal mark is a point
    comma: float = math.nan
    currency: str = ""
    suffix: str = ""


def decimal_mark(rows: Iterable[list[str]]) -> DecimalMark | None:
    """The mark that these cells use, judged by those that can be read in only one way."""
    cells = {cell for row in rows for cell in row[:200] if "." in cell or "," in cell}
    votes = 0
    for cell in cells:
        point, comma, _, suffix = _written(cell)
        if re.search(r"\d[.,]\d", cell) and suffix not in (SHORT_CLOCK, LONG_CLOCK):
            votes += "." in cell and math.isnan(comma) and not math.isnan(point)
            votes -= "," in cell and math.isnan(point) and not math.isnan(comma)
    return None if not votes else "." if votes > 0 else ","


def parse_numbers(
    texts: Sequence[str], counts: Array, mark: DecimalMark | None, expected: Expected | None = None
) -> Parsed:
    """Read a column's distinct texts. One in a unit that cannot be converted is not a number.

    `mark` settles texts like 1,234 where the others do not. The unit is the expected one, or else
    the commonest. 12% is 0.12, as in a spreadsheet.
    """
    written = [_written(text) for text in texts]
    point, comma = np.array([each[:2] for each in written], np.float64).reshape(-1, 2).T
    votes = counts[np.isnan(comma)].sum() - counts[np.isnan(point)].sum()
    mark = "." if votes > 0 else "," if votes < 0 else mark
    first, second = (comma, point) if mark == "," else (point, comma)
    figures = np.where(np.isnan(first), second, first)
    differing = np.flatnonzero((point < comma) | (point > comma))
    doubtful = int(differing[0]) if mark is None and differing.size else None

    forms: dict[tuple[str, str], list[int]] = {}
    for i in np.flatnonzero(~np.isnan(figures)).tolist():
        forms.setdefault((written[i].currency, written[i].suffix), []).append(i)
    wanted = expected.unit if expected else ""
    multiples = multiples_among(forms, expected.unit if expected else None)
    values, units = figures.copy(), dict[str, list[int]]()
    for (currency, suffix), members in forms.items():
        if suffix in multiples:
            values[members] *= multiples[suffix]
            suffix = ""
        units.setdefault(currency + suffix, []).extend(members)
    if not wanted:
        wanted = commonest_unit(Counter({u: int(counts[rows].sum()) for u, rows in units.items()}))
    if wanted in (SHORT_CLOCK, LONG_CLOCK):
        wanted = _join_clocks(values, units, wanted, expected)
    fits = {unit: conversion(unit, wanted) for unit in units}
    for unit, members in units.items():
        values[members] *= fits[unit] or np.nan
    converted = next(iter(np.flatnonzero((values < figures) | (values > figures)).tolist()), None)
    values[units.get("%", [])] /= 100
    is_shown = any(unit and fits[unit] for unit in units)
    return Parsed(values, wanted if is_shown else "", doubtful, converted)


def _join_clocks(
    values: Array, units: dict[str, list[int]], wanted: str, expected: Expected | None
) -> str:
    """Beside 1:02:10, the time 59:30 is in minutes, but beside 10:15:30, 9:30 is in hours."""
    if not (expected and expected.unit) and LONG_CLOCK in units:
        wanted = LONG_CLOCK
    other, factor = (SHORT_CLOCK, 1 / 60) if wanted == LONG_CLOCK else (LONG_CLOCK, 60)
    if members := units.pop(other, []):
        usual = expected.size if expected and expected.unit else np.median(values[units[wanted]])
        ratio = (np.median(np.abs(values[members])) + 1e-9) / (abs(usual) + 1e-9)
        if abs(np.log(ratio * factor)) < abs(np.log(ratio)):
            values[members] *= factor
        units.setdefault(wanted, []).extend(members)
    return wanted


def _written(text: str) -> _Written:
    if len(text) > _LONGEST:
        return _Written()
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_PLAIN_SIGNS)
    text = text.strip()
    if match := _PARTS.fullmatch(text):
        bracket, sign, currency, inner_sign, digits, last_sign, suffix = match.groups("")
        way = -1 if bracket or inner_sign or last_sign or sign == "-" else 1
        point = float(digits.translate(_AS_POINT)) if _WITH_POINT.fullmatch(digits) else math.nan
        comma = float(digits.translate(_AS_COMMA)) if _WITH_COMMA.fullmatch(digits) else math.nan
        if not currency and suffix and re.fullmatch(CURRENCY, suffix[-1]):  # as in 50k€
            currency, suffix = suffix[-1:], suffix[:-1]
        return _Written(way * point, way * comma, currency, suffix)
    if match := _CLOCK.fullmatch(text):
        sign, hours, minutes, seconds, half = match.groups("")
        hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
        value = ((hour * 60 + float(minutes)) * 60 + float(seconds or 0)) / 3600
        value = -value if sign else value
        return _Written(value, value, "", LONG_CLOCK if seconds else SHORT_CLOCK)
    is_infinite = text.lower().lstrip("+-") in ("inf", "infinity")
    return _Written(math.inf, math.inf) if is_infinite else _Written()
