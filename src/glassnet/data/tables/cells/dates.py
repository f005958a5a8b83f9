"""Dates as people write them, as days since 1970-01-01."""

import datetime
import math
import re
from collections.abc import Sequence
from functools import cache
from typing import get_args

import numpy as np

from glassnet.data.notation import DateOrder, Notation
from glassnet.data.tables.table import CellError
from glassnet.nn import Array
from glassnet.notes import Option

_EPOCH = datetime.date(1970, 1, 1).toordinal()
_MILLISECONDS_A_DAY = 86_400_000
_TIME = re.compile(
    r"[T ,]{1,3}([01]?\d|2[0-4])[:.]([0-5]\d)(?:[:.]((?:[0-5]\d|60)(?:\.\d+)?))?"
    r"\s?(?:([AaPp])\.?\s?[Mm]\.?)? ?(?:Z|[A-Z]{3,4})?(?:[-+]\d\d?(?::?\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[., ]+")
_MONTH_NAMES = "january february march april may june july august september october november"
_MONTHS = {
    spelling: number
    for number, name in enumerate([*_MONTH_NAMES.split(), "december"], 1)
    for spelling in (name, name[:3], name[:4])
}
_DOTTED = re.compile(r"\d+\. ?\d+\. ?\d+")  # where dates are written so, the day comes first
_LONGEST = 60
_ORDERS = get_args(DateOrder)


class WrittenDates:
    """Distinct texts, each as a day in every order that it could have."""

    def __init__(self, texts: Sequence[str]) -> None:
        readings, time_of_day, rows = cache(_readings), cache(_time_of_day), []
        for text in texts:
            time = _TIME.search(text) if len(text) < _LONGEST else None
            day = text[: time.start()] if time else text[:_LONGEST]
            rows.append((*readings(day), time_of_day(time.groups()) if time else 0.0))
        self._clear, *days, self._times = np.array(rows).reshape(-1, 5).T
        self._days, self._texts = dict(zip(_ORDERS, days, strict=True)), texts
        self.is_date = np.asarray(~np.isnan([self._clear, *days]).all(axis=0))

    def read(self, stored: Notation | None, given: DateOrder | None) -> tuple[Array, Notation]:
        """A text like 01/02/24 has the `given` order, or else the one that a model `stored`."""
        fitting, learned = self._fitting_orders(), stored.dates if stored else None
        if stored and not (learned or given):  # the other rows must not settle it
            is_dotted = np.array([bool(_DOTTED.match(text)) for text in self._texts], bool)
            self._ask_if_unlike("day-first", "month-first", ~is_dotted)
            learned = "day-first"
        order = given or learned or fitting[0]
        days = self._days[order]
        suits_the_model = learned and np.isnan(days).sum() <= np.isnan(self._days[fitting[0]]).sum()
        if not (given or suits_the_model):
            for rival in fitting:
                self._ask_if_unlike(order, rival, self.is_date)
        is_shown = len(fitting) == 1 or (given and not np.isnan(days).all())
        if order != "year-first":  # 25/12/2024 and 12/25/2024 are clear in any column
            days = np.fmax(self._days["day-first"], self._days["month-first"])
            days = np.where(np.isnan(self._days[order]), days, self._days[order])
        days = np.where(np.isnan(days), self._clear, days) + self._times
        if order == "year-first":
            return days, Notation(year_first=True)
        return days, Notation(day_first=order == "day-first" if is_shown else None)

    def _ask_if_unlike(self, order: DateOrder, rival: DateOrder, among: Array) -> None:
        if (is_unlike := among & (abs(self._days[rival] - self._days[order]) > 0)).any():
            first, second = (Option("dates", each) for each in (order, rival))
            problem = "could be either of two dates. Say how the file writes them, with "
            raise CellError(int(is_unlike.argmax()), problem, first, " or ", second, ".")

    def _fitting_orders(self) -> list[DateOrder]:
        """Those in which the most texts are dates."""
        known = {order: days[~np.isnan(days)] for order, days in self._days.items()}
        by_year = known.pop("year-first")
        most = max(map(len, known.values()))
        if len(by_year) > 2 * most:
            return ["year-first"]
        orders = [order for order in known if len(known[order]) == most]
        if len(orders) > 1 and any(map(_DOTTED.match, self._texts)):
            orders = ["day-first"]
        # 17/01/24 could nearly always be in 2017, but that would scatter most tables over decades.
        is_close = len(by_year) >= most > 1 and np.ptp(by_year) < np.ptp(known[orders[0]]) / 2
        return [*orders, "year-first"] if is_close else orders


def days_of(moments: Array) -> Array:
    """For a frame's column that already holds dates."""
    milliseconds = moments.astype("datetime64[ms]").astype(np.int64)
    return np.where(np.isnat(moments), np.nan, milliseconds / _MILLISECONDS_A_DAY)


def _readings(text: str) -> tuple[float, float, float, float]:
    """The date if its order is clear, or else with the day, the month and the year first."""
    text = re.sub(r"(?<=\d)(st|nd|rd|th)\b", "", _WEEKDAY.sub("", text.lower()))
    parts, none = re.split(r"[-/., 年月]+", text.rstrip(". 日")), math.nan
    # A month stands for its first day.
    if re.fullmatch(r"[12]\d{3}[-/]\d\d", text):
        parts.append("1")
    elif re.fullmatch(r"[a-z]{3,9}[- ][12]\d{3}", text):
        parts.insert(0, "1")
    if len(parts) != 3:
        return none, none, none, none
    first, second, third = parts
    if len(first) == 4 and first.isdecimal():
        return _days(first, second, third), none, none, none
    if first in _MONTHS:
        return _days(third, first, second), none, none, none
    if second in _MONTHS:
        return _days(third, second, first), none, none, none
    return none, _days(third, second, first), _days(third, first, second), _days(*parts)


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
    hour = int(hours) % 12 + 12 * (half in "Pp") if half else int(hours)
    return ((hour * 60 + int(minutes)) * 60 + float(seconds or 0)) * 1000 / _MILLISECONDS_A_DAY
