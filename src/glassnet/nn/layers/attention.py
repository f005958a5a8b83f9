"""Attention: each place in a text gathers what it needs from the places before it.

docs/guide/words.md derives the gradient.
"""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError, check_count
from glassnet.nn.activations import softmax
from glassnet.nn.arrays import Array, Shape
from glassnet.nn.layer import Gradient, Layer
from glassnet.nn.layers.embedding import text_length
from glassnet.wording import counted

MAX_PLACES = 1024
SLOWEST_TURN = 1000  # places for a radian, nearly


class Heads(NamedTuple):
    """All that attention works out. Each array starts with the axes (examples, heads, places)."""

    queries: Array  # what each place looks for
    keys: Array  # what each place has to offer
    values: Array  # what it hands over
    scores: Array  # how well each query matches each key. A later place scores -inf
    weights: Array  # the softmax of those

    @classmethod
    def of(cls, queries: Array, keys: Array, values: Array) -> "Heads":
        """If there are fewer queries than keys, they are those of the last places."""
        scores = queries @ keys.swapaxes(-1, -2) / queries.shape[-1] ** 0.5
        asking, places = scores.shape[-2:]
        if asking > 1:
            scores[..., ~np.tri(asking, places, places - asking, bool)] = -np.inf
        return cls(queries, keys, values, scores, softmax(scores))

    @property
    def output(self) -> Array:
        return _side_by_side(self.weights @ self.values)


@dataclass(frozen=True)
class Attention(Layer):
    """Causal self-attention, with rotary positions. It has no weights of its own.

    The layer before gives each place its queries, keys and values: a third of the channels each,
    which the heads share out. The layer after mixes what the heads have gathered.
    """

    heads: int = 4
    kind: Literal["attention"] = field(default="attention", repr=False)
    label = "attention"

    def __post_init__(self) -> None:
        check_count("The number of heads", self.heads)

    def split(self, x: Array, first: int = 0) -> tuple[Array, Array, Array]:
        """Each head's queries, keys and values, for the places from `first` on."""
        count, _, places, _ = x.shape
        thirds = x.reshape(count, places, 3, self.heads, -1).transpose(2, 0, 3, 1, 4)
        turned = _rotated(thirds[:2], *turns(first, places, thirds.shape[-1]))
        return turned[0], turned[1], thirds[2]

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        return Heads.of(*self.split(x)).output

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        q, k, v, _, weights = Heads.of(*self.split(x))
        count, heads, places, size = q.shape
        d_output = delta.reshape(count, places, heads, size).swapaxes(1, 2)
        d_v = weights.swapaxes(-1, -2) @ d_output
        d_weights = d_output @ v.swapaxes(-1, -2)
        # Softmax: one weight can only grow at the cost of the others in its row.
        mean = (weights * d_weights).sum(axis=-1, keepdims=True)
        d_scores = weights * (d_weights - mean) / size**0.5
        cos, sin = turns(0, places, size)
        d_q = _rotated(d_scores @ k, cos, -sin)  # a turn's gradient is the turn back
        d_k = _rotated(d_scores.swapaxes(-1, -2) @ q, cos, -sin)
        return Gradient(np.concatenate([*map(_side_by_side, (d_q, d_k, d_v))], axis=-1))

    def output_shape(self, input_shape: Shape) -> Shape:
        places, channels = text_length(self, input_shape), input_shape[-1]
        if channels % (6 * self.heads):
            raise GlassnetError(
                f"Attention with {counted(self.heads, 'head')} takes a multiple of"
                f" {6 * self.heads} channels, not {channels}. Each head needs a query, a key and"
                " a value, of an even size."
            )
        if places > MAX_PLACES:
            raise GlassnetError(f"Attention's limit is {MAX_PLACES:,} places, not {places:,}.")
        return (1, places, channels // 3)

    def describe(self) -> str:
        return f"{counted(self.heads, 'head')}, each looking back"


@lru_cache(256)
def turns(first: int, places: int, size: int) -> tuple[Array, Array]:
    """Cosines and sines, (places, size / 2), of angles that grow by the place, like clock hands.

    With queries and keys turned by these, a score depends on how far apart two places are.
    """
    speeds = SLOWEST_TURN ** (-np.arange(0, size, 2) / size)
    angles = np.outer(np.arange(first, first + places), speeds)
    return np.cos(angles).astype(np.float32), np.sin(angles).astype(np.float32)


def _rotated(x: Array, cos: Array, sin: Array) -> Array:
    """Each number in the first half makes a point with one in the second half."""
    across, up = x[..., : cos.shape[-1]], x[..., cos.shape[-1] :]
    return np.concatenate([across * cos - up * sin, across * sin + up * cos], axis=-1)


def _side_by_side(x: Array) -> Array:
    """From (examples, heads, places, size) back to a text."""
    return x.swapaxes(1, 2).reshape(len(x), 1, x.shape[2], x.shape[1] * x.shape[3])
