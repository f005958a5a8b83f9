"""The kernels that treat each number alone: activations, slopes, sums, rounding and dropout."""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.kernels.runtime.arithmetic import ROUNDER, exp, if_less, larger
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats
from glassnet.kernels.runtime.vectors import LANES, load, store
from glassnet.nn.activations import GELU_C, GELU_K, LEAK

# A curve goes from vectors of z and a to f(z) and the slope. The compiler drops the unused half.
Curve = Callable[[Any, Any], tuple[Any, Any]]


def _sigmoid(z: Any, a: Any) -> tuple[Any, Any]:
    return 1 / (1 + exp(0 - z)), a * (1 - a)


def _tanh(z: Any, a: Any) -> tuple[Any, Any]:
    return 1 - 2 / (1 + exp(2 * z)), 1 - a * a


def _relu(z: Any, a: Any) -> tuple[Any, Any]:
    return larger(z, 0), if_less(0, a, 1, 0)


def _leaky_relu(z: Any, a: Any) -> tuple[Any, Any]:
    return larger(z, LEAK * z), if_less(0, a, 1, LEAK)


def _gelu(z: Any, a: Any) -> tuple[Any, Any]:
    gate = 1 / (1 + exp(0 - z * (GELU_K + GELU_C * z * z)))
    return z * gate, gate + a * (1 - gate) * (GELU_K + 3 * GELU_C * z * z)


class Activation(NamedTuple):
    curve: Curve
    needs_sum: bool = False  # for the slope, as f falls somewhere. Otherwise a is written over z


ACTIVATIONS: dict[str, Activation | None] = {
    "sigmoid": Activation(_sigmoid),
    "tanh": Activation(_tanh),
    "relu": Activation(_relu),
    "leaky-relu": Activation(_leaky_relu),
    "gelu": Activation(_gelu, needs_sum=True),
    "linear": None,
    "softmax": None,  # the loss includes it
}
AnyCurve = Annotated[Curve, lambda processor: [f.curve for f in ACTIVATIONS.values() if f]]


@Kernel
def activate(chunk: Chunk, curve: AnyCurve, z: Floats, a: Floats, size: int) -> None:
    """`size` is for each example."""
    for at in range(0, chunk.count * size, LANES):
        store(a, at, curve(load(z, at), load(z, at))[0])


@Kernel
def apply_slope(
    chunk: Chunk, curve: AnyCurve, z: Floats, a: Floats, delta: Floats, size: int
) -> None:
    """Turn d(cost)/da into d(cost)/dz, in place."""
    for at in range(0, chunk.count * size, LANES):
        store(delta, at, load(delta, at) * curve(load(z, at), load(a, at))[1])


@Kernel
def add(chunk: Chunk, x: Floats, y: Floats, z: Floats, size: int) -> None:
    for at in range(0, chunk.count * size, LANES):
        store(z, at, load(x, at) + load(y, at))


@Kernel
def round_to_grid(chunk: Chunk, x: Floats, a: Floats, size: int, grid: Floats) -> None:
    """`grid` has the step, and the fewest and the most steps from zero."""
    step, low, high = grid[0], grid[1], grid[2]
    for at in range(0, chunk.count * size, LANES):
        steps = larger(load(x, at) / step, low)
        store(a, at, (if_less(high, steps, high, steps) + ROUNDER - ROUNDER) * step)


def _scramble(number: Any) -> Any:
    """The same mix as nn.layers.dropout.scramble."""
    mixed = np.uint32(number)
    mixed = np.uint32((mixed ^ (mixed >> 16)) * 0x7FEB352D)
    return np.uint32((mixed ^ (mixed >> 16)) * 0x846CA68B)


@Kernel
def drop(
    chunk: Chunk,
    source: Floats,
    target: Floats,
    pixels: int,
    channels: int,
    pitch: int,
    layer: int,
    threshold: int,
    strip_height: int,
) -> None:
    """Dropout, forward or backward: the same keys give the same mask."""
    boost = np.float32(2**32 / (2**32 - threshold))
    examples, pixels = (1, chunk.count * pixels) if strip_height else (chunk.count, pixels)
    for example in range(examples):
        key = _scramble(_scramble(chunk.key + example) + layer)
        for pixel in range(pixels):
            at = (example * pixels + pixel) * pitch
            number = pixel  # counted along the rows, although a strip is stored by columns
            if strip_height > 1:
                number = pixel % strip_height * (pixels // strip_height) + pixel // strip_height
            for channel in range(channels):
                is_kept = _scramble(key + number * channels + channel) >= threshold
                target[at + channel] = source[at + channel] * (boost * np.float32(is_kept))
