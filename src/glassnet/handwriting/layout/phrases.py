"""Gathering marks into phrases: runs of writing that the network reads in one go."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.polynomial import Polynomial

from glassnet.handwriting.layout.grid import Grid
from glassnet.ink.marks import Mark, weighted_median
from glassnet.nn import Array

# Lengths are in heights of the writing.
_WIDEST_GAP = 2.2
_BROADEST_CELL = 7
_FURTHEST = 5  # that a phrase may climb or fall
_STRAY = 0.55  # how far a figure's middle may be from its neighbours'
_SMALLEST = 0.4  # a lone mark that is lower than this is dirt, unless it is a dash
_LEAST_PIXELS = 7


@dataclass(frozen=True, eq=False)
class Phrase:
    marks: list[Mark]
    size: float  # the height of its digits
    middle: Polynomial  # its y at each x
    ends: tuple[float, float]  # the x at which its writing starts and stops
    room: tuple[float, float] = (-np.inf, np.inf)  # and that of the walls on either side
    is_cell: bool = False  # with room for one number only
    view: tuple[float, float] = (-np.inf, np.inf)  # between those walls, or nearer phrases
    is_faint: bool = False  # so its marks may not be all of its ink

    @cached_property
    def figures(self) -> int:
        return count_figures(self.marks, self.size)

    @cached_property
    def dots(self) -> int:
        return sum(mark.size < 0.65 * self.size for mark in self.marks)

    @cached_property
    def pen(self) -> float:
        return float(np.median([mark.pen_width for mark in self.marks] or [self.size]))

    @cached_property
    def is_one_figure(self) -> bool:
        """Whether it is narrow enough for that."""
        return bool(self.marks) and (ink := Mark.of(self.marks)).width < 1.5 * ink.height


class _Group(NamedTuple):
    marks: list[Mark]
    figures: Array  # the boxes of those that are as high as a digit
    room: tuple[float, float]


def count_figures(marks: Sequence[Mark], size: float) -> int:
    """How many marks as high as a digit stand clear of each other."""
    boxes = sorted(mark.box for mark in marks if 0.7 < mark.height / size < 1.3)
    rights = accumulate((box[2] for box in boxes), max, initial=-np.inf)
    return sum(box[0] > right + 0.1 * size for box, right in zip(boxes, rights, strict=False))


def find_phrases(marks: Sequence[Mark], grid: Grid, size: float) -> list[Phrase]:
    """Each phrase grows both ways from a mark, and the most usual marks have the first turn."""
    boxes = np.array([mark.box for mark in marks], float)
    left, top, right, bottom = boxes.T
    x, heights = (left + right) / 2, bottom - top
    levels = grid.level(x, (top + bottom) / 2)
    is_free = np.ones(len(marks), bool)
    groups: list[_Group] = []
    dashes = []
    for seed in np.argsort(abs(np.log(heights / size)), kind="stable").tolist():
        is_dash = 2 * heights[seed] < right[seed] - left[seed] > 0.35 * size
        if not is_free[seed] or (heights[seed] < _LEAST_PIXELS and not is_dash):
            continue
        walls = grid.walls_at((top[seed] + bottom[seed]) / 2, 0.5 * size)
        room = (
            walls[walls < x[seed]].max(initial=-np.inf),
            walls[walls > x[seed]].min(initial=np.inf),
        )
        is_near = abs(levels - levels[seed]) < _FURTHEST * max(heights[seed], size)
        near = np.flatnonzero(is_free & is_near & (room[0] < x) & (x < room[1]))
        least = size if is_dash and heights[seed] < _SMALLEST * size else 0
        figures, members = _grown(
            int(np.searchsorted(near, seed)), boxes[near], levels[near], least
        )
        chosen = [marks[i] for i in near[members]]
        is_free[near[members]] = False
        if least:
            dashes.append(
                Phrase(chosen, size, Polynomial([(top + bottom)[seed] / 2]), _ends(chosen), room)
            )
        elif _is_writing(chosen, len(figures), heights[seed] / size):
            groups.append(_Group(chosen, boxes[near[figures]], room))
    return _with_views([_measured(group, grid) for group in groups] + dashes)


def _span(phrase: Phrase) -> tuple[float, ...]:
    """Its two ends, the y of its middle at each, and its size."""
    return (*phrase.ends, *phrase.middle(np.array(phrase.ends)), phrase.size)


def _with_views(phrases: list[Phrase]) -> list[Phrase]:
    """No phrase has room where its neighbour is."""
    left, right, first, last, _ = np.reshape([_span(p) for p in phrases], (-1, 5)).T
    widened = []
    for i, phrase in enumerate(phrases):
        before = right[(right <= left[i]) & (abs(last - first[i]) < 0.7 * phrase.size)]
        after = left[(left >= right[i]) & (abs(first - last[i]) < 0.7 * phrase.size)]
        view = before.max(initial=phrase.room[0]), after.min(initial=phrase.room[1])
        widened.append(replace(phrase, view=view))
    return widened


def whole_phrase(marks: Sequence[Mark]) -> Phrase:
    """All of the marks as one line, as they are in a close picture of a broken digit."""
    _, top, _, bottom = Mark.of(marks).box
    return Phrase(list(marks), bottom - top, Polynomial([(top + bottom) / 2]), _ends(marks))


def writing_height(marks: Sequence[Mark]) -> float:
    """The height of a usual figure. Marks with no curve may be walls, so they count for little."""
    weights = [
        min(mark.length, 4 * mark.size) * mark.height**0.5 * (1 if mark.is_winding else 0.1)
        for mark in marks
    ]
    return weighted_median([mark.height for mark in marks], weights)


def _grown(seed: int, boxes: Array, levels: Array, least: float) -> tuple[list[int], Array]:
    """The figures that line up with the seed, and with them the points, signs and pieces."""
    left, top, right, bottom = boxes.T
    heights = bottom - top
    figures, is_member = [seed], np.arange(len(boxes)) == seed
    for starts, ends in ((left, right), (-right, -left)):
        recent = [seed, *figures[1:3]][::-1]
        end, back = ends[seed], starts[seed]
        while True:
            size = max(float(np.median(heights[figures[-9:]])), least)
            gaps, stray = starts - end, (levels - levels[recent[-3:]].mean()) / size
            is_near = ~is_member & (ends > back) & (gaps < _WIDEST_GAP * size)
            is_figure = (heights > 0.55 * size) & (heights < 1.8 * size)
            fits = np.where(
                heights > 0.55 * size,
                abs(stray) < np.maximum(_STRAY, heights / size / 2 - 0.2),
                (stray > -0.65) & (stray < 0.8),
            )
            choices = np.flatnonzero(is_near & fits & (heights < 3.5 * size))
            if not choices.size:
                break
            mark = int(choices[gaps[choices].argmin()])
            is_member[mark] = True
            if (
                max(heights[mark], right[mark] - left[mark]) > 0.25 * size
                or gaps[mark] < 0.5 * size
            ):
                end = max(end, ends[mark])
            if is_figure[mark]:
                figures.append(mark)
                recent.append(mark)
    # A speck beyond the last figure would only bring more paper into view.
    is_speck = np.maximum(heights, right - left) < 0.25 * size
    solid = is_member & (~is_speck | (np.arange(len(boxes)) == seed))
    is_within = (right > left[solid].min() - 0.5 * size) & (left < right[solid].max() + 0.5 * size)
    return figures, np.flatnonzero(is_member & is_within)


def _is_writing(marks: list[Mark], figures: int, height: float) -> bool:
    """Small marks are writing only where several stand in a row."""
    is_row = figures >= 3 and height > 0.12 and any(mark.is_winding for mark in marks)
    return height > _SMALLEST or is_row


def _measured(group: _Group, grid: Grid) -> Phrase:
    marks, figures, room = group
    members = np.array([mark.box for mark in marks], float)
    # A figure may be in pieces, so it reaches as far as whatever is above and below it.
    overlaps = np.minimum(figures[:, None, 2], members[:, 2]) - np.maximum(
        figures[:, None, 0], members[:, 0]
    )
    is_piece = overlaps > 0.4 * (members[:, 2] - members[:, 0])
    tops = np.where(is_piece, members[:, 1], np.inf).min(axis=1)
    bottoms = np.where(is_piece, members[:, 3], -np.inf).max(axis=1)
    heights = bottoms - tops
    size = float(np.quantile(heights, 0.6))
    x, y = (figures[:, 0] + figures[:, 2]) / 2, (tops + bottoms) / 2

    # The line follows the page, as far as its own figures do not show otherwise.
    ends = np.array([x.mean() - size, x.mean() + size])
    slope = -np.diff(grid.level(ends, np.full(2, y.mean())))[0] / (2 * size)
    span = max(float(np.ptp(x)), size)
    degree = int(np.clip(min(span / size / 7, len(x) / 4) + 1, 1, 5))
    terms = np.vander((x - x.mean()) / span, degree + 1, increasing=True)
    trust = np.minimum(heights / size, size / heights) ** 4
    stiffness = np.r_[0, 4 * (size / span) ** 2, np.full(degree - 1, 0.002)]
    weights = np.linalg.solve(
        (terms.T * trust) @ terms + np.diag(stiffness),
        terms.T * trust @ (y - slope * (x - x.mean())),
    )
    weights[1] += slope * span
    is_cell = bool(room[1] - room[0] < _BROADEST_CELL * size)
    return Phrase(
        marks,
        size,
        Polynomial(weights, [x.mean() - span, x.mean() + span]),
        _ends(marks),
        room,
        is_cell,
    )


def _ends(marks: Sequence[Mark]) -> tuple[float, float]:
    return min(mark.box[0] for mark in marks), max(mark.box[2] for mark in marks)
