"""One digit as MNIST would have it: light on dark, 20 pixels large, centred by mass in 28x28."""

import numpy as np

from glassnet.imaging.filters import extreme_under
from glassnet.imaging.resizing import Filter, resize
from glassnet.ink.marks import Mark, pen_width
from glassnet.nn import Array

SIDE, BOX, CENTRE = 28, 20, 14

_FINE = 3  # strokes are adjusted on a grid this many times finer
_THINNEST, _THICKEST = 2.2, 3.6  # most of MNIST's strokes are within these widths, in pixels
_REACH = 0.35  # a piece belongs to a digit if it is this near, as a part of the digit's size


def prepare_digit(picture: Array) -> Array | None:
    """The picture's main figure as (28, 28) bytes, or None if the picture is blank."""
    from glassnet.ink.writing import find_writing  # here, since a drawing pad does without it

    writing = find_writing(picture)
    return as_mnist(_main_figure(writing.marks, writing.page)) if writing.marks else None


def as_mnist(mark: Mark) -> Array:
    fine = _fitted(mark.patch(), BOX * _FINE)
    width = pen_width(fine)
    if width < _THINNEST * _FINE:
        fine = _thickened(fine, (_THINNEST * _FINE - width) / 2)
    elif width > _THICKEST * _FINE:
        fine = 1 - _thickened(1 - np.pad(fine, 1), min((width - _THICKEST * _FINE) / 2, 2), 1)
    small = _resized(_trimmed(fine), BOX, "hamming")
    small = np.rint(small.clip(0) * (255 / small.max())).astype(np.uint8)

    frame = np.zeros((SIDE, SIDE), np.uint8)
    top, left = (
        min(max(round(CENTRE - np.arange(len(mass)) @ mass / mass.sum()), 0), SIDE - len(mass))
        for mass in (small.sum(axis=1), small.sum(axis=0))
    )
    frame[top : top + len(small), left : left + small.shape[1]] = small
    return frame


def _main_figure(marks: list[Mark], shape: tuple[int, ...]) -> Mark:
    """The most prominent mark, with the other pieces of the same digit."""

    def prominence(mark: Mark) -> float:
        off_centre = np.hypot(
            mark.rows.mean() / shape[0] - 0.5, mark.columns.mean() / shape[1] - 0.5
        )
        return float(mark.height * mark.cover.sum() ** 0.5 * (1 - off_centre))

    figure, *others = sorted(marks, key=prominence, reverse=True)[:40]
    pen = figure.pen_width
    while others:
        near = [mark for mark in others if _belongs(mark, figure, pen)]
        if not near:
            break
        figure, others = Mark.of([figure, *near]), [mark for mark in others if mark not in near]
    return figure


def _belongs(piece: Mark, figure: Mark, pen: float) -> bool:
    """The smaller a piece, the nearer it must be, or it is likelier to be a speck."""
    reach = min(_REACH * figure.size, piece.size) + pen
    return piece.size > pen / 2 and figure.gap_to(piece) <= reach


def _fitted(patch: Array, side: int) -> Array:
    """Resized to that longer side. A stroke too thin for the new pixels still fills one."""
    cell = max(patch.shape) / side
    if cell > 1.5 and pen_width(patch) < 2 * cell:
        for axis, length in enumerate(patch.shape):
            patch = np.maximum.reduceat(patch, np.arange(0, length - 0.5, cell).astype(int), axis)
        return patch
    return _resized(patch, side, "bilinear")


def _resized(patch: Array, side: int, how: Filter) -> Array:
    height, width = (max(1, round(length * side / max(patch.shape))) for length in patch.shape)
    return resize(patch, (height, width), how)


def _thickened(patch: Array, radius: float, outside: float = 0) -> Array:
    reach = int(radius + 0.5)
    disc = np.hypot(*np.mgrid[-reach : reach + 1, -reach : reach + 1]) <= radius + 0.5
    padded = np.pad(patch, reach, constant_values=outside)
    return extreme_under(np.maximum, padded, disc, outside)


def _trimmed(patch: Array) -> Array:
    rows, columns = np.nonzero(patch >= patch.max() / 4)
    return patch[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
