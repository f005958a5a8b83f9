"""Leaves out of the backward pass those examples that are already learned."""

from collections.abc import Sequence

import numpy as np

from glassnet.kernels.ops.losses import Importance, weight_of
from glassnet.kernels.runtime.arithmetic import highest, larger, magnitude
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import copy_floats, offset, zero_floats
from glassnet.kernels.runtime.vectors import LANES, load, zeros
from glassnet.kernels.stages.memory import Buffer
from glassnet.nn import Array


def skipping_calls(
    delta: Buffer, within: float, weights: tuple[Array, bool], movable: Sequence[Buffer]
) -> list[Call]:
    """Empty their deltas. Then, if `movable` lists all that is needed, shorten the chunk."""
    is_kept, bound = np.zeros(delta.examples, np.int64), np.array([within], np.float32)
    calls: list[Call] = [(_silence, delta.values, delta.size, bound, *weights, is_kept)]
    if movable:
        buffers = {id(buffer.values): buffer for buffer in (*movable, delta)}.values()
        calls += [(_close_gaps, is_kept, buffer.values, buffer.size) for buffer in buffers]
        calls.append((_shorten, is_kept))
    return calls


@Kernel
def _silence(
    chunk: Chunk,
    rows: Longs,
    delta: Floats,
    width: int,
    within: Floats,
    importance: Importance,
    is_kept: Longs,
) -> None:
    """`delta` is each output's error, times the example's weight and the chunk's scale."""
    for i in range(chunk.count):
        errors = zeros(LANES)
        for at in range(i * width, (i + 1) * width, LANES):
            errors = larger(magnitude(load(delta, at)), errors)
        bound = within[0] * abs(weight_of(importance, rows, i, 1) * chunk.scale)
        is_kept[i] = not highest(errors) < bound
        if not is_kept[i]:
            zero_floats(offset(delta, i * width), width)


@Kernel
def _close_gaps(chunk: Chunk, is_kept: Longs, values: Floats, size: int) -> None:
    """The last examples that are kept take the places of the first that are not."""
    gap, last = 0, chunk.count - 1
    while gap < last:
        if is_kept[gap]:
            gap += 1
        elif is_kept[last]:
            copy_floats(offset(values, gap * size), offset(values, last * size), size)
            gap, last = gap + 1, last - 1
        else:
            last -= 1


@Kernel
def _shorten(chunk: Chunk, is_kept: Longs) -> None:
    """One example stays in any case, as no kernel expects an empty chunk."""
    kept = 0
    for i in range(chunk.count):
        kept += is_kept[i]
    chunk.count = max(kept, 1)
