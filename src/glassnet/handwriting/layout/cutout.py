"""A small picture of one cell or line. Its few pixels may be too faint to make marks of."""

import numpy as np
from numpy.polynomial import Polynomial

from glassnet.handwriting.layout.phrases import Phrase
from glassnet.imaging.morphology import closing, dilate, opening
from glassnet.ink.marks import connected_marks
from glassnet.nn import Array

_HIGHEST = 64  # pixels
_LEAST_DEPTH = 5  # of ink, in shades of grey
_RIM = 0.1  # as a part of the height. What is left of the cell's walls lies within it


def is_cut_out(pixels: Array) -> bool:
    height, width = pixels.shape[:2]
    return bool(12 <= height <= _HIGHEST and width > 1.15 * height)


def cut_out_phrase(tone: Array) -> Phrase | None:
    """All of the picture as a phrase, unless it has no writing, or more than one line."""
    height, width = tone.shape
    ink = closing(tone, (height // 3 | 1,) * 2) - tone
    grain = float(np.median(ink))
    ink -= np.minimum(ink, opening(dilate(ink, (3, 1)), (1, min(width * 2 // 3, 2 * height))))
    rim = round(_RIM * height)
    walls = opening(dilate(ink, (1, 3)), (height // 2, 1))
    walls[:, 2 * rim : -2 * rim] = 0
    ink -= np.minimum(ink, walls)
    depth = float(np.quantile(ink[rim:-rim, rim:-rim], 0.99))
    if depth < max(_LEAST_DEPTH, 2.5 * grain):
        return None

    marks = [
        mark
        for mark in connected_marks(((ink / depth - 0.2) * 300).clip(0, 255).astype(np.uint8))
        if rim < mark.rows.mean() < height - rim and rim < mark.columns.mean() < width - rim
    ]
    if not marks:
        return None
    rows = np.concatenate([mark.rows for mark in marks])
    columns = np.concatenate([mark.columns for mark in marks])
    weights = ink[rows, columns].astype(float) ** 2
    top, bottom = np.quantile(rows, (0.04, 0.96), weights=weights, method="inverted_cdf")
    profile = np.bincount(rows, weights, height)[top : bottom + 1]
    third = len(profile) // 3
    if bottom - top < height / 6 or not profile[third : -third - 1].all():
        return None
    middle, ends = Polynomial([(top + bottom + 1) / 2]), (columns.min(), columns.max() + 1)
    size = 1.12 * float(bottom - top)
    return Phrase(marks, size, middle, ends, is_cell=width < 4 * height, is_faint=True)
