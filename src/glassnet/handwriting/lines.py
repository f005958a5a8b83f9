"""Putting digits in reading order, on lines that may slant and wander."""

import numpy as np
from scipy.spatial import KDTree

from glassnet.nn import Array

_STEEPEST = 0.6
_STRAY = 0.65  # how far a digit's middle may be from its line, in heights
_MEMORY = 3  # a line is heading where its last few digits were


def reading_order(boxes: Array) -> list[list[int]]:
    """For boxes (left, top, right, bottom), their numbers on each line, from the top left."""
    x, y = ((boxes[:, :2] + boxes[:, 2:]) / 2).T
    heights = boxes[:, 3] - boxes[:, 1]
    level = y - _slope(x, y) * x

    lines: list[list[int]] = []
    ends = np.empty((len(boxes), 3))  # of each line: its level, its height, its last digit's x
    for digit in np.argsort(x).tolist():
        line_level, line_height, line_x = ends[: len(lines)].T
        height = np.maximum(line_height, heights[digit])
        # The longer the gap, the further a line may have drifted.
        stray = abs(line_level - level[digit]) / (height + 0.05 * (x[digit] - line_x))
        if lines and stray.min() < _STRAY:
            number = int(stray.argmin())
        else:
            number = len(lines)
            lines.append([])
        lines[number].append(digit)
        last = lines[number][-_MEMORY:]
        ends[number] = level[last].mean(), heights[last].mean(), x[digit]
    return sorted(lines, key=lambda line: level[line].mean())


def _slope(x: Array, y: Array) -> float:
    """The usual slope from a digit to its nearest neighbour on the right."""
    if len(x) < 3:
        return 0.0
    centres = np.stack([x, y], axis=1)
    _, nearest = KDTree(centres).query(centres, min(len(x), 9))
    across, down = x[nearest] - x[:, None], y[nearest] - y[:, None]
    is_beside = abs(down) < _STEEPEST * across
    rows = np.flatnonzero(is_beside.any(axis=1))
    first = is_beside[rows].argmax(axis=1)
    return float(np.median(down[rows, first] / across[rows, first])) if len(rows) > 1 else 0.0
