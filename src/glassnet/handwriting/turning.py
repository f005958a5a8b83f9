"""Which way up a page is. Writing is most legible when it is upright."""

from typing import NamedTuple

import numpy as np

from glassnet import engine
from glassnet.handwriting.layout.regions import Layout, find_layout
from glassnet.handwriting.reading.spelling import legibility
from glassnet.handwriting.reading.views import Look, look_at
from glassnet.imaging.resizing import shrink
from glassnet.ink.writing import Writing, find_writing
from glassnet.nn import Array, Network, Ragged

_SAMPLE = 30  # phrases, which are enough to tell
_ENOUGH = 24  # pixels, for the height of the writing
_CLEAR_LEAD = 1.2  # in legibility
_TELLING = 3  # clear digits, which writing on its side does not yield


class Attempt(NamedTuple):
    turn: int  # in degrees clockwise
    pixels: Array
    writing: Writing
    layout: Layout
    looks: list[Look]
    is_in_doubt: bool = False  # another way up reads about as well


class _Score(NamedTuple):
    legibility: float
    digits: int  # that no turned figure resembles
    is_legible: bool


def attempt(pixels: Array, turn: int, network: Network) -> Attempt:
    pixels = np.ascontiguousarray(np.rot90(pixels, -turn // 90))
    writing = find_writing(pixels)
    layout = find_layout(writing, pixels)
    looks = look_at(layout.phrases, layout.tone, network)
    # Where no stroke stands out from its surroundings, the network may have seen figures in cloth.
    is_imagined = layout.marks and not writing.marks and not _score(looks).is_legible
    return Attempt(turn, pixels, writing, layout, [] if is_imagined else looks)


def upright(pixels: Array, network: Network) -> Attempt:
    """A lone figure is left as it is, since a 6 would make as good a 9."""
    given = attempt(pixels, 0, network)
    if not (given.layout.marks and given.looks) or _is_upright(given.looks[:_SAMPLE], network):
        return given
    factor = max(int(given.layout.size / _ENOUGH), 1)
    small = shrink(given.layout.tone, factor, factor)
    others = [attempt(small, turn, network) for turn in (90, 180, 270)]
    scores = [_score(each.looks) for each in (given, *others)]
    gains = np.array([score.legibility - scores[0].legibility for score in scores])
    best, second = np.argsort(-gains, kind="stable")[:2]
    needed = _CLEAR_LEAD / 2 if scores[best].is_legible else 2 * _CLEAR_LEAD
    # Upside down, 17 and 18 pass for words. So words alone are no reason to turn.
    if gains[best] < needed or scores[best].digits <= scores[0].digits:
        return given._replace(is_in_doubt=bool(gains[1::2].max() >= _CLEAR_LEAD / 2))  # sideways?
    is_close = gains[best] < gains[second] + _CLEAR_LEAD
    return attempt(pixels, 90 * int(best), network)._replace(is_in_doubt=bool(is_close))


def _is_upright(looks: list[Look], network: Network) -> bool:
    """Whether it clearly is. This spares most pages three more searches for their writing."""
    score = _score(looks)
    if not (score.is_legible or (score.legibility > 0 and score.digits >= _TELLING)):
        return False
    flipped = Ragged.of(look.strip[::-1, ::-1] for look in looks)
    return score.legibility > sum(legibility(each)[0] for each in engine.predict(network, flipped))


def _score(looks: list[Look]) -> _Score:
    each = [legibility(look.view.outputs) for look in looks]
    total, digits = sum(score for score, _ in each), sum(count for _, count in each)
    return _Score(total, digits, total > 1 + 0.06 * sum(look.phrase.figures for look in looks))
