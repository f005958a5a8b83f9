"""Layers for pictures, which are (n, height, width, channels)."""

import math
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from glassnet.errors import GlassnetError, check_count
from glassnet.nn.activations import activation_named
from glassnet.nn.arrays import ANY_WIDTH, Array, Shape, shape_text
from glassnet.nn.layer import Gradient, Layer
from glassnet.nn.layers.window import Pair, Sliding, Window
from glassnet.wording import counted

MAX_WINDOW = 4096  # for sizes, strides, padding and dilation alike

matmul = np.matmul  # which is `@`. A browser's NumPy is slow at it, so there the lab lends another


@dataclass(frozen=True)
class Conv(Sliding):
    """One small dense layer, applied to the patch under a window at every place in the picture.

    Its weights are (kernel height, kernel width, channels, filters). Each size is one number, or
    a pair (down, across). With stride 1, padding="same" keeps the picture's size.
    """

    filters: int
    kernel: int | Pair = 3
    activation: str = "relu"
    stride: int | Pair = 1
    padding: int | Pair | Literal["same"] = 0
    dilation: int | Pair = 1
    kind: Literal["conv"] = field(default="conv", repr=False)
    has_filters = True

    def __post_init__(self) -> None:
        check_count("The number of filters", self.filters)
        activation_named(self.activation)
        self.window()

    def window(self) -> Window:
        size, dilation = _pair("kernel", self.kernel), _pair("dilation", self.dilation)
        if self.padding == "same":
            down, across = ((taps - 1) * gap for taps, gap in zip(size, dilation, strict=True))
            before, after = (down // 2, across // 2), ((down + 1) // 2, (across + 1) // 2)
        else:
            before = after = _pair("padding", self.padding, least=0)
        return Window(size, _pair("stride", self.stride), dilation, before, after)

    def output_shape(self, input_shape: Shape) -> Shape:
        return (*self.window().places(input_shape), self.filters)

    def weight_shape(self, input_shape: Shape) -> Shape:
        return (*self.window().size, input_shape[-1], self.filters)

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        patches = self.window().patches(x)  # (n, down, across, taps, channels)
        matrix = w.reshape(-1, self.filters)
        z: Array = matmul(patches.reshape(-1, len(matrix)), matrix) + b
        return z.reshape(*patches.shape[:3], self.filters)

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        """The same three lines as Dense, with each patch in the part of an example."""
        window = self.window()
        patches = window.patches(x)
        matrix = w.reshape(-1, self.filters)
        delta = delta.reshape(-1, self.filters)
        return Gradient(
            x=window.add_up(matmul(delta, matrix.T).reshape(patches.shape), x),
            w=matmul(patches.reshape(-1, len(matrix)).T, delta).reshape(w.shape),
            b=delta.sum(axis=0),
        )

    def seen(self, x: Array) -> Array:
        return self.window().patches(x)

    def describe(self) -> str:
        window = self.window()
        words = [
            f"{counted(self.filters, f'{self.activation} filter')} of {shape_text(window.size)}"
        ]
        for setting, pair in (("stride", window.stride), ("dilation", window.dilation)):
            if pair != (1, 1):
                words.append(f"{setting} {shape_text(pair)}")
        return ", ".join(words + ["padded"] * any(window.after))

    @property
    def label(self) -> str:
        return f"conv{self.filters}"


@dataclass(frozen=True)
class Pool(Sliding):
    """Cuts a picture into tiles, and makes one pixel of each, so small shifts stop mattering."""

    size: int | Pair = 2

    def window(self) -> Window:
        size = _pair("pool size", self.size)
        return Window(size, stride=size)


@dataclass(frozen=True)
class MaxPool(Pool):
    """Keeps the largest value in each tile."""

    kind: Literal["max-pool"] = field(default="max-pool", repr=False)
    label = "pool"

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        largest: Array = self.window().patches(x).max(axis=3)
        return largest

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        """Only the winner of each tile affected the cost. In a tie, the first one won."""
        window = self.window()
        patches = window.patches(x)
        blame = np.zeros_like(patches)
        winners = patches.argmax(axis=3, keepdims=True)
        np.put_along_axis(blame, winners, delta[:, :, :, None], axis=3)
        return Gradient(window.add_up(blame, x))

    def describe(self) -> str:
        return f"the largest of each {shape_text(self.window().size)}"


@dataclass(frozen=True)
class AvgPool(Pool):
    """Keeps the average of each tile."""

    kind: Literal["avg-pool"] = field(default="avg-pool", repr=False)
    label = "avg"

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        average: Array = self.window().patches(x).mean(axis=3)
        return average

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        """Every pixel of a tile takes an equal part of the blame."""
        window = self.window()
        taps = math.prod(window.size)
        return Gradient(window.add_up(np.repeat(delta[:, :, :, None] / taps, taps, axis=3), x))

    def describe(self) -> str:
        return f"the average of each {shape_text(self.window().size)}"


@dataclass(frozen=True)
class Flatten(Layer):
    """Lays a picture out as one row of numbers, for a Dense layer."""

    kind: Literal["flatten"] = field(default="flatten", repr=False)

    def output_shape(self, input_shape: Shape) -> Shape:
        if ANY_WIDTH in input_shape:
            raise GlassnetError("Strips differ in width, so they take Conv layers, not Dense.")
        return (math.prod(input_shape),)

    def forward(self, x: Array, w: Array, b: Array) -> Array:
        return x.reshape(len(x), math.prod(x.shape[1:]))

    def backward(self, x: Array, w: Array, delta: Array) -> Gradient:
        return Gradient(delta.reshape(x.shape))

    def describe(self) -> str:
        return "into one row"


def _pair(name: str, value: int | Pair, least: int = 1) -> Pair:
    if type(value) is int and least <= value <= MAX_WINDOW:  # each look at a shape comes here
        return value, value
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    pair: Any = value if is_pair else (value, value)
    down, across = pair
    for number in (down, across):
        check_count(f"The {name}", number, least)
        if number > MAX_WINDOW:
            raise GlassnetError(f"The {name} is {number:,}, and the limit is {MAX_WINDOW:,}.")
    return int(down), int(across)
