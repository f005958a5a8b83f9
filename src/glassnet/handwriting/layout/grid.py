"""A page's ruled lines and walls, and the coordinates in which they are straight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from glassnet.handwriting.layout.segmenting import LIKELY, Maps
from glassnet.imaging.morphology import dilate
from glassnet.imaging.regions import Regions
from glassnet.imaging.resizing import sample
from glassnet.ink.marks import Mark
from glassnet.nn import Array

# Lengths are in heights of the writing.
_LONG = 3  # no stroke of a digit is this long
_APART = 0.45  # nearer pieces belong to one line
_FAINT_LINE = 85  # of 255. A false line does less harm than a false wall, which cuts a number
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
    """A line or a wall."""

    place: float  # straightened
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


def find_grid(maps: Maps, ink: Array, marks: Sequence[Mark], size: float) -> Grid:
    """`ink` is the whole page's, and gives each rule its strength."""
    cell = np.divide(ink.shape, maps.lines.shape)
    strengths = sample(dilate(ink, (round(2 * cell[0]) | 1,) * 2), maps.lines.shape)
    line_pieces = _pieces(maps.lines * (maps.lines > _FAINT_LINE), strengths, size, cell)
    wall_pieces = _pieces((maps.walls * (maps.walls > LIKELY)).T, strengths.T, size, cell[::-1])
    line_bend = _bend(line_pieces, ink.shape, size, _slope_of_writing(marks, size))
    wall_bend = _bend(wall_pieces, ink.shape[::-1], size, -line_bend.weights[0])
    lines = _rules(line_pieces, line_bend, size, _LONG * size)
    walls = _rules(wall_pieces, wall_bend, size, 0.8 * size if lines[1:] else _LONG * size)
    grid = Grid(lines, walls, line_bend, wall_bend)
    return replace(grid, walls=_heeded(grid, marks, ink))


def _pieces(chances: Array, strengths: Array, size: float, cell: Array) -> list[Array]:
    """The middle of each run along the rows, as rows of (along, across, strength)."""
    regions, pieces = Regions(np.ascontiguousarray(chances > 0), corners=True), []
    for label, (down, across) in enumerate(regions.boxes, 1):
        if (across.stop - across.start) * cell[1] > 0.5 * size:
            weights = (regions.labels[down, across] == label) * chances[down, across].astype(float)
            along = np.arange(across.start, across.stop)
            middles = np.arange(down.start, down.stop) @ weights / weights.sum(axis=0)
            places = (np.stack([along, middles]) + 0.5) * cell[::-1, None]
            pieces.append(np.stack([*places, strengths[middles.round().astype(int), along]], 1))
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
        if sum(np.ptp(pieces[i][:, 0]) for i in group) >= shortest:
            points = np.concatenate([pieces[i] for i in group])
            place, strength = np.median([bend.straightened(*points.T[:2]), points[:, 2]], axis=1)
            rules.append(Rule(place, strength, points[:, :2]))
    longest = max((len(rule.points) for rule in rules), default=0)
    return [rule for rule in rules if len(rule.points) > longest / 6]


def _heeded(grid: Grid, marks: Sequence[Mark], ink: Array) -> list[Rule]:
    """The walls, less the pale ones that the writer ignored, as on squared paper."""
    boxes = np.array([mark.box for mark in marks])
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    lefts, rights = (grid.offset(boxes[:, side], middles) for side in (0, 2))
    pen = np.median([ink[mark.rows, mark.columns].max() for mark in marks])
    lightest = min((wall.strength for wall in grid.walls), default=0)
    pale = np.array([w.place for w in grid.walls if w.strength < min(pen / 2, 2 * lightest + 10)])
    margins = (rights - lefts)[:, None] / 5
    crossings = ((lefts[:, None] + margins < pale) & (pale < rights[:, None] - margins)).sum()
    pitch = np.median(np.diff(pale)) if pale[1:].size else np.inf
    by_chance = 3 * margins.sum() / pitch
    if crossings > max(by_chance / 2, 1):
        return [wall for wall in grid.walls if wall.place not in pale]
    return grid.walls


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
