"""Finding a note, a card or a board that lies within a photo, so that the rest can be left out."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from glassnet.imaging.colours import coloured, grey
from glassnet.imaging.filters import CROSS, extreme_under, nearest
from glassnet.imaging.morphology import closing, dilate, opening
from glassnet.imaging.regions import Regions
from glassnet.imaging.resizing import resize, sample, shrink
from glassnet.nn import Array

Box = tuple[int, int, int, int]  # left, top, right, bottom

_SIDE = 160  # the note is sought in a copy this large
_STROKES = (7, 7)  # in which writing is narrower than this
_SMALLEST, _LARGEST = 0.03, 0.75  # as parts of the picture. A larger page needs no cutting out
_DEEPEST_SHADE = 0.35  # a shadow leaves at least this much of the light
_TURNS = np.radians(np.arange(0, 180, 3))


@dataclass(frozen=True, eq=False)
class Note:
    box: Box  # in the picture's pixels
    outside: Array  # a coarse mask of what in that box is not the note
    backdrop: Array  # and the colour of the nearest paper
    may_lie_on_page: bool  # it is darker than its surroundings, as a phone or an eraser would be

    def alone(self, crop: Array) -> Array:
        """The box's part of the picture, at any scale, with paper painted over its corners."""
        backdrop = self.backdrop if crop.ndim == 3 else grey(self.backdrop)
        outside = resize(self.outside, crop.shape[:2], "bilinear")
        is_outside, painted = outside > 0, crop.copy()
        share = outside[is_outside].astype(np.uint16).reshape(-1, *[1] * (crop.ndim - 2))
        paper = resize(backdrop, crop.shape[:2], "bilinear")[is_outside]
        painted[is_outside] = (paper * share + crop[is_outside] * (255 - share) + 127) // 255
        return painted


def find_note(picture: Array) -> Note | None:
    """The plain, four-cornered patches that differ from what surrounds them, taken as one."""
    if min(picture.shape[:2]) < _SIDE:
        return None
    sides = picture.shape[1::-1]
    size = [max(1, round(side * _SIDE / max(sides))) for side in sides]
    small = shrink(sample(picture, (3 * size[1], 3 * size[0])), 3, 3)
    planes = coloured(small).transpose(2, 0, 1).copy()
    paper = opening(closing(planes, _STROKES), _STROKES)
    plain, whole = np.zeros((2, *paper.shape[1:]), bool)
    for patch in _enclosed_patches(paper):
        outline = _outline_if_oblong(patch)
        if outline is not None and _stands_out(paper, patch, outline):
            plain |= patch
            whole |= outline
    inside = extreme_under(np.minimum, whole, CROSS, outside=1)
    if not inside.any() or whole.all():
        return None

    spans = (np.flatnonzero(whole.any(axis=axis)) for axis in (1, 0))
    rows, columns = window = tuple(slice(span[0], span[-1] + 1) for span in spans)
    corners = np.array([columns.start, rows.start, columns.stop, rows.stop])
    return Note(
        tuple(np.rint(corners * np.tile(np.divide(sides, size), 2)).astype(int).tolist()),
        ~inside[window] * np.uint8(255),
        paper.transpose(1, 2, 0)[nearest(inside & plain)][window],
        bool(np.median(paper[:, plain]) < np.median(paper[:, ~whole])),
    )


def _enclosed_patches(paper: Array) -> Iterator[Array]:
    """Each large area of one colour that mostly keeps off the border, with its shaded parts."""
    brightest = dilate(paper, (3, 3))
    steps = brightest - ~dilate(~paper, (3, 3))
    regions = Regions((steps <= brightest // 12 + 6).all(axis=0))
    labels, count = regions.labels, regions.count
    border = np.r_[labels[0], labels[-1], labels[:, 0], labels[:, -1]]
    areas = np.bincount(labels.ravel())
    areas[np.bincount(border, minlength=count + 1) > 1.5 * np.sqrt(areas)] = 0
    areas[0] = 0
    while (largest := areas.max()) > _SMALLEST / 2 * labels.size:
        patch = labels == areas.argmax()
        areas[areas.argmax()] = 0
        colour = paper[:, patch].mean(axis=1)
        for label in np.unique(labels[dilate(patch, (11, 11))]):
            if areas[label] > largest / 30 and _is_shade_of(colour, paper[:, labels == label]):
                patch |= labels == label
                areas[label] = 0
        yield patch


def _is_shade_of(colour: Array, pixels: Array) -> bool:
    """Whether more light or less would turn the one into the other."""
    light = (np.median(pixels, axis=1) + 1) / (colour + 1)
    is_same_tint = light.max() < 1.25 * light.min()
    return bool(is_same_tint and _DEEPEST_SHADE < light.mean() < 1 / _DEEPEST_SHADE)


def _stands_out(paper: Array, patch: Array, outline: Array) -> bool:
    """The inside of a large 0 may be oblong too, and so is the shadow of the phone."""
    colour, around = paper[:, patch].mean(axis=1), paper[:, ~outline]
    contrast = colour - np.median(around, axis=1)
    reaches_in = outline[[0, 1, -2, -1]].any() or outline[:, [0, 1, -2, -1]].any()
    signs_of_shadow = [contrast.mean() < 0, reaches_in, _is_shade_of(colour, around)]
    return bool(abs(contrast).max() > 20 and sum(map(bool, signs_of_shadow)) < 2)


def _outline_if_oblong(patch: Array) -> Array | None:
    """The patch without its holes and dents, if it nearly fills a rectangle at some angle."""
    places = np.indices(patch.shape, np.float32)
    outline, spans = np.ones_like(patch), []
    for turn in _TURNS.tolist():
        along = places[0] * math.sin(turn) + places[1] * math.cos(turn)
        first, last = along[patch].min(), along[patch].max()
        outline &= (first <= along) & (along <= last)
        spans.append(last - first + 1)
    sides = np.reshape(spans, (2, -1))  # each beside the one at right angles to it
    tightest = sides[:, sides.prod(axis=0).argmin()]
    is_oblong = outline.sum() > 0.82 * tightest.prod() and tightest.max() < 5 * tightest.min()
    is_whole = patch.sum() > 0.8 * outline.sum()  # a square 0 is mostly hole
    return outline if is_oblong and is_whole and _SMALLEST < outline.mean() < _LARGEST else None
