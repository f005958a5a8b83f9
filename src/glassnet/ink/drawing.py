"""A drawing, sized and centred as a digit is. Its dots and stray pieces are meant, so they stay."""

import numpy as np
from PIL import Image

from glassnet.ink.digit import as_mnist
from glassnet.ink.marks import Mark
from glassnet.ink.writing import find_writing
from glassnet.nn import Array

_FAINTEST = 64  # of 255. What an eraser leaves along its edge is fainter


def prepare_drawing(picture: Image.Image) -> Array | None:
    """All of the picture's ink as (28, 28) bytes, or None if the picture is blank."""
    grey = np.asarray(picture.convert("L"), np.float32)
    border = np.concatenate([grey[0], grey[-1], grey[:, 0], grey[:, -1]])
    paper = np.median(border)
    # Only a screen's paper is pure black or white. A photo's has dirt and shadows to take off.
    marks = _screen_ink(np.abs(grey - paper)) if paper in (0, 255) else find_writing(picture).marks
    return as_mnist(Mark.of(marks)) if marks else None


def _screen_ink(ink: Array) -> list[Mark]:
    rows, columns = np.nonzero(ink >= _FAINTEST)
    return [Mark(rows, columns, ink[rows, columns] / ink.max())] if len(rows) else []
