"""Numbers as people write them: 1,234.5, 1.234,5, $12, (12), 12%, 12 kg, 5.9k, 2:30.

Given a column's notation, a cell has one value. The other cells can only put that in doubt.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from glassnet.data.notation import DecimalMark, Notation
from glassnet.data.tables.cells.units import CURRENCY, MULTIPLES, are_multiples, conversion
from glassnet.data.tables.table import CellError, Table
from glassnet.nn import Array
from glassnet.notes import Option

_EXPONENT = r"(?:[eE][-+]?\d+)?"
# The second grouping is India's: 12,34,567.
_WITH_POINT = re.compile(
    rf"(?:\d*|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d*)?{_EXPONENT}"
)
_WITH_COMMA = re.compile(rf"(?:\d*|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d+)?{_EXPONENT}")
_PARTS = re.compile(
    rf"(\()?([-+])? ?({CURRENCY})? ?([-(])?([.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?{_EXPONENT})"
    r"(-(?![^\W\d_]))? ?"  # 12- is negative, but 12-Feb is a day
    r"((?:[^\W\d_]|[$¢£¤¥₠-₿฿%°])(?:[^\W\d_]|[/.]){0,9}[23$£€]?)?\)?"
)
_CLOCK = re.compile(
    r"(-)?(\d{1,4}):([0-5]\d(?:\.\d+)?)(?::(\d\d(?:\.\d+)?))?"
    r" ?([AaPp][Mm])? ?(?:Z|[A-Z]{3,4})?(?:[-+]\d\d?(?::?\d\d)?)?"
)
_MONEY = re.compile(f"({CURRENCY})?")
# Accountants write a dash for nothing, as in "$ -" and "12,- €".
_DASH = re.compile(rf"({CURRENCY}) *-|- *({CURRENCY})|(.*\d)[.,]--?( ?\D*)")
_PLAIN_SIGNS = str.maketrans("\u2212\u2013\u2019", "--'")
_RAISED = re.compile(r"(?<=\d)[¹²³⁰-₉]")  # 10³ must not become 103
_AS_POINT, _AS_COMMA = str.maketrans("", "", ", '"), str.maketrans(",", ".", ". '")
_LONGEST = 400
_NO_NUMBER = (math.nan, math.nan, "", "")
SHORT_CLOCK, LONG_CLOCK = "h:m", "h:m:s"

Limits = tuple[float, float]  # of the values that a model learned
ANYWHERE = (-math.inf, math.inf)


class WrittenNumbers:
    """Distinct texts, each as a figure with either decimal mark, a currency and a suffix."""

    def __init__(self, texts: Sequence[str]) -> None:
        parts = [*map(_parts, texts)]
        self.point, self.comma = np.array([p[:2] for p in parts], np.float64).reshape(-1, 2).T
        self.is_number = ~(np.isnan(self.point) & np.isnan(self.comma))
        self._has_multiples = True  # unless `settle` finds that k and m are units here
        self.forms: dict[tuple[str, str], list[int]] = {}
        for i in np.flatnonzero(self.is_number).tolist():
            self.forms.setdefault(parts[i][2:], []).append(i)

    @property
    def mark(self) -> DecimalMark | None:
        """That of nearly all the texts which can be read in only one way."""
        points, commas = (np.isnan(x[self.is_number]).sum() for x in (self.comma, self.point))
        return "." if points > 2 * commas else "," if commas > 2 * points else None

    def figures(self, mark: DecimalMark | None) -> Array:
        first, second = (self.comma, self.point) if mark == "," else (self.point, self.comma)
        return np.where(np.isnan(first), second, first)

    def settle(self, counts: Array, table: Table) -> Notation:
        """The notation of a column to learn from, in which each text occurs so many times."""
        mark = table.given_decimal or self.mark or table.decimal or table.usual_decimal
        if mark is None:
            _ask_for_mark((self.point < self.comma) | (self.point > self.comma))
        figures = np.abs(self.figures(mark))
        forms = {form: figures[members] for form, members in self.forms.items()}
        self._has_multiples = are_multiples(forms)
        multiples, units = MULTIPLES if self._has_multiples else {}, Counter[str]()
        for (currency, suffix), members in self.forms.items():
            units[currency + suffix * (suffix not in multiples)] += int(counts[members].sum())
        caseless = Counter[str]()
        for unit, count in units.items():
            caseless[unit.lower()] += count
        unit = min(units, key=lambda u: (-caseless[u.lower()], -units[u], u), default="")
        unit = "%" if not unit and "%" in units else unit
        short, long = forms.get(("", SHORT_CLOCK)), forms.get(("", LONG_CLOCK))
        mark = None if (self.point == self.comma)[self.is_number].all() else mark
        if unit not in (SHORT_CLOCK, LONG_CLOCK) or short is None or long is None:
            return Notation(unit=unit, decimal=mark)
        # Beside 1:02:10, the time 59:30 is in minutes, but beside 10:15:30, 9:30 is in hours.
        in_hours, in_minutes = short.max() <= 2 * long.max(), long.min() < 2 or short.max() > 24
        if in_hours == in_minutes:
            raise CellError(self.forms["", SHORT_CLOCK][0], _WHICH_CLOCK)
        return Notation(unit=LONG_CLOCK, decimal=mark, minutes_first=bool(in_minutes))

    def read(self, notation: Notation, table: Table, limits: Limits = ANYWHERE) -> Array:
        """NaN where a text is no number in the column's unit. 12% is 0.12, as in a spreadsheet."""
        shown = self.mark or table.decimal
        mark = table.given_decimal or notation.decimal or shown or table.usual_decimal
        factors = self._factors(notation, table, limits, self.figures(mark))
        values, others = (self.figures(m) * factors for m in (mark, "." if mark == "," else ","))
        if table.given_decimal or limits == ANYWHERE:
            return values
        # A file from another country shows its own mark, and fits the model better with it.
        gain = distance(values, limits) - distance(others, limits)
        is_other = gain > 0
        is_odd = is_other != (shown not in (None, mark)) if mark else gain == 0
        _ask_for_mark(is_odd & (abs(values - others) > 0))
        return np.where(is_other, others, values)

    def _factors(self, notation: Notation, table: Table, limits: Limits, figures: Array) -> Array:
        """What to multiply each figure by."""
        wanted, factors = notation.unit, np.full(len(figures), np.nan)
        for (currency, suffix), members in self.forms.items():
            values, unit = figures[members], currency + suffix
            if {unit, wanted} == {SHORT_CLOCK, LONG_CLOCK}:
                factor = _clock_factors(values, members, notation, limits)
            elif (unit, wanted) == ("", "%"):
                factor = _percent_factors(values, members, table, limits)
            elif unit == "%" and wanted in ("", "%"):
                factor = np.array(0.01 if wanted or max(map(abs, limits)) <= 2 else 1)
            elif self._has_multiples and suffix in MULTIPLES and _MONEY.fullmatch(wanted):
                factor = np.array(MULTIPLES[suffix] * conversion(currency, wanted))
                if not currency and suffix in "mbB":  # which may be metres or bytes
                    factor = np.where(abs(values) * factor > 10 * abs(limits[1]), np.nan, factor)
            else:
                factor = np.array(conversion(unit, wanted))
            factors[members] = factor
        return factors


_WHICH_CLOCK = "could start with hours or with minutes. Write it with both, as in 0:09:10."


def decimal_mark(rows: Iterable[list[str]]) -> DecimalMark | None:
    cells = {cell for row in rows for cell in row[:200] if re.search(r"\d[.,]\d", cell[:_LONGEST])}
    return WrittenNumbers([*cells]).mark


def distance(values: Array, limits: Limits) -> Array:
    beyond: Array = np.abs(values - values.clip(*limits))
    return beyond


def _ask_for_mark(is_doubtful: Array) -> None:
    if is_doubtful.any():
        raise CellError(
            int(is_doubtful.argmax()),
            "could have a decimal mark or a thousands separator. Say which mark the file uses,",
            *(" with ", Option("decimal", "point"), " or ", Option("decimal", "comma"), "."),
        )


def _clock_factors(hours: Array, members: list[int], notation: Notation, limits: Limits) -> Array:
    """For times with two parts in a column of three, or the other way round."""
    if notation.minutes_first is not None:
        return np.array(1 / 60 if notation.minutes_first else 1)
    factor = 60 if notation.unit == SHORT_CLOCK else 1 / 60
    as_written, scaled = distance(hours, limits), distance(hours * factor, limits)
    are_durations = limits[1] < 12  # among times of day, 9:30 is always in hours
    if factor < 1 and are_durations and (is_tied := (as_written == scaled) & (hours != 0)).any():
        raise CellError(members[is_tied.argmax()], _WHICH_CLOCK)
    return np.where(scaled < as_written, factor, 1)


def _percent_factors(bare: Array, members: list[int], table: Table, limits: Limits) -> Array:
    """A bare 3 is 3%. Only a workbook or a program holds per cents as fractions."""
    limits = (0, 1) if limits == ANYWHERE else limits
    is_fraction = distance(bare, limits) <= distance(bare / 100, limits)
    if table.given_decimal and not table.separator:
        return np.where(is_fraction, 1, 0.01)
    if is_fraction.all() and (size := bare.max()):
        problem = f"could be {size:g}% or {100 * size:g}%. Write it with its % sign."
        raise CellError(members[bare.argmax()], problem)
    return np.array(0.01)


def _parts(text: str) -> tuple[float, float, str, str]:
    if len(text) > _LONGEST:
        return _NO_NUMBER
    if not text.isascii():
        text = unicodedata.normalize("NFKC", _RAISED.sub("^", text)).translate(_PLAIN_SIGNS)
    text = text.strip()
    if "-" in text and (match := _DASH.fullmatch(text)):
        text = match.expand(r"\3\4" if match[3] else r"\1\g<2>0")
    if match := _PARTS.fullmatch(text):
        bracket, sign, currency, inner_sign, digits, last_sign, suffix = match.groups("")
        way = -1 if bracket or inner_sign or last_sign or sign == "-" else 1
        point = float(digits.translate(_AS_POINT)) if _WITH_POINT.fullmatch(digits) else math.nan
        comma = float(digits.translate(_AS_COMMA)) if _WITH_COMMA.fullmatch(digits) else math.nan
        if not currency and suffix and re.fullmatch(CURRENCY, suffix[-1]):  # as in 50k€
            currency, suffix = suffix[-1:], suffix[:-1]
        return way * point, way * comma, currency, suffix
    if match := _CLOCK.fullmatch(text):
        sign, hours, minutes, seconds, half = match.groups("")
        hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
        value = ((hour * 60 + float(minutes)) * 60 + float(seconds or 0)) / 3600
        value = -value if sign else value
        return value, value, "", LONG_CLOCK if seconds or half else SHORT_CLOCK
    is_infinite = text.lower().lstrip("+-") in ("inf", "infinity")
    return (math.inf, math.inf, "", "") if is_infinite else _NO_NUMBER
