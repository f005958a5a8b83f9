"""How a model recognises a set of examples that it learned, without keeping any.

It is a count sketch: each example adds 1 or -1 to one of some counts, which it shares with others.
The counts prove nothing of one example, but many learned ones agree with them beyond chance.
"""

import zlib
from collections.abc import Sequence

import numpy as np

from glassnet.nn import Array, Ragged

Sketch = tuple[int, ...]

_MOST_COUNTS = 2_048
_MOST_EXAMPLES = 100_000
_BEYOND_CHANCE = 3  # standard errors
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def sketches_of(inputs: Array | Ragged) -> tuple[Sketch, ...]:
    """One, or none if the examples repeat so often that new ones would be the same too."""
    hashes = _hashes(inputs)
    if len(hashes) < max(0.8 * min(len(inputs), _MOST_EXAMPLES), 10):
        return ()
    size = min(len(hashes) // 2, _MOST_COUNTS)
    return (tuple(np.bincount(*_places_and_signs(hashes, size), size).astype(int).tolist()),)


def learned_share(sketches: Sequence[Sketch], inputs: Array | Ragged) -> float:
    """About how many of these encoded examples were learned, from 0 to 1."""
    hashes, shares = _hashes(inputs) if sketches else np.zeros(0), [0.0]
    for counts in (np.array(sketch) for sketch in sketches if sketch and hashes.size):
        places, signs = _places_and_signs(hashes, len(counts))
        share = float(np.mean(counts[places] * signs))
        if share > _BEYOND_CHANCE * np.sqrt(np.square(counts).mean() / len(hashes)):
            shares.append(min(round(share, 1), 1.0))
    return max(shares)


def _hashes(inputs: Array | Ragged) -> Array:
    rows = np.ascontiguousarray(inputs[:_MOST_EXAMPLES]) if isinstance(inputs, np.ndarray) else ()
    return np.unique(np.fromiter(map(zlib.crc32, rows), np.uint64)) * _MIXER


def _places_and_signs(hashes: Array, size: int) -> tuple[Array, Array]:
    high = (hashes >> np.uint64(33)).astype(np.int64)
    return high % size, np.where(high >> 30, 1, -1)
