"""Finding when each row of a table was recorded."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from glassnet.data.tables.cells.spelling import words_of
from glassnet.data.tables.values import Numbers
from glassnet.nn import Array

_CALENDAR = (
    ("year", "yr", "jahr", "année", "año"),
    ("quarter", "qtr"),
    ("month", "mnth", "mon", "monat", "mois", "mes"),
    ("week", "wk"),
    ("day", "tag", "jour", "día", "dia"),
    ("hour", "hr", "stunde", "heure", "hora"),
    ("minute", "min"),
    ("second", "sec"),
)
_CLOCK_NAME = re.compile(
    r"((unix|epoch|elapsed|running|log|sample|utc|local) )?"
    r"(t|ts|time|time ?stamp|time ?step|date|date ?time|zeit|datum|temps|tiempo|fecha|millis)"
    r"( (in )?(s|ms|us|sec|secs|seconds|milliseconds|min|minutes|h|hours|days|utc))?"
    r"|elapsed|seconds|milliseconds|ms|tick|frame"
)
_BIRTH_WORDS = {"birth", "dob", "born", "birthday", "birthdate"}
_FEWEST_MOMENTS = 10
_FEWEST_YEARS = 20  # fewer are more likely a property of each row, as a car's year is
_IN_ORDER = 0.98


class Clock(NamedTuple):
    names: tuple[str, ...]  # of the columns that it was read from
    moments: Array  # larger is later
    is_dated: bool  # or else it could be a duration, such as a lap's time

    def is_in_order(self, rows: Array) -> bool:
        """Earliest first or latest first, though a row here and there may be out of place."""
        moments = self.moments[rows]
        steps = np.diff(moments)
        moves = steps[steps != 0]
        way = np.sign(np.median(moves)) if moves.size else 0
        # Each patient's visits may be in order too, but then the clock keeps starting again.
        is_one_sweep = -moves[moves * way < 0].sum() * way < np.ptp(moments) / 2
        return bool(way and np.mean(moves * way > 0) >= _IN_ORDER and is_one_sweep)


def calendar_unit(name: str) -> str | None:
    return next((unit[0] for unit in _CALENDAR if " ".join(words_of(name)) in unit), None)


def clocks(columns: Mapping[str, Numbers], rows: Array) -> Iterator[Clock]:
    """Whatever could be the time of each row, the likeliest first."""
    spoken = {name: " ".join(words_of(name)) for name in columns}
    found = [
        Clock((name,), numbers.values, True)
        for name, numbers in columns.items()
        if numbers.kind == "date" and not _BIRTH_WORDS.intersection(spoken[name].split())
    ]
    parts = [name for unit in _CALENDAR for name in columns if spoken[name] in unit]
    if parts:
        moments = np.zeros(len(columns[parts[0]]))
        for name in parts:
            values = columns[name].values
            moments = moments * (np.nanmax(values) - np.nanmin(values) + 1) + values
        has_year = spoken[parts[0]] in _CALENDAR[0]
        if len(parts) > 1 or len(np.unique(moments[rows])) >= _FEWEST_YEARS:
            found.append(Clock(tuple(parts), moments, has_year and len(parts) > 1))
    found += [
        Clock((name,), numbers.values, bool(np.nanmin(numbers.values) > 1e9))
        for name, numbers in columns.items()
        if numbers.kind == "number" and _CLOCK_NAME.fullmatch(spoken[name])
    ]
    for clock in found:
        is_known = ~np.isnan(clock.moments)
        if is_known[rows].mean() > 0.8 and len(np.unique(clock.moments[rows])) >= _FEWEST_MOMENTS:
            # A row with no time takes that of the row before it.
            before = np.where(is_known, np.arange(len(is_known)), is_known.argmax())
            yield clock._replace(moments=clock.moments[np.maximum.accumulate(before)])
