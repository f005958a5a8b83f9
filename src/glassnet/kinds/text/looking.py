"""Questioning a network that writes: what it does without a head, and what it has copied."""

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
        self._runs = np.sort(self._hashes("" if self._is_list else text))

    def parts(self, text: str) -> list[tuple[str, bool]]:
        """The text in parts, each with whether it is a copy."""
        if self._is_list:
            return [(line, line.strip() in self._items) for line in text.splitlines(True)]
        runs, is_copy = self._hashes(text), np.zeros(len(text), bool)
        found = np.searchsorted(self._runs, runs, "right") > np.searchsorted(self._runs, runs)
        for start in np.flatnonzero(found):
            is_copy[start : start + self.least] = True
        cuts = [0, *np.flatnonzero(np.diff(is_copy)) + 1, len(text)]
        return [(text[a:b], bool(is_copy[a])) for a, b in pairwise(cuts) if a < b]

    def _hashes(self, text: str) -> Array:
        """Of each run of `least` letters. Where a line ends is no part of what was said."""
        plain = text.replace("\n", " ").encode("utf-32-le", "surrogatepass")
        codes = np.frombuffer(plain, np.uint32)
        hashes = np.zeros(max(len(codes) - self.least + 1, 0), np.uint64)
        for first in range(self.least):
            hashes *= np.uint64(0x9E3779B97F4A7C15)
            hashes += codes[first : first + len(hashes)]
        return hashes
