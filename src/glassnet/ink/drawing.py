"""A drawing, sized and centred as a digit is. Its dots and stray pieces are meant, so they stay."""

import numpy as np

from glassnet.imaging.colours import grey
from glassnet.ink.digit import as_mnist
from glassnet.ink.marks import Mark
from glassnet.nn import Array

_FAINTEST = 64  # of 255. What an eraser leaves along its edge is fainter


def prepare_drawing(picture: Array) -> Array | None:
    """All of the picture's ink as (28, 28) bytes, or None if the picture is blank."""
    tones = grey(picture).astype(np.float32)
    border = np.concatenate([tones[0], tones[-1], tones[:, 0], tones[:, -1]])
    paper = np.median(border)
    if paper in (0, 255):
        marks = _screen_ink(np.abs(tones - paper))
    else:  # Only a screen's paper is pure. A photo's has dirt and shadows to take off.
        from glassnet.ink.writing import find_writing

        marks = find_writing(picture).marks
    return as_mnist(Mark.of(marks)) if marks else None


def _screen_ink(ink: Array) -> list[Mark]:
    rows, columns = np.nonzero(ink >= _FAINTEST)
    return [Mark(rows, columns, ink[rows, columns] / ink.max())] if len(rows) else []
