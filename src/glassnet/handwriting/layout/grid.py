"""A page's ruled lines and walls, and the coordinates in which they are straight."""

import math
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glassnet.imaging.morphology import closing, dilate
from glassnet.imaging.regions import Regions
from glassnet.ink.marks import Mark
from glassnet.ink.ruling import coarsened, straight_parts
from glassnet.nn import Array

# Lengths are in heights of the writing.
_CELLS = 9  # lines are traced in a copy where the writing is about this many pixels high
_LONG = 3  # no stroke of a digit is this long
_SHORT = 1.25  # but a wall of this length may be known by the box that it is part of
_APART = 0.45  # nearer pieces belong to one line
_FAINTEST, _FAINTEST_SHORT = 6, 30
_STEEPEST = 0.6  # of writing
_POWERS = np.array([(1, 0), (2, 0), (3, 0), (1, 1), (2, 1), (1, 2)])
_STIFFNESS = np.array([1e-6, 1e-3, 3e-3, 3e-4, 3e-3, 3e-3])


class Bend(NamedTuple):
    """How far lines stray from straight and level, at each place along and across them."""

    weights: Array
    shape: tuple[int, ...]  # of the page: across the lines, and along them

    def terms(self, along: Array, across: Array) -> Array:
        side = max(self.shape)
        u, v = (along - self.shape[1] / 2) / side, (across - self.shape[0] / 2) / side
        terms: Array = side * u[..., None] ** _POWERS[:, 0] * v[..., None] ** _POWERS[:, 1]
        return terms

    def straightened(self, along: Array, across: Array) -> Array:
        straight: Array = across - self.terms(along, across) @ self.weights
        return straight


class Rule(NamedTuple):
    """A line or a wall. `start` and `end` are in the page's pixels, and `place` is straightened."""

    place: float
    start: float
    end: float
    strength: float
    points: Array  # (along, across)


@dataclass(frozen=True)
class Grid:
    lines: list[Rule]  # from the top
    walls: list[Rule]  # from the left
    line_bend: Bend
    wall_bend: Bend

    @classmethod
    def none(cls, page: tuple[int, ...]) -> "Grid":
        straight = np.zeros(len(_POWERS))
        return cls([], [], Bend(straight, page), Bend(straight, page[::-1]))

    def level(self, x: Array, y: Array) -> Array:
        return self.line_bend.straightened(x, y)

    def offset(self, x: Array, y: Array) -> Array:
        return self.wall_bend.straightened(y, x)

    def walls_at(self, y: float, reach: float) -> Array:
        """The x of each wall that passes this height. A merged cell has none within it."""
        places = []
        for wall in self.walls:
            distances = abs(wall.points[:, 0] - y)
            if distances.min() < reach:
                places.append(wall.points[distances.argmin(), 1])
        return np.array(places)


def find_grid(
    ink: Array, ruling: Array, marks: Sequence[Mark], curved: Set[Mark], size: float
) -> tuple[Grid, list[Mark]]:
    """The grid, and the marks that are no part of it. `ruling` is ink that is known to be lines."""
    cell = max(1, round(size / _CELLS))
    height = size / cell
    # A column of figures is nearly as straight as a wall, so those with curves are taken off first.
    curved = {mark for mark in curved if mark.size < _LONG * size}
    uncurved = np.zeros_like(ink)
    for mark in curved:
        uncurved[mark.rows, mark.columns] = 255
    uncurved = np.maximum(ink & ~dilate(uncurved, (cell | 3, cell | 3)), ruling)
    coarse, known = coarsened(uncurved, cell), coarsened(ruling, cell)
    level = _runs(coarse, _LONG * height)
    upright = np.maximum(_runs(coarse.T, _LONG * height), _runs(known.T, _SHORT * height)).T

    def cells_of(mark: Mark) -> tuple[Array, Array]:
        last_row, last_column = len(coarse) - 1, coarse.shape[1] - 1
        return (mark.rows // cell).clip(0, last_row), (mark.columns // cell).clip(0, last_column)

    straight = dilate(np.maximum(level, upright), (3, 3))
    written = [
        mark
        for mark in marks
        if mark in curved
        or (2 * straight[cells_of(mark)].astype(int) > ink[mark.rows, mark.columns]).mean() < 0.85
        or (mark.is_winding and size / 2 < mark.height < 2 * size and mark.pen_width < size / 3)
    ]
    is_written = np.zeros(coarse.shape, bool)
    for mark in written:
        if mark.height < _LONG * size:
            is_written[cells_of(mark)] = True
    is_clear = ~dilate(is_written, (3, 3))
    line_pieces = _pieces(level * is_clear, coarse, height, cell)
    wall_pieces = _pieces((upright * is_clear).T, coarse.T, height, cell)

    slope = _slope_of_writing(written, size)
    line_bend = _bend(line_pieces, ink.shape, size, slope)
    wall_bend = _bend(wall_pieces, ink.shape[::-1], size, -line_bend.weights[0])
    lines = _rules(line_pieces, line_bend, size, _LONG * size)
    walls = _rules(wall_pieces, wall_bend, size, size)
    x, y = np.reshape([np.add(m.box[:2], m.box[2:]) / 2 for m in written], (-1, 2)).T
    lines = _between(lines, x, line_bend.straightened(x, y), size, cell)
    walls = _between(walls, y, wall_bend.straightened(y, x), size, cell)
    # A figure that only happens to line up with others is as dark as they are, and on no rule.
    if written:
        pen = np.median([_strength(mark, ink) for mark in written])
        points = [line.points for line in lines] + [wall.points[:, ::-1] for wall in walls]
        ruled = np.concatenate([np.zeros((0, 2)), *points]) @ [1, 1j]
        written += [
            mark
            for mark in sorted(set(marks) - set(written), key=lambda mark: mark.box)
            if 0.25 * size < mark.size < (3.5 if mark.height > mark.width > size / 2 else 2) * size
            and _strength(mark, ink) > 0.7 * pen
            and _distance(mark, ruled) > 0.17 * size
        ]
    return Grid(*_without_squares(lines, walls, size, len(written)), line_bend, wall_bend), written


def _between(rules: list[Rule], along: Array, places: Array, size: float, cell: int) -> list[Rule]:
    """Those that mostly pass between the marks at these places. The rest are their strokes."""

    def crossed(rule: Rule) -> int:
        is_within = (along > rule.start - size) & (along < rule.end + size)
        return int(np.count_nonzero(is_within & (abs(places - rule.place) < 0.25 * size)))

    return [
        rule
        for rule in rules
        if len(rule.points) * cell > max(1.5 * size * crossed(rule), 0.4 * (rule.end - rule.start))
    ]


def _strength(mark: Mark, ink: Array) -> float:
    return float(ink[mark.rows, mark.columns].mean())


def _distance(mark: Mark, points: Array) -> float:
    """The usual one from its ink to the nearest of those points."""
    some = (mark.columns + 1j * mark.rows)[:: len(mark.rows) // 8 + 1]
    near = points[abs(points - some[0]) < 2 * mark.size]
    return float(np.median(abs(some[:, None] - near).min(axis=1, initial=np.inf)))


def _runs(ink: Array, length: float) -> Array:
    """The ink that runs along the rows, or nearly so, for at least that length."""
    if min(ink.shape) < 3 or length > ink.shape[1] or ink.max() <= _FAINTEST:
        return np.zeros_like(ink)
    bridged = dilate(closing(np.ascontiguousarray(ink), (1, 3)), (3, 1))
    return straight_parts(bridged, max(math.ceil(length), 2), _FAINTEST)[0]


def _pieces(runs: Array, ink: Array, size: float, cell: int) -> list[Array]:
    """The middle of each thin run, as rows of (along, across, strength)."""
    is_crest = (runs > _FAINTEST) & (runs >= 0.6 * dilate(runs, (5, 1)))
    regions, pieces = Regions(is_crest, corners=True), []
    for label, (down, across) in enumerate(regions.boxes, 1):
        if across.stop - across.start < 0.6 * size:
            continue
        is_inside = regions.labels[down, across] == label
        if np.median(is_inside.sum(axis=0)) > 0.6 * size + 2:
            continue
        weights = is_inside * (ink[down, across] + 1.0)
        middles = np.arange(down.start, down.stop) @ weights / weights.sum(axis=0)
        places = (np.stack([np.arange(across.start, across.stop), middles]) + 0.5) * cell
        if np.median(strengths := weights.max(axis=0)) > _FAINTEST + 2:  # or it is only a bridge
            pieces.append(np.stack([*places, strengths], axis=1))
    return pieces


def _bend(pieces: list[Array], shape: tuple[int, ...], size: float, slope: float) -> Bend:
    """The smooth bend that fits the pieces best. With few of them, it is the given slope."""
    bend = Bend(np.r_[slope, np.zeros(len(_POWERS) - 1)], shape)
    # The picture's own edge says nothing of how the page lies.
    pieces = [p for p in pieces if abs(p[:, 1].mean() / shape[0] - 0.5) < 0.48]
    pieces = [piece for piece in pieces if np.ptp(piece[:, 0]) > 2 * size]
    if len(pieces) < 2 or sum(np.ptp(piece[:, 0]) for piece in pieces) < 10 * size:
        return bend
    terms = np.concatenate([_centred(bend.terms(*piece.T[:2])) for piece in pieces])
    heights = np.concatenate([_centred(piece[:, 1]) for piece in pieces])
    trust = np.ones(len(heights))
    for _ in range(3):  # a piece that goes its own way, such as the paper's edge, counts less
        products = (terms.T * trust) @ terms
        weights = np.linalg.solve(
            products + np.diag(_STIFFNESS) * products[0, 0], terms.T * trust @ heights
        )
        trust = 1 / (1 + ((heights - terms @ weights) / (0.15 * size)) ** 2)
    return Bend(weights, shape) if abs(weights[0]) < _STEEPEST / 1.5 else bend


def _centred(values: Array) -> Array:
    centred: Array = values - values.mean(axis=0)
    return centred


def _rules(pieces: list[Array], bend: Bend, size: float, shortest: float) -> list[Rule]:
    places = np.array([np.median(bend.straightened(*piece.T[:2])) for piece in pieces])
    order = np.argsort(places)
    rules = []
    for group in np.split(order, np.flatnonzero(np.diff(places[order]) > _APART * size) + 1):
        if (length := sum(np.ptp(pieces[i][:, 0]) for i in group)) >= shortest:
            points = np.concatenate([pieces[i] for i in group])
            place, strength = np.median([bend.straightened(*points.T[:2]), points[:, 2]], axis=1)
            is_slash = np.ptp(bend.straightened(*points.T[:2])) > max(0.2 * length, 0.5 * size)
            if length > 2 * _LONG * size or (strength > _FAINTEST_SHORT and not is_slash):
                along = points[:, 0]
                rules.append(Rule(place, along.min(), along.max(), strength, points[:, :2]))
    longest = max((len(rule.points) for rule in rules), default=0)
    return [rule for rule in rules if len(rule.points) > longest / 6]


def _without_squares(
    lines: list[Rule], walls: list[Rule], size: float, marks: int
) -> tuple[list[Rule], list[Rule]]:
    """Squared paper is no table, but one may have been drawn on it, more darkly."""
    if len(walls) < 6 or len(lines) < 3:
        return lines, walls
    down, across = (np.median(np.diff([rule.place for rule in rules])) for rules in (lines, walls))
    usual = np.median([rule.strength for rule in lines + walls])
    is_sparse = marks < 0.4 * len(lines) * len(walls)  # a form has a digit in most of its boxes
    is_fine = across < 1.25 * size or (across < 2.2 * size and usual < 70 and is_sparse)
    if not (is_fine and 0.8 < down / across < 1.25):
        return lines, walls
    drawn_lines, drawn_walls = (
        [r for r in rules if r.strength > 2 * usual] for rules in (lines, walls)
    )
    return drawn_lines, drawn_walls


def _slope_of_writing(marks: Sequence[Mark], size: float) -> float:
    """The usual slope from a figure to its nearest neighbour on the right."""
    boxes = np.array([mark.box for mark in marks if mark.height > 0.6 * size])
    if len(boxes) < 4:
        return 0.0
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    places = centres @ [1, 1j]
    steps = places - places[:: len(places) // 200 + 1, None]
    steps = np.take_along_axis(steps, abs(steps).argsort(axis=1)[:, :9], axis=1)
    across, down = steps.real, steps.imag
    is_beside = abs(down) < _STEEPEST * across
    rows = np.flatnonzero(is_beside.any(axis=1))
    if len(rows) < 3:
        return 0.0
    first = is_beside[rows].argmax(axis=1)
    rough = np.median(down[rows, first] / across[rows, first])
    # Further neighbours on the same line give the slope more exactly.
    is_in_line = (across > 0) & (abs(down - rough * across) < 0.5 * size)
    rises, runs = down[is_in_line], across[is_in_line]
    return float(rises @ runs / (runs @ runs + 9 * size**2))
