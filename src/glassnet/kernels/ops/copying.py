"""The kernels that move numbers: in from the dataset, between layouts, and out again."""

from typing import Annotated, Any

import numpy as np

from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import copy_floats, offset, prefetch, zero_floats
from glassnet.kernels.runtime.vectors import LANES, load, store

# In these kernels, example `row` begins at starts[row] * size. A strip's `size` is for one step,
# and its steps follow one another.


@Kernel
def fetch(
    chunk: Chunk,
    rows: Longs,
    source: Annotated[Any, (np.dtype(np.uint8), np.dtype(np.float32))],
    line: int,
    scale: Floats,
    target: Floats,
    size: int,
    starts: Longs,
    is_strip: int,
) -> None:
    """Copy examples in, times scale[0]. A cache line holds `line` of their values."""
    examples, length = (1, chunk.count * size) if is_strip else (chunk.count, size)
    factor = scale[0]
    for i in range(examples):
        for at in range(0, size, line):
            prefetch(source, rows[i + 2] * size + at)
        example = offset(source, (starts[rows[0]] if is_strip else rows[i]) * size)
        for at in range(length):
            target[i * size + at] = np.float32(example[at]) * factor


@Kernel
def deliver(
    chunk: Chunk,
    rows: Longs,
    z: Floats,
    pixels: int,
    pitch: int,
    outputs: Floats,
    size: int,
    starts: Longs,
    is_strip: int,
) -> None:
    """Copy the last layer's sums out, without their padding. `size` is for each pixel."""
    for i in range(chunk.count):
        target = offset(outputs, (starts[rows[0]] + i if is_strip else rows[i]) * pixels * size)
        for pixel in range(pixels):
            copy_floats(offset(target, pixel * size), offset(z, (i * pixels + pixel) * pitch), size)


@Kernel
def repack(
    chunk: Chunk, x: Floats, x_size: int, z: Floats, z_size: int, places: Longs, n: int
) -> None:
    """Copy n numbers of each example into another layout. `places` has pairs: in x, and in z."""
    for i in range(chunk.count):
        for k in range(n):
            z[i * z_size + places[2 * k + 1]] = x[i * x_size + places[2 * k]]


@Kernel
def scatter(
    chunk: Chunk, source: Floats, pixels: int, pitch: int, target: Floats, places: Longs, tail: int
) -> None:
    """Copy pixel i to places[i], among zeros. A strip also needs `tail` fresh zeros after it."""
    count = chunk.count * pixels
    for i in range(count):
        pixel, place = offset(source, i * pitch), offset(target, places[i])
        if pitch % LANES:  # a call to copy a few floats would take longer
            for at in range(pitch):
                place[at] = pixel[at]
        else:
            for at in range(0, pitch, LANES):
                store(place, at, load(pixel, at))
    zero_floats(offset(target, places[count - 1] + pitch), tail)


@Kernel
def copy(chunk: Chunk, source: Floats, target: Floats, size: int) -> None:
    copy_floats(target, source, size)


@Kernel
def clear(chunk: Chunk, values: Floats, size: int) -> None:
    zero_floats(values, size)
