"""Dates as people write them, as days since 1970-01-01."""

from typing import NamedTuple

import polars as pl

_MILLISECONDS_A_DAY = 86_400_000
_TIME = (
    r"[T ,]+(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d(?:\.\d+)?))?"
    r" ?(?<half>[AaPp][Mm])? ?(?:Z|[A-Z]{3,4})?(?:[-+]\d\d?(?::?\d\d)?)?$"
)
_UNITS = ("hour", "minute", "second")
_CLEAR = ("%Y-%m-%d", "%d-%b-%Y", "%d-%B-%Y", "%b-%d-%Y", "%B-%d-%Y")
_SHORT_YEAR = r"^(\d\d?-\w+-|[A-Za-z]+-\d\d?-)(\d\d)$"


class ParsedDates(NamedTuple):
    days: pl.Series  # null where the cell is not a date
    day_first: bool | None  # None if no cell is like 01/02/2024
    doubtful: int | None = None  # such a row, if nothing shows how to read it


def parse_dates(cells: pl.Series, day_first: bool | None) -> ParsedDates:
    """`day_first` settles 01/02/2024 where the column itself does not."""
    text = cells.str.replace(_TIME, "")
    has_dots = text.str.contains(r"^\d+\.\d+\.\d+$").any()
    # A month stands for its first day.
    text = text.str.replace(r"^([12]\d{3}[-/]\d\d)$", "${1}-01")
    text = text.str.replace(r"^([A-Za-z]{3,9}[- ][12]\d{3})$", "1-${1}")
    text = _with_century(text.str.replace_all(r"[-/., ]+", "-"))
    text = text.set(~text.str.contains(r"^\d{4}-|-\d{4}$").fill_null(False), None)
    starts_with_year = text.str.contains(r"^\d{4}-").fill_null(False)

    def read(form: str) -> pl.Series:
        days = text.str.to_date(form, strict=False).cast(pl.Float64)
        return days.set(starts_with_year != form.startswith("%Y"), None)

    by_day, by_month, doubtful = read("%d-%m-%Y"), read("%m-%d-%Y"), None
    if votes := by_month.null_count() - by_day.null_count():
        day_first = votes > 0
    elif day_first is None and has_dots:
        day_first = True
    elif day_first is None:
        doubtful = next(iter((by_day != by_month).arg_true()), None)
    days = by_month if day_first is False else by_day
    order = day_first if days.count() else None
    for form in _CLEAR:
        days = days.fill_null(read(form))
    return ParsedDates(days + _time_of_day(cells), order, doubtful)


def parse_clock(cells: pl.Series) -> pl.Series:
    """Times of day and durations, in units of their first part: 2:30 is 2.5. Others are null."""
    is_clock = cells.str.contains(r"^\d\d?:[0-5]\d").fill_null(False)
    if not is_clock.any():
        return pl.repeat(None, len(cells), dtype=pl.Float64, eager=True)
    text = " " + cells
    return (_time_of_day(text) * 24).set(~(is_clock & text.str.contains("^" + _TIME)), None)


def days_of(cells: pl.Series) -> pl.Series:
    """For a frame's column that already holds dates or times."""
    return cells.cast(pl.Datetime("ms")).cast(pl.Float64) / _MILLISECONDS_A_DAY


def _with_century(text: pl.Series) -> pl.Series:
    """As in Excel, the years 00 to 29 are in this century and 30 to 99 in the last."""
    is_recent = text.str.contains(r"-[012]\d$").fill_null(False)
    recent, older = (text.str.replace(_SHORT_YEAR, f"${{1}}{c}${{2}}") for c in (20, 19))
    return recent.zip_with(is_recent, older)


def _time_of_day(cells: pl.Series) -> pl.Series:
    hour, minute, second = (pl.col(part).cast(pl.Float64, strict=False) for part in _UNITS)
    half = pl.col("half").str.to_lowercase()
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + 12 * (half == "pm"))
    seconds = (hour * 60 + minute) * 60 + second.fill_null(0)
    parts = cells.str.extract_groups(_TIME).struct.unnest()
    return parts.select(seconds.fill_null(0) * 1000 / _MILLISECONDS_A_DAY).to_series()
