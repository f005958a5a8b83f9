"""Which row each phrase is in. Rows with nothing written in them keep their places."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from glassnet.handwriting.layout.grid import Grid
from glassnet.handwriting.layout.phrases import Phrase
from glassnet.nn import Array

# Lengths are in heights of the writing.
_STRAY = 0.65  # neighbours in one row are no further above or below each other than this
_LOWEST_ROW = 0.9  # lines that are closer than this guide the pen, and make no rows
_TALLEST_CELL = 1.3  # between the middles of its highest and lowest writing
_PRINTED = 70  # the strength of a notebook's lines. Some of those may be missed


class _Row(NamedTuple):
    phrases: list[Phrase]
    level: float


def find_rows(phrases: Sequence[Phrase], grid: Grid, size: float) -> list[list[Phrase]]:
    """From the top, each from the left."""
    lines = _row_lines(grid, size)
    rows = _merged(_chained(phrases, grid, size), lines, size)
    levels = np.array([row.level for row in rows])
    bands = lines.searchsorted(levels)
    if len(lines) >= 2 and ((bands > 0) & (bands < len(lines))).mean() >= 0.5:
        steps = np.diff(bands)
        before, after = _empty_ends(bands, lines, grid, size)
    else:
        steps, before, after = _steps_of_one_pitch(np.diff(levels)), 0, 0
    table: list[list[Phrase]] = [[] for _ in range(before)]
    for row, step in zip(rows, [*steps.tolist(), after + 1], strict=True):
        table.append(sorted(row.phrases, key=lambda phrase: phrase.ends[0]))
        table += [[] for _ in range(step - 1)]
    return table


def _level(phrase: Phrase, grid: Grid, x: float) -> float:
    return float(grid.level(np.array(x), np.array(phrase.middle(x))))


def _chained(phrases: Sequence[Phrase], grid: Grid, size: float) -> list[_Row]:
    """From the left, each phrase goes on the row whose end points at it most nearly."""
    chains: list[list[Phrase]] = []
    levels, ends = np.zeros((2, len(phrases)))
    for phrase in sorted(phrases, key=lambda phrase: phrase.ends[0]):
        (left, right), count = phrase.ends, len(chains)
        strays = abs(levels[:count] - _level(phrase, grid, left)) / max(phrase.size, size)
        is_stacked = ends[:count] > left + min(0.7 * size, (right - left) / 2)
        strays[is_stacked] *= 2
        best = int(strays.argmin()) if count and strays.min() < _STRAY else count
        level = _level(phrase, grid, right)
        if best == count:
            chains.append([])
            levels[best] = level
        chains[best].append(phrase)
        levels[best], ends[best] = (levels[best] + 2 * level) / 3, max(right, ends[best])
    rows = [
        _Row(chain, float(np.median([_level(p, grid, sum(p.ends) / 2) for p in chain])))
        for chain in chains
    ]
    return sorted(rows, key=lambda row: row.level)


def _row_lines(grid: Grid, size: float) -> Array:
    """The levels of the lines between rows."""
    lines = np.array([line.place for line in grid.lines])
    if len(lines) < 3:
        return lines
    pitch = float(np.median(np.diff(lines)))
    if pitch < _LOWEST_ROW * size:
        return lines[:0]
    is_printed = np.median([line.strength for line in grid.lines]) < _PRINTED
    filled = [lines[0]]
    for upper, lower in pairwise(lines):
        count = round((lower - upper) / pitch)
        is_multiple = is_printed and count > 1 and abs((lower - upper) / pitch - count) < 0.25
        if lower - filled[-1] > min(_LOWEST_ROW * size, pitch / 2):  # or it is an underline
            filled += np.linspace(upper, lower, count + 1 if is_multiple else 2)[1:].tolist()
    return np.array(filled)


def _merged(rows: list[_Row], lines: Array, size: float) -> list[_Row]:
    """What stands between the same two lines is one row, unless it is one above the other."""
    merged = rows[:1]
    for row in rows[1:]:
        last = merged[-1]
        band, last_band = lines.searchsorted([row.level, last.level])
        is_near = row.level - last.level < _TALLEST_CELL * size
        if (
            is_near
            and 0 < band == last_band < len(lines)
            and not any(
                a.ends[0] < b.ends[1] and b.ends[0] < a.ends[1]
                for a in last.phrases
                for b in row.phrases
            )
        ):
            merged[-1] = _Row(last.phrases + row.phrases, (last.level + row.level) / 2)
        else:
            merged.append(row)
    return merged


def _empty_ends(bands: Array, lines: Array, grid: Grid, size: float) -> tuple[int, int]:
    """How many rows of a walled table are above the first writing, and below the last."""
    if len(grid.walls) < 2:
        return 0, 0
    spans = []
    for wall in grid.walls:
        ends = wall.points[[wall.points[:, 0].argmin(), wall.points[:, 0].argmax()]]
        spans.append(grid.level(ends[:, 1], ends[:, 0]))
    top, bottom = np.sort(spans, axis=0)[1, 0], np.sort(spans, axis=0)[-2, 1]
    middles = (lines[1:] + lines[:-1]) / 2
    walled = np.flatnonzero((middles > top) & (middles < bottom)) + 1
    if not walled.size:
        return 0, 0
    return max(int(bands[0] - walled[0]), 0), max(int(walled[-1] - bands[-1]), 0)


def _steps_of_one_pitch(gaps: Array) -> Array:
    """On plain paper, a gap of two or three usual ones has empty rows in it."""
    if len(gaps) < 2:
        return np.ones(len(gaps), int)
    pitch = max(float(np.quantile(gaps, 0.35, method="lower")), 1)
    pitch = float(np.median(gaps[gaps < 1.4 * pitch]))
    steps: Array = np.floor(gaps / pitch + 0.35).clip(1, 100).astype(int)
    return steps
