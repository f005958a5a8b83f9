"""The inputs that a number or a date becomes, chosen from the rows that are learned."""

import math
from collections.abc import Iterable

import numpy as np

from glassnet.data.columns import Column, NumberColumn
from glassnet.data.curves import Curve, limits, rounded
from glassnet.data.tables.values import Numbers, centre_and_scale
from glassnet.nn import Array

FEWEST_FOR_DETAIL = 300  # rows, from which any gaps and each hour get an input
_SAMPLE = 50_000
_SKEWED = 8  # standard deviations from the mean to the furthest value
_KNEE = 5  # typical distances from the median, beyond which a skewed column is squeezed
_FAINT = 0.001
_YEAR = 365.2425
_WEEKDAYS = ("Thursday", "Friday", "Saturday", "Sunday", "Monday", "Tuesday", "Wednesday")
_EDGE = 1 / 64  # of a day. A weekday ends this long before midnight, in case of rounding


def fit_numbers(name: str, numbers: Numbers, rows: Array, gaps_tell: bool) -> NumberColumn:
    values = numbers.values[rows].astype(np.float64, copy=False)
    known = values[~np.isnan(values)]
    centre, scale = centre_and_scale(known)
    fill = rounded(_typical(known), scale)
    curves = [_main_curve(known if known.size else np.zeros(1), centre, scale, fill, numbers)]
    if numbers.kind == "date" and known.size:
        curves += _calendar(known)
    has_gaps = min(len(known), len(rows) - len(known)) >= 5
    if has_gaps and (gaps_tell or len(rows) >= FEWEST_FOR_DETAIL):
        ends = curves[0].xs[0], curves[0].xs[-1]
        curves.append(Curve(name="is empty", xs=ends, ys=(0, 0), empty=1, is_detail=True))
    return NumberColumn(
        kind=numbers.kind,
        name=name,
        fill=fill,
        centre=centre,
        scale=scale,
        missing=numbers.missing,
        curves=tuple(curves),
        **dict(numbers.notation),
    )


def has_detail(columns: Iterable[Column]) -> bool:
    return any(
        c.is_detail for each in columns if isinstance(each, NumberColumn) for c in each.curves
    )


def _typical(values: Array) -> float:
    """The mean of the middle half. It ignores outliers as the median does, but is nobody's cell."""
    if not values.size:
        return 0.0
    quarter = len(values) // 4
    ends = (quarter, len(values) - quarter - 1)
    return float(np.partition(values, ends)[ends[0] : ends[1] + 1].mean())


def _main_curve(known: Array, centre: float, scale: float, fill: float, numbers: Numbers) -> Curve:
    """The standard score, which stops growing a little beyond the values that were learned."""
    xs = np.array(limits(known))
    if numbers.kind == "date":  # a trend is not carried on into the future
        xs = np.array([math.floor(known.min() / 7) * 7, math.ceil(known.max() / 7 + 0.01) * 7.0])
    ys = (xs - centre) / scale
    sample = known[:: len(known) // _SAMPLE + 1]
    if numbers.kind == "number" and (knee := _knee(sample, fill, np.abs(ys).max())):
        # Like a logarithm far from the middle: each step of the input is a few times as far out.
        reach = np.arcsinh((xs - fill) / knee)
        steps = np.linspace(reach[0], reach[1], min(math.ceil(np.ptp(reach)) + 1, 16))[1:-1]
        inner = [rounded(x, knee) for x in fill + knee * np.sinh(steps)]
        xs = np.unique([*xs, *(x for x in inner if xs[0] < x < xs[1])])
        ys = np.arcsinh((xs - fill) / knee)
        middle, spread = centre_and_scale(np.interp(sample, xs, ys))
        ys = (ys - middle) / spread
    ys = ys * (_FAINT if numbers.lacks_trend else 1)
    return Curve(xs=tuple(xs), ys=tuple(ys), empty=float(np.interp(fill, xs, ys)))


def _knee(sample: Array, fill: float, furthest: float) -> float | None:
    """Where to start squeezing, if most values would otherwise look alike beside the largest."""
    distances = np.abs(sample - np.median(sample))
    if len(np.unique(distances)) <= 5:
        return None
    typical = float(np.median(distances[distances > 0]))
    if sample.std() > _KNEE * typical:
        return rounded(typical, typical)
    return rounded(2 * _KNEE * typical, typical) if furthest > _SKEWED else None


def _calendar(days: Array) -> list[Curve]:
    """The season, the weekday and the hour, where the dates go round them often enough."""
    curves, span, count = [], np.ptp(days), len(days)
    if span >= 360 and count >= 24:
        curves += _waves(_YEAR, "January to July", "April to October")
    if span >= 14 and count >= 50 and np.median(np.diff(np.unique(days // 1))) < 28:
        weekdays = np.unique(days // 1 % 7)
        curves += [_weekday(int(day)) for day in weekdays] if len(weekdays) > 1 else []
    if span >= 2 and count >= 24 and np.ptp(days % 1) > 1 / 24:
        curves += _waves(1, "midnight to noon", "6:00 to 18:00")
        if count >= FEWEST_FOR_DETAIL:
            curves += [_hour(int(hour)) for hour in np.unique(np.round(days % 1 * 24) % 24)]
    return curves


def _waves(period: float, *names: str) -> list[Curve]:
    turns = np.linspace(0, 1, 9)
    waves = np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)
    return [
        Curve(name=name, xs=tuple(turns * period), ys=tuple(ys.round(3) + 0), period=period)
        for name, ys in zip(names, waves, strict=True)
    ]


def _weekday(day: int) -> Curve:
    """Day 0, which was 1 January 1970, was a Thursday."""
    xs = day + np.array([-2 * _EDGE, -_EDGE, 1 - 2 * _EDGE, 1 - _EDGE])
    return _bump(f"is a {_WEEKDAYS[day]}", xs, [0, 1, 1, 0], 7, False)


def _hour(hour: int) -> Curve:
    return _bump(f"near {hour}:00", (hour + np.arange(-1, 2)) / 24, [0, 1, 0], 1, True)


def _bump(name: str, xs: Array, ys: list[int], period: float, is_detail: bool) -> Curve:
    if xs[0] < 0:  # its start belongs at the end of the period
        xs, ys = np.r_[xs, xs + period], ys * 2
    return Curve(name=name, xs=tuple(xs), ys=tuple(ys), period=period, is_detail=is_detail)
