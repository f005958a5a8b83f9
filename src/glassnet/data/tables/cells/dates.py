"""Dates as people write them, as days since 1970-01-01."""

import datetime
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from glassnet.nn import Array

_EPOCH = datetime.date(1970, 1, 1).toordinal()
_MILLISECONDS_A_DAY = 86_400_000
_TIME = re.compile(
    r"[T ,]{1,3}(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))?"
    r" ?([AaPp][Mm])? ?(?:Z|[A-Z]{3,4})?(?:[-+]\d\d?(?::?\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_MONTH_NAMES = "january february march april may june july august september october november"
_MONTHS = {
    spelling: number
    for number, name in enumerate([*_MONTH_NAMES.split(), "december"], 1)
    for spelling in (name, name[:3], name[:4])
}
_LONGEST = 60


class ParsedDates(NamedTuple):
    days: Array  # NaN where the text is not a date
    day_first: bool | None  # None if no text is like 01/02/2024
    doubtful: int | None = None  # such a text, if nothing shows how to read it


def parse_dates(texts: Sequence[str], day_first: bool | None) -> ParsedDates:
    """`day_first` settles 01/02/2024 where the texts themselves do not."""
    readings, time_of_day = cache(_readings), cache(_time_of_day)
    rows = []
    for text in texts:
        time = _TIME.search(text) if len(text) < _LONGEST else None
        day = text[: time.start()] if time else text[:_LONGEST]
        rows.append((*readings(day), time_of_day(time.groups()) if time else 0.0))
    clear, by_day, by_month, times = np.array(rows).reshape(-1, 4).T
    doubtful = None
    if votes := int(np.isnan(by_month).sum() - np.isnan(by_day).sum()):
        day_first = votes > 0
    elif day_first is None and (differing := np.flatnonzero(abs(by_day - by_month) > 0)).size:
        if re.match(r"\d+\.\d+\.\d+", texts[differing[0]]):
            day_first = True
        else:
            doubtful = int(differing[0])
    days = by_month if day_first is False else by_day
    order = None if np.isnan(days).all() else day_first
    return ParsedDates(np.where(np.isnan(days), clear, days) + times, order, doubtful)


def days_of(moments: Array) -> Array:
    """For a frame's column that already holds dates."""
    milliseconds = moments.astype("datetime64[ms]").astype(np.int64)
    return np.where(np.isnat(moments), np.nan, milliseconds / _MILLISECONDS_A_DAY)


def _readings(text: str) -> tuple[float, float, float]:
    """The date if its order is clear, or else with the day first and with the month first."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _WEEKDAY.sub("", text.lower()))
    parts, none = re.split(r"[-/., ]+", text), math.nan
    # A month stands for its first day.
    if re.fullmatch(r"[12]\d{3}[-/]\d\d", text):
        parts.append("1")
    elif re.fullmatch(r"[a-z]{3,9}[- ][12]\d{3}", text):
        parts.insert(0, "1")
    if len(parts) != 3:
        return none, none, none
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        return _days(first, second, third), none, none
    if first in _MONTHS:
        return _days(third, first, second), none, none
    if second in _MONTHS:
        return _days(third, second, first), none, none
    return none, _days(third, second, first), _days(third, first, second)


def _days(year: str, month: str, day: str) -> float:
    if len(year) == 2:  # as in Excel, 00 to 29 are in this century and 30 to 99 in the last
        year = ("20" if year < "30" else "19") + year
    if len(year) != 4 or len(day) > 2 or (len(month) > 2 and month not in _MONTHS):
        return math.nan
    try:
        date = datetime.date(int(year), _MONTHS.get(month) or int(month), int(day))
    except ValueError:
        return math.nan
    return date.toordinal() - _EPOCH


def _time_of_day(parts: tuple[str, ...]) -> float:
    hours, minutes, seconds, half = parts
    hour = int(hours) % 12 + 12 * (half.lower() == "pm") if half else int(hours)
    return ((hour * 60 + int(minutes)) * 60 + float(seconds or 0)) * 1000 / _MILLISECONDS_A_DAY
