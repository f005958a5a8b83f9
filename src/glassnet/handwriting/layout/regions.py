"""Where on a page there is something to read."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glassnet.handwriting.layout.cutout import cut_out_phrase, is_cut_out
from glassnet.handwriting.layout.grid import Grid, find_grid
from glassnet.handwriting.layout.phrases import Phrase, find_phrases, whole_phrase, writing_height
from glassnet.handwriting.layout.segmenting import LIKELY, Maps, segment, written_marks
from glassnet.imaging.resizing import sample
from glassnet.ink.marks import Mark
from glassnet.ink.writing import Writing
from glassnet.nn import Array, Shape

_SIZE_SLACK, _TRIES = 1.3, 5
_MOST_WALLS = 3
_MANY_VOTES = 40  # about four figures' worth
_USUAL_LINES = 18  # heights of the writing, across a picture


class Layout(NamedTuple):
    phrases: list[Phrase]
    grid: Grid
    size: float  # the usual height of the writing
    tone: Array  # the page in grey, with the ink dark
    marks: Sequence[Mark] = ()  # all that may be writing
    is_cut_off: bool = False  # some of it, by the picture's edge


def find_layout(writing: Writing, pixels: Array) -> Layout:
    tone, marks, no_grid = writing.sheet.tone, writing.marks, Grid.none(writing.page)
    if is_cut_out(pixels) and (phrase := cut_out_phrase(tone)) and not _is_boxed(phrase, tone):
        return Layout([phrase], no_grid, phrase.size, tone)
    maps = _at_the_right_size(tone, writing_height(marks) if marks else 0)
    is_lone = marks and _is_one_figure(ink := Mark.of(marks), marks, maps, tone.shape)
    if is_lone and not _is_in_a_table(ink, maps, writing.sheet.texture):
        return Layout([whole_phrase(marks)], no_grid, ink.height, tone)
    if not (maps.size and (marks := written_marks(tone, maps))):
        return Layout([], no_grid, len(tone) / 2, tone)
    size = writing_height(marks)
    grid = find_grid(maps, writing.sheet.texture, marks, size)
    phrases = find_phrases(marks, grid, size) if (marks := _cut_at_walls(marks, grid, size)) else []
    whole = [phrase for phrase in phrases if not _is_cut_off(phrase, size, len(tone))]
    return Layout(whole, grid, size, tone, marks, len(whole) < len(phrases))


def _is_boxed(phrase: Phrase, tone: Array) -> bool:
    """Whether it is a row of cells, and not one."""
    if phrase.ends[1] - phrase.ends[0] < 3 * phrase.size:
        return False
    edges = np.diff(segment(tone, 0.75 * phrase.size).walls > LIKELY).sum(axis=1)
    return bool(np.quantile(edges, 0.6) > 2 * _MOST_WALLS)


def _at_the_right_size(tone: Array, guess: float) -> Maps:
    """The guess may be a whole small table's height, or a scrap's. So try a usual one too."""
    tried: dict[float, Maps] = {}
    for size in (guess, tone.size**0.5 / _USUAL_LINES):
        while size and len(tried) < _TRIES and not any(_is_near(size, each) for each in tried):
            tried[size] = segment(tone, size)
            size = tried[size].size
    return max(tried.items(), key=lambda each: (_is_near(each[0], each[1].size), each[1].votes))[1]


def _is_near(size: float, other: float) -> bool:
    return size / _SIZE_SLACK < other < size * _SIZE_SLACK


def _cut_at_walls(marks: list[Mark], grid: Grid, size: float) -> list[Mark]:
    """Figures that touch one wall from both sides make one mark. A scrap of a wall is none."""
    pieces = []
    for mark in marks:
        left, top, right, bottom = mark.box
        walls = np.sort(grid.walls_at((top + bottom) / 2, size))
        if (np.maximum(right - walls, walls - left) < size / 7).any():
            continue
        within = walls[(left + size / 3 < walls) & (walls < right - size / 3)]
        sides = within.searchsorted(mark.columns)
        is_two = within.size and mark.width > size
        pieces += [mark.part(sides == side) for side in np.unique(sides)] if is_two else [mark]
    return pieces


def _is_cut_off(phrase: Phrase, size: float, height: int) -> bool:
    """The picture's edge runs through it, and has left too little to read."""
    _, top, _, bottom = Mark.of(phrase.marks).box
    return (top <= 1 or bottom >= height - 1) and bottom - top < 0.65 * size


def _is_in_a_table(ink: Mark, maps: Maps, texture: Array) -> bool:
    """Whether there are several cells with room for it. Then its row and column matter."""
    grid = find_grid(maps, texture, [ink], ink.height)
    rows, columns = (
        np.count_nonzero(np.diff([rule.place for rule in rules]) > ink.height)
        for rules in (grid.lines, grid.walls)
    )
    return bool(rows * columns > 1)


def _is_one_figure(ink: Mark, marks: list[Mark], maps: Maps, page: Shape) -> bool:
    if ink.width > 1.3 * ink.height:
        return False
    if _is_near(ink.height, maps.size):  # however many pieces it is in
        return True
    figures = [mark.box for mark in marks if _is_near(mark.height, maps.size)]
    is_stack = any(upper[3] <= lower[1] for upper in figures for lower in figures)
    if is_stack and maps.size > 4 * ink.pen_width and any(mark.is_winding for mark in marks):
        return False
    if len(marks) > 12 or sum(mark.is_winding for mark in marks) > (
        5 if maps.size < 4 * ink.pen_width else 2
    ):
        return False
    if maps.votes > _MANY_VOTES and maps.size < ink.height / 2.5:
        # The grain in a broad stroke passes for small writing, but never for a table's outline.
        is_ruled = sample(np.maximum(maps.lines, maps.walls), page)[ink.rows, ink.columns] > LIKELY
        if is_ruled.mean() > 0.2:
            return False
    # Its pieces all but touch, where lines of writing would have room between them.
    return bool((np.bincount(ink.rows - ink.box[1]) > 0).mean() > 0.88)
