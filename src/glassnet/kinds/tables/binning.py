"""Cutting a number's range into bins where the answer jumps or bends, as a tree would.

A network is slow to learn a sharp step in one input. With an input for each bin, a step is one
weight.
"""

import heapq
import itertools
from collections.abc import Mapping

import numpy as np

from glassnet.data.columns import NumberColumn
from glassnet.data.curves import Curve, rounded
from glassnet.nn import Array

_MOST_CUTS = 32  # in one column
_FEWEST_ROWS = 10  # in a bin
_LEAST_GAIN = 10  # in variances. The best cut of pure noise gains about 6
_SHARED = 5  # rows with one value, which is then nobody's own
_HEIGHT = 2


def unexplained(inputs: Array, answers: Array) -> Array:
    """What a straight line through all the inputs leaves of the answers, with a variance of 1."""
    x = np.c_[inputs, np.ones(len(inputs), np.float32)]
    gram = (x.T @ x).astype(np.float64) + 10 * np.eye(x.shape[1])
    weights = np.linalg.solve(gram, x.T @ answers.astype(np.float32))
    errors: Array = answers - x @ weights.astype(np.float32)
    # An answer that the line all but gives has no steps worth finding.
    spread = max(np.square(errors).sum(axis=1).mean(), answers.var(axis=0).sum() / 100)
    errors /= np.sqrt(spread) or 1
    return errors


def find_bins(
    columns: Mapping[int, tuple[NumberColumn, Array]], errors: Array, room: int
) -> dict[int, list[Curve]]:
    """More inputs for these columns and their values: the best cuts, as far as `room` allows."""
    cuts = [
        (gain, key, points)
        for key, (column, values) in columns.items()
        for gain, points in _cuts(np.nan_to_num(values, nan=column.fill), errors, column.scale)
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


def _cuts(values: Array, errors: Array, scale: float) -> list[tuple[float, tuple[float, ...]]]:
    """Each cut's gain, and the points between which it rises."""
    order = np.argsort(values, kind="stable")
    values, totals = values[order], np.cumsum(errors[order], axis=0, dtype=np.float64)
    totals = np.vstack([np.zeros(errors.shape[1]), totals])
    places = np.flatnonzero(np.diff(values) > 0) + 1
    if len(places) < 2:
        return []
    places = places[:: len(places) // 1024 + 1]

    def best(start: int, end: int) -> tuple[float, int, int, int]:
        inside = places[(places >= start + _FEWEST_ROWS) & (places <= end - _FEWEST_ROWS)]
        if not inside.size:
            return 0.0, start, start, end
        gains = (
            np.square(totals[inside] - totals[start]).sum(axis=1) / (inside - start)
            + np.square(totals[end] - totals[inside]).sum(axis=1) / (end - inside)
            - np.square(totals[end] - totals[start]).sum() / (end - start)
        )
        return -float(gains.max()), start, int(inside[gains.argmax()]), end

    bins, cuts = [best(0, len(values))], list[tuple[float, tuple[float, ...]]]()
    while len(cuts) < _MOST_CUTS and -bins[0][0] >= _LEAST_GAIN:
        loss, start, cut, end = heapq.heappop(bins)
        below, above = float(values[cut - 1]), float(values[cut])
        is_shared = values[cut - _SHARED] == below, values[cut + _SHARED - 1] == above
        middle = rounded((below + above) / 2, scale)
        cuts.append((-loss, (below if is_shared[0] else middle, above if is_shared[1] else middle)))
        for part in (best(start, cut), best(cut, end)):
            heapq.heappush(bins, part)
    return cuts


def _ramp(column: NumberColumn, values: Array, start: float, end: float) -> Curve:
    shares = np.interp(np.nan_to_num(values, nan=column.fill), (start, end), (0, _HEIGHT))
    ys = np.array([0, _HEIGHT]) - round(float(shares.mean()), 2)
    empty = float(np.interp(column.fill, (start, end), ys))
    name = f"from {start:.7g} to {end:.7g}"
    return Curve(name=name, xs=(start, end), ys=tuple(ys), empty=empty, is_detail=True)
