"""How a model recognises examples that it learned, without keeping any.

Each example's inputs are hashed to one of some places, and the model keeps the places that were
hit. So an example at any other place is surely new. But a classmate could then try out a pupil's
answers to a survey. So where examples can be guessed, the places are few, and a secret half of the
examples are left out. Then only many examples together tell anything.
"""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeInt, PositiveFloat, PositiveInt

from glassnet.data.columns import Column
from glassnet.nn import Array, Ragged

_MOST_KEPT = 10_000  # of more examples, which are not learned by heart anyway, it keeps a sample
_MANY_PLACES, _FEW_PLACES = 1_024, 2  # for each example
_MOST_ANSWERS = 20  # an input with more values is a measurement, which others do not know exactly
_TOO_MANY_GUESSES = 1e8
_BEYOND_CHANCE = 5  # a log-likelihood ratio, which about 1 in 1,000 sets of new examples reach
_FOR_SEARCHING = 1.5  # more, for a stretch that is the best of many
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Sketch(NamedTuple):
    places: PositiveInt
    sampling: PositiveInt  # it knows one example in this many
    chance: float  # that a new example hits a kept place
    gaps: tuple[NonNegativeInt, ...]  # between the kept places, which are shorter to write
    recall: PositiveFloat = 1  # the share of the examples that were not left out


class Learned(NamedTuple):
    share: float  # about how many of some examples were learned, from 0 to 1
    new_rows: Array  # those that surely were not, if there is a share


def sketches_of(inputs: Array | Ragged, fields: Sequence[Column] = ()) -> tuple[Sketch, ...]:
    """One, or none if the examples repeat so often that new ones would be the same too."""
    if not isinstance(inputs, np.ndarray):
        return ()
    hashes, counts = np.unique(_hashes(inputs), return_counts=True)
    sampling = math.ceil(len(hashes) / _MOST_KEPT)
    hashes = hashes[hashes % sampling == 0]
    # Where there are few possible examples, new ones repeat old ones as often as those do.
    repeating = float(counts[counts > 1].sum() / len(inputs))
    room, recall = (_FEW_PLACES, 0.5) if _can_be_guessed(inputs, fields) else (_MANY_PLACES, 1)
    if room == _FEW_PLACES and repeating >= 0.5:
        return ()
    places, secret = room * len(hashes), np.random.default_rng(hashes.sum())
    kept = np.unique(secret.permutation(hashes)[: int(recall * len(hashes))] // sampling % places)
    chance = len(kept) / places + recall * min(repeating, 1 / room)
    return (Sketch(places, sampling, chance, tuple(np.diff(kept, prepend=0).tolist()), recall),)


def are_exact(sketches: Sequence[Sketch]) -> bool:
    """Whether they would notice even a few learned examples."""
    return bool(sketches) and all(sketch.recall == 1 for sketch in sketches)


def learned_among(sketches: Sequence[Sketch], inputs: Array | Ragged) -> Learned:
    """Among these encoded examples."""
    share, is_new = 0.0, np.ones(len(inputs), bool)
    hashes = _hashes(inputs) if sketches and isinstance(inputs, np.ndarray) else np.zeros(0, int)
    for places, sampling, chance, gaps, recall in sketches if hashes.size else ():
        is_sampled = hashes % sampling == 0
        is_hit = is_sampled & np.isin(hashes // sampling % places, np.cumsum(gaps))
        # Copies of an example hit or miss together, so they count once.
        firsts = np.sort(np.unique(hashes, return_index=True)[1])
        hits = is_hit[firsts[is_sampled[firsts]]]
        if excess := _excess(hits, chance, is_coarse=recall < 1):
            share = max(share, min(excess / len(hits) / (1 - chance) / recall, 1))
            is_new &= is_sampled & ~is_hit & (recall == 1)
    return Learned(share, np.flatnonzero(is_new))


def _excess(hits: Array, chance: float, is_coarse: bool) -> float:
    """How many more hits there are than by chance, or 0 if luck could explain them.

    A file mostly grows at one end, so a coarse sketch also looks at its first and its last rows.
    """
    if _surprise(int(hits.sum()), len(hits), chance) > _BEYOND_CHANCE:
        return float(hits.sum() - chance * len(hits))
    lengths = (
        np.unique(np.geomspace(1, len(hits), 40, dtype=int)) if is_coarse and hits.size else ()
    )
    ends = [(int(end.sum()), len(end)) for n in lengths for end in (hits[:n], hits[-n:])]
    count, tries = max(ends, key=lambda end: _surprise(end[0], end[1], chance), default=(0, 0))
    is_clear = _surprise(count, tries, chance) > _BEYOND_CHANCE + _FOR_SEARCHING
    return count - chance * tries if is_clear else 0.0


def _surprise(hits: int, tries: int, chance: float) -> float:
    """The log of how much likelier so many hits are at their own rate than by chance."""
    if not 0 < chance * tries < hits:
        return 0.0
    outcomes = (hits, chance), (tries - hits, 1 - chance)
    return sum(count * math.log(count / tries / usual) for count, usual in outcomes if count)


def _can_be_guessed(inputs: Array, fields: Sequence[Column]) -> bool:
    """Whether their measurements leave few guesses, by the entropy of each."""
    if inputs.ndim != 2:
        return False
    # A number's later inputs, such as a date's season, follow from its first.
    is_derived = [i > 0 and field.kind != "text" for field in fields for i in range(field.width)]
    guesses, sample = 1.0, inputs[:: len(inputs) // 1_000 + 1]
    most = min(_MOST_ANSWERS, 0.9 * len(sample))
    may_count = np.count_nonzero(sample, axis=0) + 1 > most  # which spares a text's rare words
    may_count[np.flatnonzero(is_derived)] = False
    for column in sample.T[may_count]:
        shares = np.unique(column, return_counts=True)[1] / len(column)
        values = math.exp(-shares @ np.log(shares))
        guesses *= values if values > most else 1
        if guesses > _TOO_MANY_GUESSES:
            return False
    return True


def _hashes(inputs: Array) -> Array:
    checksums = np.fromiter(map(zlib.crc32, np.ascontiguousarray(inputs)), np.uint64)
    return (checksums * _MIXER >> np.uint64(32)).astype(np.int64)
