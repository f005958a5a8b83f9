"""The kernels that treat each number alone: activations, their slopes, and dropout."""

from typing import Any

import numpy as np

from glassnet.kernels.compiling import Kernel, jit
from glassnet.kernels.pointers import Chunk, Floats, Longs
from glassnet.kernels.vectors import LANES, exp, if_less, larger, load, store

SIGMOID, TANH, RELU = range(3)
KINDS = {"sigmoid": SIGMOID, "tanh": TANH, "relu": RELU}


@Kernel
def activate(chunk: Chunk, rows: Longs, kind: int, values: Floats, size: int) -> None:
    """Turn z into a, in place. `size` is for each example."""
    for at in range(0, chunk.count * size, LANES):
        z = load(values, at)
        if kind == SIGMOID:
            store(values, at, 1 / (1 + exp(0 - z)))
        elif kind == TANH:
            store(values, at, 1 - 2 / (1 + exp(2 * z)))
        else:
            store(values, at, larger(z, 0))


@Kernel
def apply_slope(
    chunk: Chunk, rows: Longs, kind: int, values: Floats, delta: Floats, size: int
) -> None:
    """Turn d(cost)/da into d(cost)/dz, in place."""
    for at in range(0, chunk.count * size, LANES):
        a, blame = load(values, at), load(delta, at)
        if kind == SIGMOID:
            store(delta, at, blame * a * (1 - a))
        elif kind == TANH:
            store(delta, at, blame * (1 - a * a))
        else:
            store(delta, at, if_less(0, a, blame, 0))


@jit
def _scramble(number: Any) -> Any:
    """The same mix as nn.dropout.scramble."""
    mixed = np.uint32(number)
    mixed = np.uint32((mixed ^ (mixed >> 16)) * 0x7FEB352D)
    return np.uint32((mixed ^ (mixed >> 16)) * 0x846CA68B)


@Kernel
def drop(
    chunk: Chunk,
    rows: Longs,
    source: Floats,
    target: Floats,
    pixels: int,
    channels: int,
    pitch: int,
    layer: int,
    threshold: int,
    is_strip: int,
) -> None:
    """Dropout, forward or backward: the same keys give the same mask."""
    boost = np.float32(2**32 / (2**32 - threshold))
    examples, pixels = (1, chunk.count) if is_strip else (chunk.count, pixels)
    for example in range(examples):
        key = _scramble(_scramble(chunk.key + example) + layer)
        for pixel in range(pixels):
            at = (example * pixels + pixel) * pitch
            for channel in range(channels):
                is_kept = _scramble(key + pixel * channels + channel) >= threshold
                target[at + channel] = source[at + channel] * (boost * np.float32(is_kept))
