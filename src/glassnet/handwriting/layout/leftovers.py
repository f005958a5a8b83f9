"""A second search of a table, so that a figure that was taken for ruling leaves no empty cell."""

import numpy as np

from glassnet.handwriting.layout.grid import Grid
from glassnet.handwriting.layout.phrases import Phrase
from glassnet.imaging.morphology import dilate
from glassnet.imaging.regions import Regions
from glassnet.ink.marks import Mark
from glassnet.nn import Array

_FEWEST_PHRASES = 3


def leftover_marks(ink: Array, phrases: list[Phrase], grid: Grid, size: float) -> list[Mark]:
    """Ink among the phrases, as dark and as large as theirs, in no phrase and on no rule."""
    if len(phrases) < _FEWEST_PHRASES:
        return []
    written = Mark.of(mark for phrase in phrases for mark in phrase.marks)
    pen = float(np.quantile(ink[written.rows, written.columns], 0.7))
    is_taken = np.zeros(ink.shape, bool)
    ruled = [line.points for line in grid.lines] + [wall.points[:, ::-1] for wall in grid.walls]
    for points in ruled:
        columns, rows = points.astype(int).clip(0, np.subtract(ink.shape[::-1], 1)).T
        is_taken[rows, columns] = True
    is_taken[written.rows, written.columns] = True
    is_left = (ink > 0.55 * pen) & ~dilate(is_taken, (round(0.3 * size) | 1,) * 2)

    left, top, right, bottom = np.add(written.box, np.array([-1, -1, 1, 1]) * 3 * size)
    regions, marks = Regions(dilate(is_left, (round(0.15 * size) | 1,) * 2)), []
    for label, (down, across) in enumerate(regions.boxes, 1):
        height, width = down.stop - down.start, across.stop - across.start
        is_among = left < across.start < right and top < down.start < bottom
        if not (is_among and 0.7 * size < height < 2 * size and width < 6 * size):
            continue
        rows, columns = np.nonzero((regions.labels[down, across] == label) & is_left[down, across])
        mark = Mark(rows + down.start, columns + across.start, np.ones(len(rows), np.float32))
        if mark.is_winding and mark.pen_width < size / 4:
            marks.append(mark)
    return marks
