"""Parting digits that touch, by trying cuts and keeping those that the network reads best."""

import math
from itertools import combinations

import numpy as np
from scipy import ndimage

from glassnet.handwriting.guesses import Guess, guess_all
from glassnet.ink.marks import Mark
from glassnet.model import Model
from glassnet.nn import Array

_SLANTS = (0.0, 0.3, -0.15)  # of the cuts, in pixels across for each pixel down
_NARROWEST, _WIDEST = 0.15, 1.25  # a digit's width, as a part of the mark's height
_LONGEST = 12  # a mark wider than this many heights is no row of digits
_CUT_COST = 0.15  # in the logarithm of the confidence, so that fewer digits win a tie
_INK_COST = 0.25  # and for each further stroke that a cut goes through
_CLEAR = 0.6  # every part must be read at least this surely


def split_touching(model: Model, whole: Guess, usual_height: float) -> list[Guess]:
    """The digits in a mark, from left to right. Most marks come back as they are."""
    mark = whole.mark
    shape = mark.width / mark.height
    is_suspect = whole.confidence < (0.6 if shape < 1.3 else 0.95)
    is_writing = mark.height > max(0.6 * usual_height, 3.5 * mark.pen_width)
    if not (is_suspect and is_writing and 0.55 < shape < _LONGEST):
        return [whole]
    best_cost, best = _cost(whole), [whole]
    least = _CLEAR if shape > 0.8 else 0.9  # it takes more to see two in the width of one
    for slant in _SLANTS:
        cost, parts = _best_cuts(model, mark, slant)
        is_clear = all(part.confidence > least for part in parts)
        # Nearly anything can be cut into slivers that pass for 1s.
        if cost < best_cost and is_clear and any(part.mark.is_winding for part in parts):
            best_cost, best = cost, parts
            if all(part.confidence > 0.97 for part in parts):
                break
    return best


def _cost(guess: Guess) -> float:
    return _CUT_COST - math.log(guess.confidence)


def _best_cuts(model: Model, mark: Mark, slant: float) -> tuple[float, list[Guess]]:
    """The cheapest way to read the mark as slices, found by dynamic programming."""
    across = mark.columns + slant * mark.rows
    across = np.rint(across - across.min()).astype(int)
    ink = np.bincount(across, mark.cover)
    cuts = _thin_places(ink, mark.height)
    tolls = _INK_COST * np.maximum(ink / mark.pen_width - 1.2, 0)
    slices = {
        (start, end): part
        for start, end in combinations(cuts, 2)
        if _NARROWEST <= (end - start) / mark.height <= _WIDEST
        and (part := _slice(mark, (start <= across) & (across < end)))
    }
    best: dict[int, tuple[float, list[Guess]]] = {0: (0.0, [])}  # up to each cut
    for (start, end), guess in zip(slices, guess_all(model, [*slices.values()]), strict=True):
        if start in best:
            cost = best[start][0] + _cost(guess) + (tolls[start] if start else 0)
            if end not in best or cost < best[end][0]:
                best[end] = cost, [*best[start][1], guess]
    return best.get(cuts[-1], (math.inf, []))


def _thin_places(ink: Array, height: int) -> list[int]:
    """Both ends, and in each short stretch between them the place with the least ink to cut."""
    stretch = max(2, round(0.2 * height))
    starts = range(stretch * 2 // 3, len(ink) - stretch, stretch)
    return [0, *(start + int(ink[start : start + stretch].argmin()) for start in starts), len(ink)]


def _slice(mark: Mark, chosen: Array) -> Mark | None:
    """Those pixels without the ends of neighbours' strokes, if they are tall enough for a digit."""
    if not chosen.any():
        return None
    part = mark.part(chosen)
    labels, _ = ndimage.label(part.patch(), np.ones((3, 3)))
    pieces = labels[part.rows - part.box[1], part.columns - part.box[0]]
    areas = np.bincount(pieces)
    part = part.part(areas[pieces] > 0.25 * areas.max())
    return part if part.height > 0.6 * mark.height else None
