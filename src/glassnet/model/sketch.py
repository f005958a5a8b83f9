"""How a model recognises examples that it learned, without keeping any.

Each example's inputs are hashed to one of some places, and the model keeps the places that were
hit. So an example at any other place is surely new. The easier examples are to guess, the fewer the
places, so that trying out every possible example turns up far more wrong ones than true ones.
"""

import math
import zlib
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from pydantic import NonNegativeInt, PositiveInt

from glassnet.nn import Array, Ragged

_MOST_KEPT = 10_000  # of more examples, which are not learned by heart anyway, it keeps a sample
_MOST_PLACES, _WRONG_GUESSES = 1_024, 10  # for each example that is kept
_BEYOND_CHANCE = 5  # a log-likelihood ratio, which about 1 in 1,000 sets of new examples reach
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Sketch(NamedTuple):
    places: PositiveInt
    sampling: PositiveInt  # it knows one example in this many
    chance: float  # that a new example hits a kept place
    gaps: tuple[NonNegativeInt, ...]  # between the kept places, which are shorter to write


class Learned(NamedTuple):
    share: float  # about how many of some examples were learned, from 0 to 1
    new_rows: Array  # those that surely were not, if there is a share


def sketches_of(inputs: Array | Ragged) -> tuple[Sketch, ...]:
    """One, or none if the examples repeat so often that new ones would be the same too."""
    if not isinstance(inputs, np.ndarray):
        return ()
    hashes, counts = np.unique(_hashes(inputs), return_counts=True)
    sampling = math.ceil(len(hashes) / _MOST_KEPT)
    hashes = hashes[hashes % sampling == 0]
    room = int(np.clip(_rarity(inputs) / _WRONG_GUESSES, 2, _MOST_PLACES))
    kept = np.unique(hashes // sampling % (places := room * len(hashes)))
    # Where there are few possible examples, new ones repeat old ones as often as those do.
    repeating = counts[counts > 1].sum() / len(inputs)
    chance = 1 / room + min(float(repeating), 1 / room)
    gaps = tuple(np.diff(kept, prepend=0).tolist())
    return (Sketch(places, sampling, chance, gaps),) if chance < 1 else ()


def learned_among(sketches: Sequence[Sketch], inputs: Array | Ragged) -> Learned:
    """Among these encoded examples."""
    share, is_new = 0.0, np.ones(len(inputs), bool)
    hashes = _hashes(inputs) if sketches and isinstance(inputs, np.ndarray) else np.zeros(0, int)
    for places, sampling, chance, gaps in sketches if hashes.size else ():
        is_sampled = hashes % sampling == 0
        is_hit = is_sampled & np.isin(hashes // sampling % places, np.cumsum(gaps))
        # Copies of an example hit or miss together, so they count once.
        hits, tries = (len(np.unique(hashes[rows])) for rows in (is_hit, is_sampled))
        if _surprise(hits, tries, chance) > _BEYOND_CHANCE:
            share = max(share, (hits / tries - chance) / (1 - chance))
            is_new &= is_sampled & ~is_hit
    return Learned(share, np.flatnonzero(is_new))


def _surprise(hits: int, tries: int, chance: float) -> float:
    """The log of how much likelier so many hits are at their own rate than by chance."""
    if not 0 < chance * tries < hits:
        return 0.0
    outcomes = (hits, chance), (tries - hits, 1 - chance)
    return sum(count * math.log(count / tries / usual) for count, usual in outcomes if count)


def _rarity(inputs: Array) -> float:
    """About how many likely examples there are for each of these, by their inputs' entropy."""
    rarity = 1 / len(inputs)
    for column in inputs[:: len(inputs) // 1_000 + 1].T if inputs.ndim == 2 else ():
        shares = np.unique(column, return_counts=True)[1] / len(column)
        rarity *= math.exp(-shares @ np.log(shares))
        if rarity > _MOST_PLACES * _WRONG_GUESSES:
            break
    return rarity if inputs.ndim == 2 else math.inf


def _hashes(inputs: Array) -> Array:
    checksums = np.fromiter(map(zlib.crc32, np.ascontiguousarray(inputs)), np.uint64)
    return (checksums * _MIXER >> np.uint64(32)).astype(np.int64)
