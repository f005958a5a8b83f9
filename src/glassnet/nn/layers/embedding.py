"""Embedding: from numbered tokens, such as letters, to vectors that a network can work on.

A text of T tokens is a picture one pixel high, (1, T, channels). So Conv(n, 1) is a dense layer
for each token.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from glassnet.errors import GlassnetError, check_count
from glassnet.nn.arrays import Array, Shape, shape_text
from glassnet.nn.layer import Gradient, Layer
from glassnet.wording import counted


@dataclass(frozen=True)
class Embedding(Layer):
    """Looks each token up in a table of vectors, w[0].

    With a `span` above 1 it adds w[1] of the token before, w[2] of the one before that, and so on.
    """

    tokens: int
    width: int
    span: int = 1
    kind: Literal["embedding"] = field(default="embedding", repr=False)
    decays = False
    takes_tokens = True

    def __post_init__(self) -> None:
        check_count("The number of tokens", self.tokens)
        check_count("An embedding's width", self.width)
        check_count("An embedding's span", self.span)

    @property
    def gain(self) -> float:
        """Small weights, scaled up, learn faster. A token gets few chances to move its own."""
        return float(self.width**0.5)

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        tokens = x[..., 0].astype(np.intp)
        z = w[0][tokens]
        for back in range(1, self.span):
            z[..., back:, :] += w[back][tokens[..., :-back]]
        scaled: Array = self.gain * z + b
        return scaled

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        """A vector takes the blame of every place where it was used."""
        tokens, gradient = x[..., 0].astype(np.intp), np.zeros_like(w)
        for back in range(self.span):
            np.add.at(gradient[back], tokens[..., : -back or None], delta[..., back:, :])
        return Gradient(np.zeros_like(x), self.gain * gradient, delta.sum(axis=(0, 1, 2)))

    def output_shape(self, input_shape: Shape) -> Shape:
        places = text_length(self, input_shape)
        if input_shape[-1] != 1:
            raise GlassnetError(f"An Embedding takes 1 token a place, not {input_shape[-1]}.")
        return (1, places, self.width)

    def weight_shape(self, input_shape: Shape) -> Shape:
        return (self.span, self.tokens, self.width)

    def initial_weights(self, shape: Shape, rng: np.random.Generator) -> Array:
        return rng.normal(0, 0.3 / (self.gain * self.span**0.5), shape)

    def describe(self) -> str:
        return f"{counted(self.tokens, 'token')} as vectors, with a span of {self.span}"

    @property
    def label(self) -> str:
        return f"embed{self.width}"


def text_length(layer: Layer, shape: Shape) -> int:
    if len(shape) != 3 or shape[0] != 1 or shape[1] < 1:
        raise GlassnetError(
            f"{type(layer).__name__} takes a text, of the shape (1, places, channels), not"
            f" {shape_text(shape)}."
        )
    return shape[1]
