"""A first layer of strokes, as nn.strokes has it. Each lane of a vector is one neuron."""

from typing import Any, NamedTuple

import numpy as np

from glassnet.kernels.runtime.arithmetic import exp, if_less, larger, sqrt
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats
from glassnet.kernels.runtime.vectors import LANES, load, store, zeros
from glassnet.kernels.stages.memory import matrix_of_zeros, padded
from glassnet.nn import Array
from glassnet.nn.strokes import COS, LENGTH, SIN, STRENGTH, STRIDE, WIDTH, Strokes, X, Y

_ROWS = STRENGTH + 1


class StrokeTable:
    """The strokes' numbers and their gradient, in rows that are padded to whole vectors."""

    def __init__(self, strokes: Strokes) -> None:
        neurons = strokes.numbers.shape[1]
        self._pitch = padded(neurons)
        self.numbers, self.gradient, *self.averages = matrix_of_zeros(4, _ROWS * self._pitch)
        self.weight_count = len(strokes.x) * self._pitch
        # A neuron that is only padding needs a shape too. Nothing reads its output.
        self.numbers[:] = np.pad(strokes.numbers, [(0, 0), (0, self._pitch - neurons)], "edge").flat
        self._pixels = (strokes.x.ravel().copy(), strokes.y.ravel().copy(), len(strokes.x))
        self._limits = strokes.limits

    def gradient_call(self, gradients: Array) -> Call:
        """`gradients` has a row for each thread, which starts with the first layer's."""
        summed = (gradients, *gradients.shape)
        return stroke_gradient, self.numbers, self._pitch, *self._pixels, *summed, self.gradient

    def drawing_call(self, weights: Array) -> Call:
        return draw_strokes, self.numbers, self._pitch, *self._pixels, self._limits, weights


class Drawing(NamedTuple):
    numbers: Floats
    pitch: int
    xs: Floats
    ys: Floats
    pixels: int


def _measures(numbers: Any, pitch: int, at: int, x: float, y: float) -> tuple[Any, Any, Any]:
    cos, sin = load(numbers, COS * pitch + at), load(numbers, SIN * pitch + at)
    right = x - STRIDE * load(numbers, X * pitch + at)
    down = y - STRIDE * load(numbers, Y * pitch + at)
    along = (right * cos + down * sin) / load(numbers, LENGTH * pitch + at)
    across = (down * cos - right * sin) / load(numbers, WIDTH * pitch + at)
    return along, across, exp(-0.5 * (along * along + across * across))


@Kernel
def draw_strokes(chunk: Chunk, drawing: Drawing, limits: Floats, weights: Floats) -> None:
    """Bring the numbers back within their limits, and then draw them."""
    numbers, pitch, xs, ys, pixels = drawing
    for at in range(0, pitch, LANES):
        for row in range(_ROWS):
            number, high = larger(load(numbers, row * pitch + at), limits[2 * row]), 2 * row + 1
            store(numbers, row * pitch + at, if_less(limits[high], number, limits[high], number))
        cos, sin = load(numbers, COS * pitch + at), load(numbers, SIN * pitch + at)
        size, strength = sqrt(cos * cos + sin * sin), load(numbers, STRENGTH * pitch + at)
        store(numbers, COS * pitch + at, cos / size)
        store(numbers, SIN * pitch + at, sin / size)
        for pixel in range(pixels):
            _, across, bell = _measures(numbers, pitch, at, xs[pixel], ys[pixel])
            store(weights, pixel * pitch + at, strength * bell * (1 - across * across))


@Kernel
def stroke_gradient(
    chunk: Chunk, drawing: Drawing, gradients: Floats, copies: int, spacing: int, result: Floats
) -> None:
    numbers, pitch, xs, ys, pixels = drawing
    for at in range(0, pitch, LANES):
        # Sums over the pixels. What is the same for every pixel is multiplied in afterwards.
        by_strength = by_along = by_across = by_length = by_width = zeros(LANES)
        along_across = across_along = zeros(LANES)
        for pixel in range(pixels):
            along, across, bell = _measures(numbers, pitch, at, xs[pixel], ys[pixel])
            by_weight = zeros(LANES)
            for copy in range(copies):
                by_weight += load(gradients, copy * spacing + pixel * pitch + at)
            plain = by_weight * bell * (1 - across * across)
            forward, sideways = plain * along, by_weight * bell * across * (3 - across * across)
            by_strength += plain
            by_along += forward
            by_across += sideways
            by_length += forward * along
            by_width += sideways * across
            along_across += forward * across
            across_along += sideways * along
        cos, sin = load(numbers, COS * pitch + at), load(numbers, SIN * pitch + at)
        length, width = load(numbers, LENGTH * pitch + at), load(numbers, WIDTH * pitch + at)
        strength = load(numbers, STRENGTH * pitch + at)
        lengthwise, crosswise = strength / length, strength / width
        ahead, aside = STRIDE * lengthwise * by_along, STRIDE * crosswise * by_across
        by_angle = crosswise * length * across_along - lengthwise * width * along_across
        store(result, X * pitch + at, cos * ahead - sin * aside)
        store(result, Y * pitch + at, sin * ahead + cos * aside)
        store(result, COS * pitch + at, 0 - sin * by_angle)
        store(result, SIN * pitch + at, cos * by_angle)
        store(result, LENGTH * pitch + at, lengthwise * by_length)
        store(result, WIDTH * pitch + at, crosswise * by_width)
        store(result, STRENGTH * pitch + at, by_strength)
