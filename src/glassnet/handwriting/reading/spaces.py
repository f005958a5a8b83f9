"""Where one number ends and the next begins."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from glassnet.handwriting.layout.phrases import Phrase
from glassnet.handwriting.reading.characters import DOUBTFUL, Character

# Lengths are in heights of the writing.
_NARROWEST = 0.4  # a 1 is given at least this much room
_SPACE_IN_A_CELL = 1.3
_SPACE_IN_A_SUM = 0.6  # more, beside a bracket
_ROOM_FOR_A_POINT = 0.4  # which may be too faint to see
_BLUR = 0.05  # each step of this length makes a space e times likelier


def with_spaces(characters: Sequence[Character], phrase: Phrase) -> list[Character]:
    """The network sees a few figures at a time. The whole line shows how wide its hand is."""
    pairs = list(pairwise(characters))
    gaps = np.array([_gap(left, right, phrase.size) for left, right in pairs])
    seen = np.clip([right.space for _, right in pairs], 0.005, 0.98)
    odds = np.log(seen / (1 - seen))
    is_inner = np.array([(left.text + right.text).isdigit() for left, right in pairs], bool)
    usual = 0.2
    if is_inner.sum() > 2:
        usual = max(float(np.quantile(gaps[is_inner], 0.3)), 0)
        pitches = np.diff([c.box[0] + c.box[2] for c in characters])[is_inner]
        # Evenly spread digits are one number, or else each is its own.
        if gaps[is_inner].min() > 0.2 and pitches.max() < 1.7 * pitches.min():
            gaps[is_inner], odds[is_inner] = np.median(gaps[is_inner]), odds[is_inner].mean()
    wide = _SPACE_IN_A_CELL if phrase.is_cell else min(0.4 + 1.1 * usual, 0.72)
    odds += (gaps - wide - _SPACE_IN_A_SUM * ~is_inner) / _BLUR

    is_sum = any(c.text in "+x=" for c in characters)  # a gap in one may hide a faint sign
    spaced = list(characters[:1])
    for chance, (left, right) in zip(((1 + np.tanh(odds / 2)) / 2).tolist(), pairs, strict=True):
        if left.text in "0123456789%)" and right.text in "0123456789(":
            if chance > 0.5 or left.text == "%":
                confidence = DOUBTFUL if is_sum else max(chance, 1 - chance)
                spaced.append(Character(" ", confidence, right.box, right.digits))
            else:
                is_wide = right.space > 0.5 and _gap(left, right, phrase.size) > _ROOM_FOR_A_POINT
                right = right.no_surer_than(DOUBTFUL if is_wide and phrase.is_cell else 1 - chance)
        spaced.append(right)
    return spaced


def _gap(left: Character, right: Character, size: float) -> float:
    widths = np.array([c.box[2] - c.box[0] for c in (left, right)]) / size
    return float((right.box[0] - left.box[2]) / size - (_NARROWEST - widths).clip(0).sum() / 2)
