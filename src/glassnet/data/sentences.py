"""Free text as a network's inputs, with none of its words kept.

A sentence is cut into *pieces*: its words, its pairs of words, and the runs of 2 to 5 characters in
each word. A piece is known only by its hash. kinds/tables/sentences.js does the same.
"""

import re
import unicodedata
import zlib
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import pairwise
from types import SimpleNamespace
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from glassnet.data.frozen import Frozen
from glassnet.nn import Array

HASHES = 2**20
_WORD_WEIGHT = 2  # against a run of characters, of which each word has some twenty

# Each punctuation mark, emoji, and Chinese or Japanese character is a word. The rest is told by
# what it is not, since `\w` would cut Hindi and Thai words at their vowel signs.
_SIGNS = (
    r"!-/:-@\[-`{-~\u00a1-\u00bf\u060c\u061f\u0964\u2010-\u2bff\u2e00-\u9fff\U0001f000-\U0003ffff"
)
_WORD = re.compile(rf"([^\s{_SIGNS}]{{1,40}}(?:['\u2019][^\s{_SIGNS}]{{1,20}})?|\S)")


class SentenceColumn(Frozen):
    """An input for each hash in `weights`: that weight if the cell has such a piece, or else 0.

    A cell's inputs are then scaled to a length of 1, as in TF-IDF.
    """

    kind: Literal["text"] = "text"
    name: str
    weights: dict[Annotated[int, Field(ge=0, lt=HASHES)], Annotated[int, Field(ge=1, le=99)]] = (
        Field(min_length=1)
    )

    @property
    def width(self) -> int:
        return len(self.weights)

    def input_names(self) -> list[str]:
        return [f"piece {number + 1} of {self.name}" for number in range(self.width)]

    def encode(self, sentences: Sequence[Array]) -> Array:
        """From the `pieces` of each."""
        inputs = np.zeros((len(sentences), self.width), np.float32)
        weights = self._table.weights
        for row, known in zip(inputs, map(self.places, sentences), strict=True):
            own = weights[known]
            row[known] = own / np.sqrt(own @ own)
        return inputs

    def places(self, hashes: Array) -> Array:
        """The inputs of those that have one."""
        found = self._table.places.take(hashes)
        known: Array = found[found >= 0]
        return known

    def knows_a_word(self, hashes: Array) -> bool:
        return any(each % 2 and each in self.weights for each in {*hashes.tolist()} - _STOPS)

    def sample(self, rng: np.random.Generator, count: int) -> Array:
        return self.encode([np.unique(rng.choice([*self.weights], 50)) for _ in range(count)])

    def show(self, inputs: Array) -> str:
        return ""  # the words cannot be had back

    def by_word(self, text: str, credits: Array) -> list[tuple[str, float]]:
        """The text in parts, with each input's credit shared among the words that give it."""
        parts = _WORD.split(unicodedata.normalize("NFKC", text))
        words = [*map(_plain, parts[1::2])]
        own = [[*_of_word(word)] for word in words]
        for first, pair in enumerate(_of_pairs(words)):
            own[first].append(pair)
            own[first + 1].append(pair)
        known = [self.places(np.array(each)) for each in own]
        sharers = np.bincount(np.concatenate([np.zeros(0, int), *known]), minlength=self.width)
        shares = np.zeros(len(parts))
        shares[1::2] = [(credits[each] / sharers[each]).sum() for each in known]
        return [pair for pair in zip(parts, shares.tolist(), strict=True) if pair[0]]

    @cached_property
    def _table(self) -> SimpleNamespace:
        hashes, places = sorted(self.weights), np.full(HASHES, -1, np.int32)
        places[hashes] = np.arange(self.width)
        weights = np.array([self.weights[each] for each in hashes], np.float32)
        return SimpleNamespace(places=places, weights=weights)


def pieces(text: str) -> Array:
    """The hash of each different one. Those of words and pairs are odd, and those of runs even."""
    words = [*map(_plain, _WORD.findall(unicodedata.normalize("NFKC", text)))]
    found = set(_of_pairs(words)).union(*map(_of_word, words))
    return np.fromiter(found, np.int32, len(found))


def fit_sentences(
    name: str, sentences: Sequence[Array], wanted: Array, room: int
) -> SentenceColumn:
    """Give an input to the pieces that tell most about the answers, which are a row for each."""
    every, lengths = np.concatenate(sentences), [*map(len, sentences)]
    seen, which, counts = np.unique(every, return_inverse=True, return_counts=True)
    if not len(every):
        return SentenceColumn(name=name, weights={0: 1})
    sums = [np.bincount(which, np.repeat(y - y.mean(), lengths)) for y in wanted.T]
    gains = np.square(sums, dtype=float).sum(axis=0)
    gains /= (counts + 2) * (wanted.var(axis=0).sum() or 1)  # a rare piece may agree by chance
    rarity = 1 + np.log((1 + len(sentences)) / (1 + counts))
    weights = rarity * np.where(seen % 2, _WORD_WEIGHT, 1) * (gains / (counts + 1) + 0.02) ** 0.25
    # A run that is in one sentence only teaches nothing, and could help to spell out a name.
    useful = np.flatnonzero((counts > 1) | (seen % 2 == 1))
    best = np.sort(useful[np.argsort(-gains[useful], kind="stable")[:room]])
    rounded = np.ceil(weights[best] / weights[best].max() * 99).astype(int).tolist()
    return SentenceColumn(name=name, weights=dict(zip(seen[best].tolist(), rounded, strict=True)))


def _plain(word: str) -> str:
    return word.lower().replace("\u2019", "'")


@lru_cache(2**15)
def _of_word(word: str) -> tuple[int, ...]:
    padded = f" {word} " if len(word) > 1 else ""
    runs = {padded[at : at + n] for n in range(2, 6) for at in range(len(padded) - n + 1)}
    return (_hash(word) | 1, *(_hash(run) & ~1 for run in runs))


def _of_pairs(words: list[str]) -> list[int]:
    return [_hash(f"{first} {second}") | 1 for first, second in pairwise(words)]


def _hash(piece: str) -> int:
    return zlib.crc32(piece.encode(errors="replace")) % HASHES


_STOPS = {_hash(sign) | 1 for sign in ".,!?"}
