"""Cutting a number's range into bins where the answer jumps or bends, as trees would.

A network is slow to learn a sharp step in one input. With an input for each bin, a step is one
weight.
"""

import itertools
import math
from collections.abc import Mapping

import numpy as np

from glassnet.data.columns import NumberColumn
from glassnet.data.curves import Curve, rounded
from glassnet.nn import Array

FEWEST_FOR_BINS = 50  # rows
_MOST_CUTS = 32  # in one column
_MOST_PLACES = 200  # at which a cut is tried
_FEWEST_ROWS = 5  # in a bin, or with one value, which is then nobody's own
_LEAST_PRICE = 6  # of a cut, in variances
_WORST_ERROR = 2.5  # so that an outlier or two do not earn a bin
_HEIGHT = 2


def unexplained(inputs: Array, answers: Array) -> Array:
    """What a straight line through all the inputs leaves of the answers, with a variance of 1."""
    x = np.c_[inputs, np.ones(len(inputs), np.float32)]
    gram = (x.T @ x).astype(np.float64) + 10 * np.eye(x.shape[1])
    weights = np.linalg.solve(gram, x.T @ answers.astype(np.float32))
    errors = answers - x @ weights.astype(np.float32)
    # An answer that the line all but gives has no steps worth finding.
    spread = max(np.square(errors).sum(axis=1).mean(), answers.var(axis=0).sum() / 100)
    errors = np.clip(errors / (np.sqrt(spread) or 1), -_WORST_ERROR, _WORST_ERROR)
    centred: Array = errors - errors.mean(axis=0)
    return centred


def find_bins(
    columns: Mapping[int, tuple[NumberColumn, Array]], errors: Array, room: int
) -> dict[int, list[Curve]]:
    """More inputs for these columns and their values: the best cuts, as far as `room` allows."""
    cuts = [
        (gain, key, points)
        for key, (column, values) in columns.items()
        for gain, points in _cuts(np.nan_to_num(values, nan=column.fill), errors)
    ]
    edges: dict[int, set[float]] = {}
    for _, key, points in sorted(cuts, reverse=True):
        main = columns[key][0].curves[0]
        before = edges.get(key, {main.xs[0], main.xs[-1]})
        after = before | {x for x in points if main.xs[0] < x < main.xs[-1]}
        cost = len(after) - len(before) + (key not in edges)
        if len(after) > len(before) and cost <= room:
            edges[key], room = after, room - cost
    return {
        key: [_ramp(*columns[key], *ends) for ends in itertools.pairwise(sorted(points))]
        for key, points in edges.items()
    }


def _cuts(values: Array, errors: Array) -> list[tuple[float, tuple[float, float]]]:
    """Each cut's gain, and the points between which it rises."""
    order = np.argsort(values, kind="stable")
    values, totals = values[order], np.cumsum(errors[order], axis=0, dtype=np.float64)
    places = np.flatnonzero(np.diff(values) > 0) + 1
    if len(places) < 2:
        return []
    places = np.r_[places[:: len(places) // _MOST_PLACES + 1], len(values)]
    totals, places = np.vstack([0 * totals[0], totals[places - 1]]), np.r_[0, places]
    # What a bin from one place to another gains, by giving its rows their own mean.
    squares, rows = np.square(totals).sum(axis=1), places - places[:, None]
    gains = (squares + squares[:, None] - 2 * totals @ totals.T) / np.maximum(rows, 1)
    gains[rows < _FEWEST_ROWS] = -math.inf

    cuts, ends = [], _best_bins(gains)
    for before, at, after in zip(ends, ends[1:], ends[2:], strict=False):
        start, cut, end = places[[before, at, after]]
        below, above = float(values[cut - 1]), float(values[cut])
        narrower = min(above - values[start], values[end - 1] - below)
        middle = rounded((below + above) / 2, narrower)
        low = below if values[cut - _FEWEST_ROWS] == below else middle
        high = above if values[cut + _FEWEST_ROWS - 1] == above else middle
        cuts.append((gains[before, at] + gains[at, after] - gains[before, after], (low, high)))
    return cuts


def _best_bins(gains: Array) -> list[int]:
    """The places, from the first to the last, whose bins gain most for their price.

    Unlike a tree's greedy cuts, this also finds an answer that goes up and down by turns.
    """
    price = max(_LEAST_PRICE, 2 * math.log(len(gains)))  # among more places, noise gains more
    best, starts = gains[0], []  # up to each place, with one more cut allowed in each round
    for _ in range(_MOST_CUTS):
        options = best[:, None] + gains - price
        options[0] = gains[0]
        if (options.max(axis=0) <= best).all():
            break
        best = options.max(axis=0)
        starts.append(options.argmax(axis=0))
    ends = [len(gains) - 1]
    while ends[-1]:
        ends.append(int(starts.pop()[ends[-1]]) if starts else 0)
    return ends[::-1]


def _ramp(column: NumberColumn, values: Array, start: float, end: float) -> Curve:
    shares = np.interp(np.nan_to_num(values, nan=column.fill), (start, end), (0, _HEIGHT))
    ys = np.array([0, _HEIGHT]) - round(float(shares.mean()), 2)
    empty = float(np.interp(column.fill, (start, end), ys))
    name = f"from {start:.7g} to {end:.7g}"
    return Curve(name=name, xs=(start, end), ys=tuple(ys), empty=empty, is_detail=True)
