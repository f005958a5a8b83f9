"""From a Piet picture to a strip: for each column, which changes of colour it holds.

In Piet only the change from one colour to the next has a meaning, so that is what the network
sees. The rows are folded together. It then needs no word of which row holds the code, and a
picture may be of any height.
"""

from collections import Counter
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from glassnet.data.codels import (
    BLACK,
    COLOURS,
    HUES,
    LIGHTNESSES,
    WHITE,
    Codels,
    read_codels,
    without_padding,
)
from glassnet.data.encoder import Encoder
from glassnet.errors import GlassnetError
from glassnet.imaging.regions import Regions
from glassnet.nn import ANY_WIDTH, Array, Ragged, Shape

# Between two codels: one of 18 steps of colour, or into or out of white.
_INTO_WHITE, _OUT_OF_WHITE, _CHANGES = COLOURS, COLOURS + 1, COLOURS + 2
# A column's features are bits: the changes from the left, the changes from above, and a mark.
MARK = 2 * _CHANGES
MAX_WIDTH = 1_000_000

_PATTERN_WIDTH = 4
_MAX_PATTERNS = 20_000
_LEAST_FAMILIAR = 0.9


class PietEncoder(Encoder):
    """`features` are those that training met, one to a channel. The network knows no others, so
    one that never saw a mark is not put off by them.

    `patterns` are hashes of the short runs of columns that training met.
    """

    kind: Literal["piet"] = "piet"
    features: tuple[Annotated[int, Field(ge=0, le=MARK)], ...] = Field(min_length=1)
    patterns: tuple[Annotated[int, Field(ge=0, lt=2**24)], ...] = ()

    @classmethod
    def fitted(cls, pictures: Sequence[Array]) -> "PietEncoder":
        """The encoder for these pictures, each given as its `column_features`."""
        met = int(np.bitwise_or.reduce(np.concatenate(pictures)))
        if not met:
            raise GlassnetError("These pictures hold no Piet commands to learn from.")
        counts = Counter(p for columns in pictures for p in set(_patterns(columns).tolist()))
        return cls(
            features=tuple(bit for bit in range(MARK + 1) if met >> bit & 1),
            patterns=tuple(sorted(pattern for pattern, _ in counts.most_common(_MAX_PATTERNS))),
        )

    @property
    def shape(self) -> Shape:
        return (1, ANY_WIDTH, len(self.features))

    def encode(self, raw: object) -> Ragged:
        """Takes a picture's path or its grid of codels, or a list of either."""
        pictures = raw if isinstance(raw, list | tuple) and raw else [raw]
        return self.strips([column_features(_as_codels(picture)) for picture in pictures])

    def strips(self, pictures: Sequence[Array]) -> Ragged:
        columns = Ragged.of(pictures)
        octets = columns.values.astype("<u8").view(np.uint8).reshape(-1, 8)
        bits = np.unpackbits(octets, axis=1, bitorder="little")
        return Ragged(bits.take(self.features, axis=1) * np.uint8(255), columns.starts)

    def is_familiar(self, columns: Array) -> bool:
        """Whether a picture starts, goes on and ends like those that the network learned from.

        A network answers whatever it is shown, often with confidence, so it cannot be asked.
        """
        patterns = _patterns(columns)
        ends_are_known = np.isin(patterns[[0, -1]], self.patterns).all()
        known = np.isin(np.unique(patterns), self.patterns)
        return bool(ends_are_known and known.mean() >= _LEAST_FAMILIAR)


def column_features(codels: Codels) -> Array:
    """For each column, a number with one bit set for each feature that any of its rows has."""
    codels = without_padding(codels)
    if codels.shape[1] > MAX_WIDTH:
        raise GlassnetError(f"The network reads pictures up to {MAX_WIDTH:,} codels wide.")
    places = np.flatnonzero(codels != BLACK)
    rows, columns = np.divmod(places, codels.shape[1])
    here = codels[rows, columns]
    left = np.where(columns > 0, codels[rows, columns - 1], BLACK)
    above = np.where(rows > 0, codels[rows - 1, columns], BLACK)
    bits = _CHANGE_BITS[left, here] | _CHANGE_BITS[above, here] << _CHANGES
    bits[_is_mark(codels, places)] |= 1 << MARK
    features = np.zeros(codels.shape[1], np.uint64)
    np.bitwise_or.at(features, columns, bits)
    return features


def _change_bits() -> Array:
    """[a, b] has the bit for going from colour a to colour b. Black makes no change."""
    hue, lightness = np.divmod(np.arange(COLOURS), LIGHTNESSES)
    turn, darkening = (hue - hue[:, None]) % HUES, (lightness - lightness[:, None]) % LIGHTNESSES
    bits = np.zeros((BLACK + 1, BLACK + 1), np.uint64)
    bits[:COLOURS, :COLOURS] = 1 << (turn * LIGHTNESSES + darkening)
    bits[:COLOURS, WHITE] = 1 << _INTO_WHITE
    bits[WHITE, :COLOURS] = 1 << _OUT_OF_WHITE
    return bits


_CHANGE_BITS = _change_bits()


def _is_mark(codels: Codels, places: Array) -> Array:
    """A mark is white that black cuts off from every colour, so that no program can reach it."""
    islands = Regions(codels != BLACK).labels.ravel()[places]
    has_colour = np.bincount(islands, weights=codels.ravel()[places] != WHITE) > 0
    marks: Array = ~has_colour[islands]
    return marks


def _patterns(columns: Array) -> Array:
    """A 24-bit hash of each run of columns, with marks left out and a margin at both ends."""
    margin = np.full(_PATTERN_WIDTH // 2, 1 << MARK, np.uint64)
    framed = np.concatenate([margin, columns & np.uint64((1 << MARK) - 1), margin])
    hashes = np.zeros(len(framed) - _PATTERN_WIDTH + 1, np.uint64)
    for offset in range(_PATTERN_WIDTH):
        hashes = (hashes ^ hashes >> 32) + framed[offset : offset + len(hashes)]
        hashes *= np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing: the top bits mix best
    return hashes >> 40


def _as_codels(picture: object) -> Codels:
    if isinstance(picture, str | PathLike):
        return read_codels(Path(picture))
    grid = picture if isinstance(picture, np.ndarray) else np.empty(0, np.uint8)
    if grid.ndim != 2 or grid.dtype != np.uint8 or not grid.size or grid.max() > BLACK:
        raise GlassnetError("This model reads Piet pictures. Try `glassnet piet translate`.")
    return grid
