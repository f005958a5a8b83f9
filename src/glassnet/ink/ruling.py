"""Rubbing out ruled lines, squares and frames, while keeping the strokes that cross them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from glassnet.imaging.morphology import along_rows, closing, dilate, opening
from glassnet.imaging.regions import Regions
from glassnet.nn import Array

FAINTEST_INK = 14

_COARSE_SIDE = 400  # lines are sought in a copy about this large
_LENGTH = 0.3  # the least length of a line, as a part of the picture's longer side
_STEEPEST = 0.3  # about 17 degrees
_SLENDER = 14  # a line is at least this many times longer than it is thick
_MANY = 5  # with this many lines, shorter ones beside them are lines too
_EVERYWHERE = 7  # and with this many, so is any long run, wherever it lies
_BEND = 0.06  # how far a line's slope may be from the others', through perspective or curl
_STRIDE = 4
_PALER = 0.6  # lines this much paler than the pen were not written with it


class _Lines(NamedTuple):
    """Lines that run more or less along the rows of a picture."""

    band: Array  # where they are
    lengths: Array  # of each, in pixels
    strength: float  # how dark the usual one is
    thickness: float  # and how thick
    slope: float  # in rows for each column


def without_ruling(ink: Array) -> Array:
    """The ink, less its long straight lines, unless those are the strokes of large digits."""
    is_inked = ink > max(FAINTEST_INK, ink.max() // 10)
    height, width = _span(is_inked.any(axis=1)), _span(is_inked.any(axis=0))
    if width < 0.5 * ink.shape[1] and height < 0.9 * len(ink):
        return ink
    length = _LENGTH * max(ink.shape)
    level = _find_lines(ink, length)
    if level and len(level.lengths) > 1:  # the walls of a row of boxes may be short
        length = np.clip(0.8 * _span(level.band.any(axis=1)), length / 5, length)
    upright = _find_lines(ink.T, length)

    is_ruled = _outdo_digits(level, upright, height, width)
    if level and level.lengths.max() > 0.6 * width:
        # A lone digit that is cropped close also runs off both sides, but is taller than wide.
        runs_off = width == ink.shape[1] and (height < 0.9 * len(ink) or width >= height)
        is_ruled |= level.lengths.max() > 0.9 * width and (runs_off or width > 2 * height)
        if is_ruled or _is_pale(level, ink):
            ink = _rub_out(ink, level)
    if upright and upright.lengths.max() > 0.75 * height:
        is_stem = len(upright.lengths) == 1 and upright.lengths[0] < 0.95 * len(ink)
        if (is_ruled and not is_stem) or _is_pale(upright, ink.T):
            ink = _rub_out(ink.T, upright).T
    return np.ascontiguousarray(ink)


def _outdo_digits(level: _Lines | None, upright: _Lines | None, height: int, width: int) -> bool:
    """Whether there is more straight line than digits of that height and width could hold."""
    total = from_side_to_side = 0
    for lines, extent in ((level, width), (upright, height)):
        if lines:
            total += lines.lengths.sum()
            from_side_to_side += lines.lengths[lines.lengths > 0.88 * extent].sum()
    size = max(height, width)
    return total > 6 * size or from_side_to_side > 2.6 * size


def _is_pale(lines: _Lines, ink: Array) -> bool:
    is_long = lines.lengths.max() > 0.7 * ink.shape[1]
    return bool(is_long and np.count_nonzero(ink > lines.strength / _PALER) > ink.shape[1] / 2)


def _find_lines(ink: Array, length: float) -> _Lines | None:
    ink = np.ascontiguousarray(ink)
    cell = math.ceil(max(ink.shape) / _COARSE_SIDE)
    coarse = coarsened(ink, cell)
    if min(coarse.shape) < 3:
        return None
    coarse = dilate(closing(coarse, (1, 3)), (3, 1))  # lines have gaps, and paper bends
    run = max(2, min(round(length / cell), coarse.shape[1] - 2))
    straight, slope = straight_parts(coarse, run, FAINTEST_INK)
    if straight.max() <= FAINTEST_INK:
        return None
    crest = dilate(straight, (5, 1))
    usual = np.quantile(crest[straight > FAINTEST_INK], 0.3)  # a stroke on a line must not cut it
    regions = Regions(straight > np.clip(crest / 2, FAINTEST_INK, max(0.7 * usual, FAINTEST_INK)))

    labels, boxes = regions.labels, regions.boxes
    lengths = np.array([across.stop - across.start for _, across in boxes])
    is_long = np.r_[False, lengths > 0.75 * lengths.max()]
    # A short one is a stroke, unless it was cut short by the picture's border.
    is_line = is_long | (is_long.sum() >= _MANY) & np.r_[False, lengths > 0.5 * lengths.max()]
    is_line[np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]] = True
    is_line[0] = False
    band = _enlarged(dilate(is_line[labels], (3, 3)), cell, ink.shape)
    crests = is_long[labels] & (coarse >= dilate(coarse, (5, 1)))
    crests[1:] &= ~crests[:-1]  # a broad stroke counts no more than a thin line
    strength = float(np.median(coarse[crests if crests.any() else is_long[labels]]))
    is_core = (band & (ink > strength / 2))[:, :: 2 * cell]
    ends = np.flatnonzero(np.diff(is_core.T, prepend=False, append=False))
    thickness = float(np.quantile(ends[1::2] - ends[::2], 0.4)) if ends.size else 1.0
    if lengths.max() * cell <= _SLENDER * thickness:
        return None
    return _Lines(band, lengths[is_line[1:]] * cell, strength, thickness, slope)


def straight_parts(ink: Array, length: int, faintest: int) -> tuple[Array, float]:
    """At each pixel, the strongest straight run of that length through it; and their main slope."""
    height, width = ink.shape
    margin = math.ceil(_STEEPEST * width / 2) + 1
    # Columns are stored as rows, so that sliding each up or down is one quick copy.
    columns = np.pad(ink.T, [(0, 0), (2 * margin, 2 * margin)])
    slides = np.lib.stride_tricks.sliding_window_view(columns, height + 2 * margin, axis=1)
    straight, index = np.zeros_like(ink), np.arange(width)
    steps = math.ceil(_STEEPEST * length / 2)
    slopes, votes = np.linspace(-_STEEPEST, _STEEPEST, 2 * steps + 1), []
    for slope in slopes:
        drop = np.rint(slope * (index - width / 2)).astype(int)
        weakest = along_rows(np.minimum, slides[index, margin + drop].T, length)
        votes.append(np.count_nonzero(weakest > faintest))
        if votes[-1]:
            padded = np.pad(weakest, [(0, 0), (length - 1, length - 1)])
            runs = along_rows(np.maximum, padded, length).T
            back = np.lib.stride_tricks.sliding_window_view(runs, height, axis=1)
            np.maximum(straight, back[index, margin - drop].T, out=straight)
    return straight, float(np.dot(slopes, votes) / max(sum(votes), 1))


def _rub_out(ink: Array, lines: _Lines) -> Array:
    """Take out what runs on along the lines, but keep what is clearly thicker or darker."""
    ink = np.ascontiguousarray(ink)
    thicker = opening(ink, (round(1.5 * lines.thickness) + 2, 1))
    length = min(max(ink.shape) // 16, lines.lengths.min() // 4)
    # Taking several columns as one is quicker, and bridges the gaps in a faint line.
    bridged = dilate(ink, (1, _STRIDE + 1))[:, ::_STRIDE].copy()
    onwards = _runs_on(bridged, lines.slope, length)
    backwards = _runs_on(bridged[::-1, ::-1].copy(), lines.slope, length)[::-1, ::-1]
    runs = dilate(np.maximum(onwards, backwards), (3, 3))
    is_line = ink // 2 <= runs.repeat(_STRIDE, axis=1)[:, : ink.shape[1]]
    is_line &= ink <= min(round(1.5 * lines.strength), 255)
    if np.count_nonzero(lines.lengths > _LENGTH * max(ink.shape)) < _EVERYWHERE:
        is_line &= lines.band
    return np.where(is_line, thicker, ink)


def _runs_on(ink: Array, slope: float, length: int) -> Array:
    """At each pixel, the strongest run that goes at least this far right, at about this slope."""
    covered = 1
    while (pixels := covered * _STRIDE) < length:
        play, drop = round(_BEND * pixels + 0.2), round(slope * pixels)
        further = np.roll(dilate(ink, (2 * play + 1, 1)), -drop, axis=0)
        ink = np.minimum(ink, np.pad(further[:, covered:], [(0, 0), (0, covered)]))
        covered *= 2
    return ink


def coarsened(ink: Array, cell: int) -> Array:
    """Shrunk so that thin lines stay as strong as they were."""
    start = min(cell, *ink.shape) // 2
    return dilate(ink, (cell | 1, cell | 1))[start::cell, start::cell]


def _span(flags: ArrayLike) -> int:
    places = np.flatnonzero(flags)
    return int(places[-1] - places[0] + 1) if places.size else 0


def _enlarged(coarse: Array, cell: int, shape: tuple[int, ...]) -> Array:
    padded = np.pad(coarse, (0, 1), "edge")
    return padded.repeat(cell, axis=1).repeat(cell, axis=0)[: shape[0], : shape[1]]
