"""Numbers as people write them: 1,234.5, 1.234,5, $12, (12), 12%, 12 kg, 2:30."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import polars as pl

from glassnet.data.tables.dates import parse_clock
from glassnet.data.tables.table import DecimalMark

_EXPONENT = r"(?:[eE][-+]?\d+)?"
# The second grouping is India's: 12,34,567.
_WITH_POINT = (
    rf"^(?:\d*|[1-9]\d{{0,2}}(?:[, ']\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}})(?:\.\d*)?{_EXPONENT}$"
)
_WITH_COMMA = rf"^(?:\d*|[1-9]\d{{0,2}}(?:[. ']\d{{3}})+)(?:,\d+)?{_EXPONENT}$"
_CURRENCY = r"[A-Z]{0,3}\p{Sc}|USD|EUR|GBP|CHF|JPY|INR|CAD|AUD|Rs\.?|kr\.?"
_PARTS = (
    rf"^(?<open>\()?(?<sign>[-+])? ?(?<before>{_CURRENCY})? ?(?<inner_sign>[-(])?"
    rf"(?<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?{_EXPONENT})(?<last_sign>-)? ?"
    r"(?<after>[\p{L}\p{Sc}%°][\p{L}/.]{0,9}[23]?)?(?<close>\))?$"
)
_NO_UNIT = r"^(?:\p{Sc}|)$"  # money is still a plain number where others have no sign


class Parsed(NamedTuple):
    values: pl.Series  # null where the cell is not a number
    unit: str = ""
    doubtful: int | None = None  # a row such as 1.234, if nothing shows how to read it


def decimal_mark(rows: Iterable[list[str]]) -> DecimalMark | None:
    """The mark that these cells use, judged by those that can be read in only one way."""
    cells = {cell for row in rows for cell in row if re.search(r"\d[.,]\d", cell)}
    digits = _parts(pl.Series(sorted(cells), dtype=pl.String))["digits"]
    point, comma = _both_ways(digits)
    points = (comma.is_null() & point.is_not_null() & digits.str.contains(".", literal=True)).sum()
    commas = (point.is_null() & comma.is_not_null() & digits.str.contains(",", literal=True)).sum()
    return None if points == commas else "." if points > commas else ","


def parse_plain(cells: pl.Series, mark: DecimalMark | None) -> pl.Series | None:
    """The quick way, for a column with nothing but bare numbers and nulls."""
    if mark != "." and cells.str.contains(".", literal=True).any():
        return None
    bare = cells.str.replace(",", ".", literal=True) if mark == "," else cells
    values = bare.cast(pl.Float64, strict=False)
    return values if values.null_count() == cells.null_count() else None


def parse_numbers(cells: pl.Series, mark: DecimalMark | None, unit: str = "") -> Parsed:
    """Read what can be read. A cell with another unit than the column's is not a number.

    `mark` settles cells like 1,234 where the column itself does not. The unit is the commonest,
    unless one is given. 12% is 0.12, as in a spreadsheet.
    """
    parts = _parts(cells)
    point, comma = _both_ways(parts["digits"])
    votes = comma.null_count() - point.null_count()
    mark = "." if votes > 0 else "," if votes < 0 else mark
    first, second = (comma, point) if mark == "," else (point, comma)
    values = first.fill_null(second) * parts["sign"]
    doubtful = next(iter((point != comma).arg_true()), None) if mark is None else None

    units, clock = parts["unit"], parse_clock(cells)
    if clock.count():
        # Two units, since beside 1:02:10, the time 59:30 is not in hours.
        forms = cells.str.count_matches(":").replace_strict({1: "h:m"}, default="h:m:s")
        values, units = values.fill_null(clock), forms.zip_with(clock.is_not_null(), units)
    if not unit and (known := units.filter(values.is_not_null())).len():
        unit = known.mode().sort()[0]
    fits = (units == unit) | (units == "") if unit else units.str.contains(_NO_UNIT)
    values = values.zip_with(units != "%", values / 100).set(~fits, None)
    infinities = cells.cast(pl.Float64, strict=False)
    values = infinities.zip_with(infinities.is_infinite().fill_null(False), values)
    return Parsed(values, unit if (units == unit).any() else "", doubtful)


def _parts(cells: pl.Series) -> pl.DataFrame:
    """The digits, sign and unit of each cell."""
    plain = cells.str.normalize("NFKC").str.replace_many(
        ["\u2212", "\u2013", "\u2019"], ["-", "-", "'"]
    )
    parts = plain.str.strip_chars().str.extract_groups(_PARTS).struct.unnest()
    is_negative = pl.any_horizontal(
        pl.col("open", "inner_sign", "last_sign").is_not_null(), pl.col("sign").eq_missing("-")
    )
    return parts.select(
        "digits",
        sign=pl.when(is_negative).then(-1.0).otherwise(1.0),
        unit=pl.concat_str("before", "after", ignore_nulls=True).str.to_lowercase(),
    )


def _both_ways(digits: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Each cell's value if the decimal mark is a point, and if it is a comma."""

    def read(pattern: str, grouping: str) -> pl.Series:
        bare = digits.str.replace_all(f"[{grouping} ']", "").str.replace(",", ".", literal=True)
        is_wrong = ~digits.str.contains(pattern).fill_null(False)
        return bare.cast(pl.Float64, strict=False).set(is_wrong, None)

    return read(_WITH_POINT, ","), read(_WITH_COMMA, ".")
