"""Choosing the marks that are writing."""

import math
from typing import NamedTuple

import numpy as np

from glassnet.imaging.resizing import shrink
from glassnet.ink import dirt
from glassnet.ink.marks import Mark, connected_marks, weighted_median, writing_size
from glassnet.ink.note import Box, Note, find_note
from glassnet.ink.paper import Sheet, separate_ink
from glassnet.ink.ruling import FAINTEST_INK, without_ruling
from glassnet.nn import Array, Shape

# A large picture is shrunk to the first of these sizes, in pixels, that shows its writing well.
_WORKING_SIZES = (1_400_000, 3_200_000)
_CLEAR_HEIGHT, _CLEAR_PEN, _FINEST_PEN = 28, 1.8, 1.2
_SMALLEST_DIGIT = 8  # in pixels
_SPECK = 0.08  # as a part of the writing's height
_SHOW_THROUGH = 0.35  # a mark this much weaker than the writing is not part of it
_BLOT = 2.2  # a solid or pale mark this many times broader than the pen is a hole or a shadow


class Writing(NamedTuple):
    marks: list[Mark]
    sheet: Sheet  # the resized picture that the marks are in
    region: Box  # the part of the original picture that it shows

    @property
    def page(self) -> Shape:
        return self.sheet.ink.shape

    def in_picture(self, boxes: Array) -> Array:
        """Marks' boxes in the pixels of the original picture."""
        start, end = np.reshape(self.region, (2, 2))
        scale = (end - start) / self.page[::-1]
        placed: Array = np.rint(boxes * np.tile(scale, 2) + np.tile(start, 2)).astype(int)
        return placed


def find_writing(picture: Array) -> Writing:
    """The marks that a person meant to make, in a grey or coloured picture of bytes."""
    note = find_note(picture)
    if note is None:
        return _writing_on(picture, None)
    on_note = _writing_on(picture, note)
    if on_note.marks and not note.may_lie_on_page:
        return on_note
    overall = _writing_on(picture, None)
    # The grain of a table gives dashes and blots, while most digits wind.
    ours, theirs = (sum(m.is_winding for m in found.marks) for found in (on_note, overall))
    is_stroke = any(mark.pen_width > min(overall.page) / 10 for mark in overall.marks)
    return overall if theirs > ours or (is_stroke and not on_note.marks) else on_note


def _writing_on(picture: Array, note: Note | None) -> Writing:
    left, top, right, bottom = region = note.box if note else (0, 0, picture.shape[1], len(picture))
    pixels = (right - left) * (bottom - top)
    for factor in sorted({math.ceil(math.sqrt(pixels / n)) for n in _WORKING_SIZES}, reverse=True):
        reduced = shrink(picture[top:bottom, left:right], factor, factor)
        sheet = separate_ink(note.alone(reduced) if note else reduced)
        unruled = without_ruling(sheet.ink)
        marks = _written_marks(sheet, unruled)
        if marks and _is_clear(marks):
            break
    return Writing(marks, sheet, region)


def _is_clear(marks: list[Mark]) -> bool:
    """Whether the writing is large enough, and its strokes are broad or at least unbroken."""
    size, lengths = writing_size(marks), [mark.length for mark in marks]
    pen = weighted_median([mark.pen_width for mark in marks], lengths)
    is_unbroken = np.average([mark.height > 0.6 * size for mark in marks], weights=lengths) > 0.95
    return size >= _CLEAR_HEIGHT and pen >= (_FINEST_PEN if is_unbroken else _CLEAR_PEN)


def _written_marks(sheet: Sheet, unruled: Array) -> list[Mark]:
    page = sheet.ink.shape
    strengths = _marks_outside_shadows(unruled, sheet)
    grain, ruling = dirt.clutter_levels(sheet, unruled, strengths)
    depths = {mark: dirt.depth(mark, sheet) for mark in strengths}
    marks = [mark for mark in strengths if depths[mark] > grain]
    figures = [mark for mark in marks if _is_figure(mark, page)]
    boxes = np.array([mark.box for mark in figures])
    unwritten = {
        mark
        for mark in figures
        if dirt.is_in_a_pattern(mark, depths[mark], sheet)
        or dirt.is_one_sided(mark, sheet)
        or dirt.is_frame(mark, boxes)
    }
    suspects = {mark for mark in marks if dirt.may_be_surroundings(mark, strengths[mark], page)}
    suspects |= {mark for mark in figures if dirt.may_be_ruling(mark, depths[mark], ruling, page)}

    # The marks that are beyond doubt show what the writing is like, and the rest must match them.
    sure = [mark for mark in figures if mark not in unwritten and mark not in suspects]
    if sum(mark.length for mark in sure) < max(2.5 * _SMALLEST_DIGIT, max(page) / 40):
        return []
    weights = [mark.length * strengths[mark] ** 2 for mark in sure]
    strength = weighted_median([strengths[mark] for mark in sure], weights)
    pen = weighted_median([mark.pen_width for mark in sure], weights)
    size = writing_size([mark for mark in sure if strengths[mark] >= _SHOW_THROUGH * strength])
    sure_boxes = np.array([mark.box for mark in sure])

    def matches(mark: Mark) -> bool:
        is_pale = strengths[mark] < 0.55 * strength
        if mark.pen_width > _BLOT * pen and (is_pale or mark.pen_width > mark.size / 3):
            return False
        is_fainter = is_pale and mark.pen_width < 0.6 * pen
        if is_fainter and mark.size > 0.5 * size and dirt.is_square_cut(mark):
            return False
        if mark in suspects:
            is_alike = strengths[mark] > 0.7 * strength and 0.5 < mark.pen_width / pen < 2
            is_sliver = dirt.touches_border(mark, page) and not mark.is_winding
            if is_sliver and not _is_beside(mark, sure_boxes, size):
                return False
            return is_alike and 0.3 * size < mark.size < 1.4 * size
        return strengths[mark] >= _SHOW_THROUGH * strength and mark.size > _SPECK * size

    return [mark for mark in marks if mark not in unwritten and matches(mark)]


def _marks_outside_shadows(ink: Array, sheet: Sheet) -> dict[Mark, float]:
    """A narrow shadow passes for ink. It is taken off, which leaves what is written under it."""
    strengths = connected_marks(ink)
    shadows = [
        mark
        for mark, strength in strengths.items()
        if dirt.is_shadow(mark, strength, ink.shape)
        or (mark.pen_width > min(ink.shape) / 40 and dirt.is_one_sided(mark, sheet))
    ]
    if not shadows:
        return strengths
    ink = ink.copy()
    for shadow in shadows:
        under = ink[shadow.rows, shadow.columns]
        ink[shadow.rows, shadow.columns] = (under - np.quantile(under, 0.8) - FAINTEST_INK).clip(0)
    found = connected_marks(ink).items()
    return {mark: peak for mark, peak in found if not dirt.is_shadow(mark, peak, ink.shape)}


def _is_beside(mark: Mark, boxes: Array, reach: float) -> bool:
    across, down = np.maximum(boxes[:, :2] - mark.box[2:], mark.box[:2] - boxes[:, 2:]).T
    return bool(((across < 0.7 * reach) & (down < 0.2 * reach)).any())


def _is_figure(mark: Mark, page: Shape) -> bool:
    """Whether it is tall enough for a digit, and a stroke rather than a blot or a net."""
    is_tall = mark.height >= max(_SMALLEST_DIGIT, min(page) / 150, mark.width / 15)
    is_large = mark.height > 0.3 * page[0]
    is_net = mark.length > 10 * mark.size
    return is_tall and not is_net and mark.size > (2.6 if is_large else 3.5) * mark.pen_width
