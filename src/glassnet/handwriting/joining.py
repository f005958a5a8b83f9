"""Putting together digits that are in pieces: a 5's loose top, a 4 in two strokes, a dry pen."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial import KDTree

from glassnet.handwriting.guesses import Guess, guess_all
from glassnet.ink.marks import Mark, writing_size
from glassnet.model import Model

Pair = tuple[Mark, Mark]

_NEIGHBOURS = 6  # each mark is tried with this many others
_PIECE = 0.6  # a mark under this part of the writing's height is no digit by itself
_WIDEST_GAP = 0.3  # within a digit, as a part of its size
_CRACK = 0.1  # a piece this near belongs, whatever the network says
_ROUNDS = 12


def join_pieces(model: Model, marks: list[Mark]) -> list[Guess]:
    """Join near marks, nearest first, wherever the network takes the two for one digit."""
    marks = _mend_cracks(marks)
    guesses = dict(zip(marks, guess_all(model, marks), strict=True))
    refused: set[Pair] = set()
    for _ in range(_ROUNDS):
        size = writing_size([*guesses])
        pairs = _disjoint(
            pair for pair in _near_pairs([*guesses], _WIDEST_GAP) if pair not in refused
        )
        if not pairs:
            break
        for pair, whole in zip(pairs, guess_all(model, [*map(Mark.of, pairs)]), strict=True):
            if _is_better(whole, guesses[pair[0]], guesses[pair[1]], size):
                del guesses[pair[0]], guesses[pair[1]]
                guesses[whole.mark] = whole
            else:
                refused.add(pair)
    return [*guesses.values()]


def _mend_cracks(marks: list[Mark]) -> list[Mark]:
    for _ in range(_ROUNDS):
        near = _near_pairs(marks, _CRACK)
        pairs = _disjoint(pair for pair in near if _is_chip(pair[1], Mark.of(pair)))
        if not pairs:
            break
        joined = {mark for pair in pairs for mark in pair}
        marks = [mark for mark in marks if mark not in joined] + [*map(Mark.of, pairs)]
    return marks


def _is_chip(piece: Mark, whole: Mark) -> bool:
    """Whether it is too small to be a digit. A 0 is often written at half the others' height."""
    return piece.size < (_PIECE / 2 if piece.is_winding else _PIECE) * whole.height


def _near_pairs(marks: list[Mark], widest_gap: float) -> list[Pair]:
    """Marks that could be one digit: the larger first in a pair, and the nearest pair first."""
    if len(marks) < 2:
        return []
    marks = sorted(marks, key=lambda mark: -mark.size)
    boxes = np.array([mark.box for mark in marks])
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2
    _, nearest = KDTree(centres).query(centres, min(_NEIGHBOURS + 1, len(marks)))
    itself = np.broadcast_to(np.arange(len(marks))[:, None], nearest.shape)
    pairs = np.unique(np.sort(np.stack([itself, nearest], axis=2).reshape(-1, 2)), axis=0)
    starts, ends = boxes[pairs, :2], boxes[pairs, 2:]
    width, height = (ends.max(axis=1) - starts.min(axis=1)).T
    size, apart = np.maximum(width, height), (starts.max(axis=1) - ends.min(axis=1)).max(axis=1)

    usual = writing_size(marks)
    is_possible = (pairs[:, 0] != pairs[:, 1]) & (apart <= widest_gap * size)
    is_possible &= (width < 1.5 * np.maximum(height, usual)) & (height < _tallest(marks, usual))
    gaps = [
        (marks[first].gap_to(marks[second]) / whole, first, second)
        for (first, second), whole in zip(pairs[is_possible], size[is_possible], strict=True)
    ]
    return [
        (marks[first], marks[second]) for gap, first, second in sorted(gaps) if gap <= widest_gap
    ]


def _tallest(marks: list[Mark], usual: float) -> float:
    """On a full page a digit is about as tall as the rest. A lone digit has only its pieces."""
    pieces = [mark for mark in marks if mark.size > 0.3 * usual]
    is_lone = len(pieces) < 40 and (whole := Mark.of(pieces)).height >= 0.7 * whole.width
    return np.inf if is_lone else 1.7 * usual


def _disjoint(pairs: Iterator[Pair]) -> list[Pair]:
    chosen, used = [], set[Mark]()
    for pair in pairs:
        if used.isdisjoint(pair):
            chosen.append(pair)
            used.update(pair)
    return chosen


def _is_better(whole: Guess, larger: Guess, smaller: Guess, usual: float) -> bool:
    size = whole.mark.size
    gap = larger.mark.gap_to(smaller.mark) / size
    shortest = min(larger.mark.height, smaller.mark.height)
    side_by_side = whole.mark.width / (larger.mark.width + smaller.mark.width)
    is_scraps = max(larger.mark.height, smaller.mark.height) < 0.45 * usual
    if is_scraps and side_by_side < 0.85 and gap < _CRACK:
        return True  # two pieces of three need not look like a digit yet
    if shortest < _PIECE * min(whole.mark.height, 1.2 * usual):
        if side_by_side > 1 and smaller.confidence > 0.9 and smaller.mark.is_winding:
            return whole.confidence > max(0.9, larger.confidence)  # it may be a small digit
        is_near = gap * size < 1.2 * smaller.mark.size
        return is_near and whole.confidence > min(0.8, larger.confidence)
    is_stacked = whole.mark.height > 0.85 * (larger.mark.height + smaller.mark.height)
    is_flat = any(part.mark.width > 1.3 * part.mark.height for part in (larger, smaller))
    if is_stacked and gap < (2 * _CRACK if is_flat else _CRACK):
        return whole.confidence > 0.7
    apart = larger.confidence * smaller.confidence
    if side_by_side < 0.85 and gap < 0.15:
        return whole.confidence > min(0.9, apart)
    return gap < _CRACK and whole.confidence > max(0.9, apart - 0.01)
