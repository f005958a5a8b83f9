"""Packs the inputs that are not zero, a fifth of MNIST's pixels, for `dense` to read.

A row is a list of *groups*, each of four columns and then their four values, in one stream of
memory.
"""

from collections import deque
from collections.abc import Iterator
from itertools import pairwise
from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Floats, Longs, Shorts
from glassnet.kernels.runtime.pointers import offset
from glassnet.kernels.runtime.threads import each_at_once
from glassnet.kernels.runtime.vectors import lowest_bit, nonzero_bits
from glassnet.nn import Array
from glassnet.nn.arrays import as_floats

GROUP = 4
SHORTS, FLOATS, FIRST_VALUE = 12, 6, 2  # a group's size in each unit, and its values' place
_DENSEST = 0.3  # above this, the plain product is faster
_DENSEST_FORWARD, _MOST_NEURONS = 0.6, 208  # or above this, in only predicting with a modest layer
_NARROWEST, _WIDEST = 64, 2**16
_SAMPLE = 1000  # rows, to see where the values lie
_PACKING_VALUES = 1_000_000  # between looks at whether there is room for more


class SparseRows(NamedTuple):
    """Row i is the groups from starts[i] up to starts[i + 1]. The last is padded with zeros."""

    starts: Array
    columns: Array  # counted from the start of `span`
    values: Array  # the same memory as `columns`
    span: slice  # the columns of the dataset that these rows hold

    @property
    def inputs(self) -> int:
        return int(self.span.stop - self.span.start)


def is_sparse(x: Array, nonzero: int, neurons: int, only_predicts: bool) -> bool:
    densest = _DENSEST_FORWARD if only_predicts and neurons <= _MOST_NEURONS else _DENSEST
    return _NARROWEST <= x.shape[1] <= _WIDEST and nonzero <= densest * x.size


def sparse_rows(x: Array, nonzero: int, parts: int) -> list[SparseRows]:
    """Pack (n, features) inputs, in spans of columns that have about as many values each."""
    count, width = x.shape
    so_far = np.cumsum(np.count_nonzero(x[:: count // _SAMPLE + 1], axis=0))
    cuts = np.searchsorted(so_far, so_far[-1] * np.arange(1, parts) / parts).tolist()
    spans = [slice(*ends) for ends in pairwise([0, *cuts, width])]
    return each_at_once(lambda i: deque(packing(x, nonzero, spans[i]), maxlen=1)[0], parts)


def packing(x: Array, nonzero: int, span: slice) -> Iterator[SparseRows]:
    """The rows are given after each block of them. Only the last time are all done."""
    (count, width), scale = x.shape, as_floats(np.ones(1, x.dtype))
    room, step = nonzero // GROUP + count, max(1, _PACKING_VALUES // width)
    values = np.empty((room + step * (width // GROUP + 1)) * FLOATS, np.float32)
    starts, columns = np.zeros(count + 1, np.int64), values.view(np.uint16)
    found = np.empty(width + GROUP, np.int64)
    for first in range(0, max(count, 1), step):
        if starts[first] > room:
            raise GlassnetError("The examples have changed since they were first used.")
        block = x[first : first + step]
        rows = (block.ravel()[span.start :], len(block), width, span.stop - span.start)
        _pack(*rows, scale, found, starts[first:], columns, values)
        yield SparseRows(starts, columns, values, span)


@Kernel
def _pack(
    x: Annotated[Any, (np.dtype(np.uint8), np.dtype(np.float32))],
    count: int,
    pitch: int,
    width: int,
    scale: Floats,
    found: Longs,
    starts: Longs,
    columns: Shorts,
    values: Floats,
) -> None:
    factor = scale[0]
    for i in range(count):
        row = offset(x, i * pitch)
        nonzero = _find_nonzero(row, width, found)
        for j in range(nonzero, nonzero + GROUP - 1):
            found[j] = min(j, width - 1)
        starts[i + 1] = starts[i] + (nonzero + GROUP - 1) // GROUP
        for group in range(starts[i + 1] - starts[i]):
            at_columns = offset(columns, (starts[i] + group) * SHORTS)
            at_values = offset(values, (starts[i] + group) * FLOATS + FIRST_VALUE)
            for j in range(GROUP):
                at_columns[j] = column = found[group * GROUP + j]
                at_values[j] = np.float32(row[column]) * factor
        for j in range(nonzero, (starts[i + 1] - starts[i]) * GROUP):
            values[(starts[i + 1] - 1) * FLOATS + FIRST_VALUE + j % GROUP] = 0


def _find_nonzero(row: Any, width: int, found: Longs) -> int:
    """List the columns that are not zero, and give their number."""
    count, whole = 0, width - width % 64
    for first in range(0, whole, 64):
        bits = nonzero_bits(row, first, 1)
        while bits:
            found[count] = first + lowest_bit(bits)
            count, bits = count + 1, bits & (bits - 1)
    for column in range(whole, width):
        found[count] = column
        count += row[column] != 0
    return count
