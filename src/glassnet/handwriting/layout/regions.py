"""Where on a page there is something to read."""

from typing import NamedTuple

import numpy as np

from glassnet.handwriting.layout.cutout import cut_out_phrase, is_cut_out
from glassnet.handwriting.layout.grid import Grid, find_grid
from glassnet.handwriting.layout.phrases import Phrase, find_phrases, whole_phrase, writing_height
from glassnet.ink.dirt import is_square_cut
from glassnet.ink.marks import Mark
from glassnet.ink.writing import Writing
from glassnet.nn import Array

_LEAST_CURVE = 8  # pixels


class Layout(NamedTuple):
    phrases: list[Phrase]
    grid: Grid
    size: float  # the usual height of the writing
    tone: Array  # the page in grey, with the ink dark


def find_layout(writing: Writing, pixels: Array) -> Layout:
    sheet, marks = writing.sheet, writing.marks
    grid, phrases, size = Grid.none(writing.page), [], writing.page[0] / 2
    if is_cut_out(pixels) and (phrase := cut_out_phrase(sheet.tone)):
        return Layout([phrase], grid, phrase.size, sheet.tone)
    curved = {mark for mark in marks if mark.size > _LEAST_CURVE and not is_square_cut(mark)}
    if marks:
        grid, marks = find_grid(
            sheet.ink, writing.ruling, marks, curved, writing_height(marks, curved)
        )
    if marks:
        size = writing_height(marks, curved)
        phrases = find_phrases(marks, grid, size)
        ink = Mark.of(marks)
        if len(phrases) > 1 and _is_one_broken_figure(ink, marks):
            phrases, size = [whole_phrase(marks)], ink.height
    phrases = [phrase for phrase in phrases if not _is_cut_off(phrase, size, writing.page[0])]
    return Layout(phrases, grid, size, sheet.tone)


def _is_cut_off(phrase: Phrase, size: float, height: int) -> bool:
    """The picture's edge runs through it, and has left too little to read."""
    _, top, _, bottom = Mark.of(phrase.marks).box
    return (top <= 1 or bottom >= height - 1) and bottom - top < 0.65 * size


def _is_one_broken_figure(ink: Mark, marks: list[Mark]) -> bool:
    """Its pieces all but touch, where lines of writing would have room between them."""
    if len(marks) > 12 or ink.width > 1.3 * ink.height or sum(m.is_winding for m in marks) > 2:
        return False
    is_inked = np.bincount(ink.rows - ink.box[1]) > 0
    return bool(is_inked.mean() > 0.88)
