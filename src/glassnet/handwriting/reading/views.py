"""Running the line reader, with test-time augmentation: a doubtful phrase is read at five sizes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from glassnet import engine
from glassnet.handwriting.layout.phrases import Phrase
from glassnet.handwriting.reading.spelling import Spelling, View, spell
from glassnet.imaging.morphology import dilate
from glassnet.imaging.resizing import shrink
from glassnet.kinds.lines.encoder import HEIGHT, MARGIN, STRIDE, as_strip
from glassnet.nn import Array, Network, Ragged


class Zoom(NamedTuple):
    down: float  # the height of a digit in the strip, in pixels
    across: float  # and what it would be at the scale of the strip's width
    shows_walls: bool = False  # a 1 that touches one may have been taken for a part of it
    broadest: float = math.inf  # pen, in the strip's pixels


class Reading(NamedTuple):
    phrase: Phrase
    spelling: Spelling


class Look(NamedTuple):
    phrase: Phrase
    strip: Array
    view: View


_ZOOMS = (
    Zoom(19, 21, shows_walls=True),
    Zoom(16, 17, broadest=2),
    Zoom(22, 26, broadest=2.4),
    Zoom(18, 25, broadest=2),
    Zoom(21, 19, shows_walls=True, broadest=2.4),
)
_CLEAR = 0.98  # with this confidence, one look is enough
_BORDER = 1.1  # of paper on each side, in heights. A faint figure may have made no mark
_THINNEST = 0.8  # pen, in the strip's pixels


def read_phrases(looks: Sequence[Look], tone: Array, network: Network) -> list[Reading]:
    """From a first look at each phrase, and more at the doubtful ones."""
    readings = [Reading(phrase, spell([view], phrase)) for phrase, _, view in looks]
    doubtful = [i for i, reading in enumerate(readings) if not _is_clear(reading)]
    more = iter(look_at([looks[i].phrase for i in doubtful], tone, network, _ZOOMS[1:]))
    for i in doubtful:
        views = [looks[i].view, *(next(more).view for _ in _ZOOMS[1:])]
        readings[i] = readings[i]._replace(spelling=spell(views, looks[i].phrase))
    return readings


def _is_clear(reading: Reading) -> bool:
    """In a cell, a digit too many may be a wall."""
    phrase, spelling = reading
    digits = sum(symbol.text.isdigit() for symbol in spelling.symbols)
    return spelling.confidence >= _CLEAR and not (phrase.is_cell and digits > phrase.figures > 0)


def look_at(
    phrases: Sequence[Phrase], tone: Array, network: Network, zooms: Sequence[Zoom] = _ZOOMS[:1]
) -> list[Look]:
    """Show the network each phrase of a grey picture with dark ink, at each zoom."""
    cuts = [(phrase, *_cut(phrase, zoom, tone)) for phrase in phrases for zoom in zooms]
    outputs = engine.predict(network, Ragged.of(strip for _, strip, _ in cuts)) if cuts else []
    return [
        Look(phrase, strip, View(each, places))
        for (phrase, strip, places), each in zip(cuts, outputs, strict=True)
    ]


def _cut(phrase: Phrase, zoom: Zoom, tone: Array) -> tuple[Array, Array]:
    """The phrase as a strip, and the x of each of the network's steps along that."""
    size, (left, right) = phrase.size, phrase.ends
    insets = size * np.where(np.equal(phrase.view, phrase.room) & zoom.shows_walls, -0.2, 0.12)
    start = max(left - _BORDER * size, min(phrase.view[0] + insets[0], left))
    end = min(right + _BORDER * size, max(phrase.view[1] - insets[1], right))
    across, down = size / zoom.across, size / zoom.down  # a strip's pixel, in the page's
    width = max(round((end - start) / across), 4)

    # Sampled twice as finely as the strip, at right angles to the middle of the line.
    x = start + (np.arange(2 * width) + 0.5) * across / 2
    turn = np.arctan(phrase.middle.deriv()(x.clip(left, right)))
    y = phrase.middle(x.clip(left, right)) + np.tan(turn) * (x - x.clip(left, right))
    depth = (np.arange(2 * HEIGHT)[:, None] + 0.5 - HEIGHT) * down / 2
    rows, columns = y + depth * np.cos(turn), x - depth * np.sin(turn)
    pen = np.clip(phrase.pen, _THINNEST * down, None if phrase.is_faint else zoom.broadest * down)
    fine = _sampled(tone, rows, columns, down, round((pen - phrase.pen) / 2))
    strip = as_strip(shrink(fine, 2, 2))
    return strip, start + (np.arange(STRIDE / 2, len(strip), STRIDE) - MARGIN) * across


def _sampled(tone: Array, rows: Array, columns: Array, pixel: float, thickening: int) -> Array:
    """The picture at those places, with blank paper beyond its edges."""
    top, left = (
        min(max(math.floor(places.min()) - 1, 0), side - 1)
        for places, side in zip((rows, columns), tone.shape, strict=True)
    )
    patch = tone[top : max(int(rows.max()), top) + 2, left : max(int(columns.max()), left) + 2]
    paper = np.quantile(patch[::3, ::3], 0.6)
    if thickening > 0:  # or a hairline would fade away as it shrinks
        patch = ~dilate(~patch, (2 * thickening + 1,) * 2)
    if thickening < 0:  # or a broad 1 would pass for a blotted 8
        patch = dilate(patch, (1 - 2 * thickening,) * 2)
    factor = max(1, round(pixel / 2))
    patch = np.pad(shrink(patch, factor, factor), 1, constant_values=paper).astype(np.float32)
    y = ((rows - top) / factor + 0.5).clip(0, len(patch) - 1.001)
    x = ((columns - left) / factor + 0.5).clip(0, patch.shape[1] - 1.001)
    row, column = y.astype(int), x.astype(int)
    upper, lower = (
        patch[at, column] + (x - column) * (patch[at, column + 1] - patch[at, column])
        for at in (row, row + 1)
    )
    sampled: Array = np.rint(upper + (y - row) * (lower - upper)).astype(np.uint8)
    return sampled
