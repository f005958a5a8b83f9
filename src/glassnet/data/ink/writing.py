"""Telling writing from specks, shadows, show-through, frames and the paper's edge."""

import numpy as np
from scipy import ndimage

from glassnet.data.ink.marks import Mark, connected_marks, weighted_median, writing_size
from glassnet.data.ink.ruling import without_ruling
from glassnet.nn import Array, Shape

_SMALLEST_DIGIT = 8  # in pixels
_SPECK = 0.08  # as a part of the writing's height
_SHOW_THROUGH = 0.35  # a mark this much weaker than the writing is not part of it
_DEEPEST_SHADOW = 160
_MARGIN = 0.12  # as a part of the picture's shorter side


def find_writing(ink: Array) -> list[Mark]:
    """The marks in `paper.ink_strength`'s picture that a person meant to make."""
    page = ink.shape
    strengths = connected_marks(without_ruling(ink))
    marks = [mark for mark in strengths if not _is_shadow(mark, strengths[mark], page)]
    figures = [mark for mark in marks if _is_figure(mark, page)]
    boxes = np.array([mark.box for mark in figures])
    frames = {mark for mark in figures if _is_frame(mark, boxes)}
    suspects = {mark for mark in marks if _may_be_surroundings(mark, strengths[mark], page)}

    # The marks that are beyond doubt show what the writing is like, and the rest must match them.
    sure = [mark for mark in figures if mark not in frames and mark not in suspects]
    if sum(mark.length for mark in sure) < max(2.5 * _SMALLEST_DIGIT, max(page) / 40):
        return []
    weights = [mark.length * strengths[mark] ** 2 for mark in sure]
    strength = weighted_median([strengths[mark] for mark in sure], weights)
    size = writing_size([mark for mark in sure if strengths[mark] >= _SHOW_THROUGH * strength])

    def matches(mark: Mark) -> bool:
        if mark in suspects:
            return strengths[mark] > 0.7 * strength and 0.3 * size < mark.size < 1.4 * size
        return strengths[mark] >= _SHOW_THROUGH * strength and mark.size > _SPECK * size

    return [mark for mark in marks if mark not in frames and matches(mark)]


def _is_figure(mark: Mark, page: Shape) -> bool:
    """Whether it is tall enough for a digit, and a stroke rather than a blot or a net."""
    is_tall = mark.height >= max(_SMALLEST_DIGIT, min(page) / 150, mark.width / 15)
    is_large = mark.height > 0.3 * page[0]
    is_net = mark.length > 10 * mark.size
    return is_tall and not is_net and mark.size > (2.6 if is_large else 3.5) * mark.pen_width


def _is_shadow(mark: Mark, strength: float, page: Shape) -> bool:
    """Something pale, and broader than a stroke of its size would be."""
    if strength > _DEEPEST_SHADOW or mark.size < min(page) / 5:
        return False
    step = mark.size // 100 + 1
    shape = ndimage.binary_closing(np.pad(mark.patch()[::step, ::step] > 0, 2))
    broadest = 2 * step * ndimage.distance_transform_edt(shape).max()
    is_close_up = mark.height > 0.8 * page[0] and mark.width > 0.5 * page[1] and strength > 110
    reaches_in = _touches_border(mark, page) and not is_close_up
    return bool(broadest > (0.2 if reaches_in else 0.4) * mark.size)


def _is_frame(mark: Mark, boxes: Array) -> bool:
    """A hollow outline around a figure that is too large to be a stray part of it."""
    inside = boxes[(boxes[:, :2] > mark.box[:2]).all(1) & (boxes[:, 2:] < mark.box[2:]).all(1)]
    heights = inside[:, 3] - inside[:, 1]
    if not (heights > 0.3 * mark.height).any() and len(inside) < 3:
        return False
    is_inked = mark.patch() > 0
    return bool((ndimage.binary_fill_holes(is_inked) & ~is_inked).mean() > 0.6)


def _may_be_surroundings(mark: Mark, strength: float, page: Shape) -> bool:
    """The paper's edge, a scanner's shadow, a margin line and a fold all look like a 1."""
    height, width = page
    down = np.minimum(mark.rows, height - 1 - mark.rows)
    across = np.minimum(mark.columns, width - 1 - mark.columns)
    if np.minimum(down, across).max() < _MARGIN * min(page):
        return (
            _touches_border(mark, page) or mark.length < 1.5 * mark.size or mark.size > height / 3
        )
    crosses = mark.height > 0.98 * height or mark.width > 0.98 * width
    fades_in = _touches_border(mark, page) and strength < _DEEPEST_SHADOW
    return (crosses or fades_in) and 20 * mark.pen_width < mark.length < 1.4 * mark.size


def _touches_border(mark: Mark, page: Shape) -> bool:
    left, top, right, bottom = mark.box
    return min(left, top, page[1] - right, page[0] - bottom) <= max(page) // 100
