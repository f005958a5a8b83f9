"""What people write and MNIST lacks, made up afresh for each epoch.

MNIST was written in the United States, with pens, one digit to a box. It has few crossed 7s,
hooked 1s, curled 9s or closed 4s, nothing drawn with a mouse, no damage from ruled paper, and
nothing that is not a digit. Points here are (row, column), and pictures are (n, 28, 28) bytes.
"""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glassnet import engine
from glassnet.errors import GlassnetError
from glassnet.nn import Array, Examples
from glassnet.nn.examples import wanted_outputs

Rng = np.random.Generator

_SIDE, _BOX, _CENTRE = 28, 20, 14
_COPIED, _CENTRED = 5000, 500  # pictures in one step

# A shape is strokes with | between. A stroke is a smooth curve through points on a 10 by 10 grid,
# and a point is two figures: across, then down. So "00 90|90 39" is a 7.
_RING_OF_9 = "81 50 11 13 45 83 81"
SHAPES = (
    (
        "50 11 05 28 59 88 95 81 50",
        "60 21 04 18 49 88 94 71 31",
        "30 03 17 49 88 94 60",
        "40 12 06 39 78 94 71 40 22",
        "50 11 05 28 59 88 95 81 50|90 09",
    ),
    (
        "50 59",
        "23 60|60 69",
        "16 60|60 69",
        "15 43 60|60 69",
        "22 50|50 59|19 99",
        "14 50|50 59|29 89",
        "31 50|50 59|29 89",
    ),
    (
        "12 30 60 82 65 09|09 99",
        "11 50 81 74 09|09 48 99",
        "12 40 81 75 38 09 07 37 69 99",
        "23 11 40 72 55 18 29 99",
        "10 60 82 64 26 09|09 99",
    ),
    (
        "11 40 71 73 34|34 75 87 59 08",
        "10 80|80 34|34 75 87 59 08",
        "10 60 82 64 24|24 75 97 69 19",
        "12 40 81 73 44|44 85 88 49 17",
    ),
    (
        "70 06|06 96|70 79",
        "60 07|07 97|60 69",
        "20 05|05 95|70 79",
        "50 06|06 96|63 69",
        "40 16|16 96|64 59",
        "10 14 35 85|80 89",
        "10 15|15 85|80 89",
    ),
    (
        "90 20|20 14|14 53 85 87 59 08",
        "80 10|10 14|14 64 96 79 19",
        "90 30 12 34 75 87 59 08",
        "90 20|20 23|23 64 86 58 19",
    ),
    (
        "70 31 05 18 49 88 86 54 16",
        "81 50 12 06 29 69 97 74 34 06",
        "60 24 17 49 87 65 26",
        "80 31 14 17 49 88 75 45 28",
    ),
    (
        "00 90|90 39",
        "00 90|90 39|25 95",
        "02 00|00 90|90 49",
        "02 10|10 80|80 49|35 95",
        "00 90|90 55 49",
        "00 80|80 79|45 95",
        "01 20 51 80|80 39|24 84",
        "10 80|80 79",
    ),
    (
        "50 11 23 55 87 59 17 45 73 81 50",
        "50 21 23 54 83 81 50|54 16 18 59 98 96 54",
        "81 40 12 44 87 59 18 35 91",
    ),
    (
        f"{_RING_OF_9}|81 85 78 49 18",
        f"{_RING_OF_9}|81 86 69 19",
        f"{_RING_OF_9}|81 89",
        f"{_RING_OF_9}|83 49",
        "83 55 14 11 50 82 86 59 17",
    ),
)
_DOODLES = (
    "05 95",
    "04 45 94",
    "00 99|90 09",
    "05 95|50 59",
    "03 93|06 96",
    "09 10|10 56|56 80|80 99",
    "00 29|29 53|53 79|79 90",
    "09 50|50 99|26 86",
    "10 19|10 90|14 74|19 99",
    "05 22 47 62 87 94",
    "00 90|90 02|02 93|93 05|05 96|96 08|08 99",
    "30 39|60 69|03 93|06 96",
    "10 19|90 15|15 99",
    "09 10|10 89|89 90",
    "10 19|10 90|14 74",
    "10 19|10 71 83 15|15 99",
    "02 07|03 22 43 47|43 72 93 97",
    "00 90|50 59",
    "05 95|62 95|68 95",
)


def rewrite(
    examples: Examples, world_styles: float, non_digits: float, rng: Rng
) -> Iterator[Examples]:
    """Write some of MNIST's digits in other styles, and replace some with what is no digit.

    The wanted answer to a non-digit is a tenth for each class, which teaches the network doubt.
    The examples are given after each short step, and only the last time are all done.
    """
    inputs, labels = np.empty_like(examples.inputs, order="C"), np.array(examples.targets)
    is_labelled = labels.ndim == 1 and labels.max() <= 9
    if inputs.shape[1:] != (_SIDE, _SIDE, 1) or inputs.dtype != np.uint8 or not is_labelled:
        raise GlassnetError("World styles and non-digits are for MNIST's digits, as bytes.")
    pictures, luck = inputs[..., 0], rng.random(len(labels))
    so_far = Examples(inputs, labels, examples.weights)
    for at in range(0, len(inputs), _COPIED):
        inputs[at : at + _COPIED] = np.asarray(examples.inputs)[at : at + _COPIED]
        yield so_far

    def change(is_chosen: Array, how: Callable[[Array, Rng], Array]) -> Iterator[Examples]:
        if (rows := np.flatnonzero(is_chosen)).size:
            changed = how(pictures[rows], rng)
            for at in range(0, len(rows), _CENTRED):
                yield so_far
                pictures[rows[at : at + _CENTRED]] = _centred(changed[at : at + _CENTRED])
        yield so_far

    is_penned = luck < world_styles / 2
    is_altered = ~is_penned & (luck < world_styles * 1.5)
    yield from change(is_altered & (labels == 1), hooked_ones)
    yield from change(is_altered & (labels == 7), crossed_sevens)
    is_turned = is_altered & (labels == 6) & (luck < world_styles)
    yield from change(is_turned, lambda sixes, _: sixes[:, ::-1, ::-1])
    labels[is_turned] = 9  # a 6 upside down is a 9 with a curled tail
    for digit, shapes in enumerate(SHAPES):
        rows = is_penned & (labels == digit)
        pictures[rows] = penned(shapes, int(rows.sum()), rng)
        yield so_far
    wear = rng.random(len(labels)) / max(world_styles, 1e-9)
    yield from change(wear < 0.3, broken)
    yield from change((wear > 0.2) & (wear < 0.45), littered)
    if not non_digits:
        return

    kind = (1 - luck) / non_digits  # under 1 for the rows to replace
    is_replaced, is_doodle = kind < 1, kind < 0.2
    yield from change(~is_doodle & (kind < 0.25), blots)
    yield from change((kind >= 0.25) & (kind < 0.37), stacked_pairs)
    yield from change(is_replaced & (kind >= 0.37), touching_pairs)
    pictures[is_doodle] = penned(_DOODLES, int(is_doodle.sum()), rng)
    targets = wanted_outputs(labels, len(SHAPES))
    targets[is_replaced] = 1 / len(SHAPES)
    yield Examples(inputs, targets, examples.weights)


def hooked_ones(ones: Array, rng: Rng) -> Array:
    """Give 1s an upstroke, from a flick to most of their height, and give some a foot."""
    count, pictures = len(ones), ones.copy()
    top, bottom, pen = _stem(ones, 0.05), _stem(ones, 0.95), _pen_widths(ones)
    lean = np.arctan2(top[:, 1] - bottom[:, 1], bottom[:, 0] - top[:, 0])
    # Any flatter than this, and it would be the roof of a 7.
    angle = np.minimum(lean + rng.uniform(0.4, 0.95, count), 1.0)
    length = rng.uniform(4, 13, count)
    tip = top + length[:, None] * np.stack([np.cos(angle), -np.sin(angle)], axis=1)
    sag = length[:, None] * rng.uniform(0, 0.08, (count, 1))
    engine.painter().draw_lines(pictures, np.stack([top, (top + tip) / 2 + sag, tip], axis=1), pen)
    has_foot = (rng.random(count) < 0.4) & (length < 10)
    engine.painter().draw_lines(pictures, _bars(bottom, rng), np.where(has_foot, pen, -1))
    return pictures


def crossed_sevens(sevens: Array, rng: Rng) -> Array:
    pictures = sevens.copy()
    crossing = _stem(sevens, rng.uniform(0.45, 0.65, len(sevens)))
    engine.painter().draw_lines(pictures, _bars(crossing, rng), _pen_widths(sevens))
    return pictures


def broken(digits: Array, rng: Rng) -> Array:
    """With a narrow gap, as where a pen skipped or a ruled line was taken away."""
    gaps = np.zeros_like(digits)
    engine.painter().draw_lines(
        gaps, _dashes(len(digits), 5, 12, rng), rng.uniform(0.8, 2, len(digits))
    )
    pictures, is_gap = digits.copy(), gaps > 0
    pictures[is_gap] = digits[is_gap] * (1 - gaps[is_gap] / np.float32(255))
    return pictures


def littered(digits: Array, rng: Rng) -> Array:
    """With a speck, or a scrap of a ruled line or of a neighbour."""
    pictures = digits.copy()
    engine.painter().draw_lines(
        pictures, _dashes(len(digits), 9, 2.5, rng), rng.uniform(0.5, 1.8, len(digits))
    )
    return pictures


def blots(digits: Array, rng: Rng) -> Array:
    """Solid shapes in their place, like stains and punched holes."""
    count, pictures = len(digits), np.zeros_like(digits)
    pens = rng.uniform(12, 18, count)
    reach = (_BOX - pens)[:, None, None] / 2
    engine.painter().draw_lines(pictures, _CENTRE + reach * rng.uniform(-1, 1, (count, 4, 2)), pens)
    return pictures


def touching_pairs(digits: Array, rng: Rng) -> Array:
    """Each digit run together with another, and the two shrunk to fit where one should be."""
    count = len(digits)
    pair = (digits, digits[rng.permutation(count)])
    (left, first_end), (second_start, right) = (_extent(half.max(axis=1)) for half in pair)
    gap = first_end - second_start - rng.uniform(-1, 2, count)  # how far the second one moves
    gap = np.maximum(gap, 9)  # or two 1s would make one thick 1
    shrink = np.maximum((right + gap - left + 1) / _BOX, 1)
    maps = np.zeros((count, 2, 3), np.float32)
    maps[:, 0, 0] = maps[:, 1, 1] = shrink
    bends, thicker = np.zeros((count, 2, 2, 2), np.float32), rng.random(count, np.float32)
    halves = np.empty((2, *digits.shape, 1), np.uint8)
    for half, moved, out in zip(pair, (0, gap), halves, strict=True):
        maps[:, 0, 2] = _CENTRE * (1 - shrink) + rng.uniform(-2, 2, count)
        maps[:, 1, 2] = (left + right + gap) / 2 - moved - _CENTRE * shrink
        engine.painter().warp(half[..., None].copy(), maps, bends, thicker, False, out)
    joined: Array = halves.max(axis=0)[..., 0]
    return joined


def stacked_pairs(digits: Array, rng: Rng) -> Array:
    """The same, with one above the other, as where two lines of writing meet."""
    return touching_pairs(digits.swapaxes(1, 2), rng).swapaxes(1, 2)


def penned(shapes: tuple[str, ...], count: int, rng: Rng) -> Array:
    """Pictures of these shapes, by an unsteady hand with a round pen."""
    pictures = np.zeros((count, _SIDE, _SIDE), np.uint8)
    for shape, batch in zip(shapes, np.array_split(pictures, len(shapes)), strict=True):
        pens = rng.uniform(1.3, 3.3, len(batch))
        paths = pen_paths(shape, len(batch), rng)
        points = np.concatenate(paths, axis=1)
        low, high = points.min(axis=1, keepdims=True), points.max(axis=1, keepdims=True)
        scale = (_BOX - pens[:, None, None]) / (high - low).max(axis=2, keepdims=True)
        for path in paths:
            engine.painter().draw_lines(batch, (path - (low + high) / 2) * scale + _CENTRE, pens)
    return _centred(pictures[rng.permutation(count)])


def pen_paths(shape: str, count: int, rng: Rng) -> list[Array]:
    """For each stroke of a shape, `count` attempts at it: (count, points, 2), about 9 high."""
    grid = np.moveaxis(np.indices((10, 10)), 0, 2) + rng.normal(0, 0.33, (count, 10, 10, 2))
    grid[..., 0] += rng.uniform(-1, 1, (count, 1, 1)) * np.sin(grid[..., 0] * np.pi / 9)  # waist
    grid[..., 1] *= rng.uniform(0.45, 1, (count, 1, 1))  # width
    grid[..., 1] -= rng.uniform(-0.1, 0.25, (count, 1, 1)) * grid[..., 0]  # slant
    paths = []
    for stroke in shape.split("|"):
        columns, rows = np.array([divmod(int(point), 10) for point in stroke.split()]).T
        paths.append(spline_weights(len(rows), 4 * len(rows)) @ grid[:, rows, columns])
    return paths


def spline_weights(knots: int, points: int) -> Array:
    """(points, knots): SciPy's CubicSpline through evenly spaced knots, which a browser lacks."""
    at = np.linspace(0, 1, knots)

    def terms(t: Array) -> Array:
        return np.hstack([np.vander(t, min(knots, 4)), (t[:, None] - at[2:-2]).clip(0) ** 3])

    weights: Array = terms(np.linspace(0, 1, points)) @ np.linalg.inv(terms(at))
    return weights


def _bars(middles: Array, rng: Rng) -> Array:
    """Short strokes through these points, more or less level."""
    slope = rng.normal(-0.05, 0.1, len(middles))
    direction = np.stack([slope, np.ones_like(slope)], axis=1)
    ends = rng.uniform(2.5, 6, (len(middles), 2, 1)) * [[-1], [1]]
    bars: Array = middles[:, None] + ends * direction[:, None]
    return bars


def _dashes(count: int, spread: float, reach: float, rng: Rng) -> Array:
    """Straight strokes at any angle, with their middles up to `spread` from the centre."""
    middles = _CENTRE + rng.uniform(-spread, spread, (count, 1, 2))
    dashes: Array = middles + rng.uniform(-reach, reach, (count, 1, 2)) * [[-1], [1]]
    return dashes


def _stem(pictures: Array, depth: float | Array) -> Array:
    """The middle of the ink's rightmost stroke, at that fraction of the way down the digit."""
    top, bottom = _extent(pictures.max(axis=2))
    rows = np.rint(top + depth * (bottom - top)).astype(int)
    line = pictures[np.arange(len(pictures)), rows]
    columns = np.arange(_SIDE)
    ink = line * (columns > _extent(line)[1][:, None] - 5)
    return np.stack([rows, ink @ columns / np.maximum(ink.sum(axis=1), 1)], axis=1)


def _pen_widths(pictures: Array) -> Array:
    """Judged from the lower part, where a 1 or a 7 is a single stroke."""
    widths: Array = np.clip(pictures[:, 17:21].sum(axis=(1, 2)) / 255 / 4 * 0.8, 1.2, 3.2)
    return widths


def _extent(lines: Array) -> tuple[Array, Array]:
    """The first and last inked place along each line."""
    is_inked = lines > lines.max(axis=1, keepdims=True) // 2
    return is_inked.argmax(axis=1), _SIDE - 1 - is_inked[:, ::-1].argmax(axis=1)


def _centred(pictures: Array) -> Array:
    """Moved by whole pixels until the centre of mass is where MNIST has it."""
    inks = (pictures.sum(axis, np.uint16) for axis in (2, 1))
    tops, lefts = (
        np.rint(ink @ np.arange(_SIDE) / np.maximum(ink.sum(axis=1), 1)).astype(int) for ink in inks
    )
    padded = np.pad(pictures, [(0, 0), (_CENTRE, _CENTRE), (_CENTRE, _CENTRE)])
    windows = sliding_window_view(padded, (_SIDE, _SIDE), axis=(1, 2))
    moved: Array = windows[np.arange(len(pictures)), tops, lefts]
    return moved
