"""Questioning a network that writes: what it does without a head, and what it has copied."""

import hashlib
import math
from collections.abc import Collection
from dataclasses import replace
from itertools import pairwise

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kinds.text.encoder import TextEncoder
from glassnet.nn import Array, Attention, Conv, Network

Head = tuple[int, int]  # the number of its block, and its own

_COPIED_BITS = 120  # some 20 letters of English, or 10 of Chinese
_PASSAGE, _ONE_PASSAGE_IN = 40, 8  # letters, which seldom recur by chance


def without_heads(network: Network, off: Collection[Head]) -> Network:
    """The layer after attention is made deaf to those heads."""
    weights, layers = [*network.weights], network.layers
    blocks = [(i + 1, x.heads) for i, x in enumerate(layers) if isinstance(x, Attention)]
    for block, head in off:
        after, heads = blocks[block] if block < len(blocks) else (0, 0)
        if head >= heads or not isinstance(layers[after], Conv):
            raise GlassnetError("This network has no such head to switch off.")
        weights[after] = weights[after].copy()
        np.split(weights[after], heads, axis=2)[head][:] = 0
    return replace(network, weights=weights) if off else network


class Copies:
    """Finds what a text shares with the one that was learned: long runs, or a list's items."""

    def __init__(self, text: str, encoder: TextEncoder) -> None:
        self._is_list = encoder.is_list
        self.least = min(round(_COPIED_BITS / math.log2(len(encoder.alphabet) + 1)), 24)
        self._items = set(text.split("\n")) - {""} if self._is_list else set()
        self._runs = np.sort(_run_hashes("" if self._is_list else text, self.least))

    def parts(self, text: str) -> list[tuple[str, bool]]:
        """The text in parts, each with whether it is a copy."""
        if self._is_list:
            return [(line, line.strip() in self._items) for line in text.splitlines(True)]
        runs, is_copy = _run_hashes(text, self.least), np.zeros(len(text), bool)
        found = np.searchsorted(self._runs, runs, "right") > np.searchsorted(self._runs, runs)
        for start in np.flatnonzero(found):
            is_copy[start : start + self.least] = True
        cuts = [0, *np.flatnonzero(np.diff(is_copy)) + 1, len(text)]
        return [(text[a:b], bool(is_copy[a])) for a, b in pairwise(cuts) if a < b]


def passages(encoder: TextEncoder, text: str) -> Array:
    """Hashes by which a model knows a text again, however it has been edited around them."""
    if encoder.is_list:
        return np.array([*map(item_hash, text.splitlines())], np.int64)[:, None]
    hashes = _run_hashes(text, _PASSAGE)
    return np.unique(hashes[hashes < 2**64 // _ONE_PASSAGE_IN])[:, None]


def item_hash(item: str) -> int:
    digest = hashlib.blake2s(item.casefold().encode(errors="replace"), digest_size=4).digest()
    return int.from_bytes(digest)


def _run_hashes(text: str, length: int) -> Array:
    """Of each run of so many letters. Where a line ends is no part of what was said."""
    codes = np.frombuffer(text.replace("\n", " ").encode("utf-32-le", "surrogatepass"), np.uint32)
    hashes = np.zeros(max(len(codes) - length + 1, 0), np.uint64)
    for first in range(length):
        hashes *= np.uint64(0x9E3779B97F4A7C15)
        hashes += codes[first : first + len(hashes)]
    return hashes
