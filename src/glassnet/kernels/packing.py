"""Packs the inputs that are not zero, a fifth of MNIST's pixels, for `sparse` to read.

A row is a list of *groups*, each of four columns and then their four values, in one stream of
memory.
"""

import itertools
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.kernel import Kernel
from glassnet.kernels.parameters import Floats, Longs, Shorts
from glassnet.kernels.pointers import skip
from glassnet.nn import Array
from glassnet.nn.arrays import as_floats

GROUP = 4
SHORTS, FLOATS, FIRST_VALUE = 12, 6, 2  # a group's size in each unit, and its values' place
_DENSEST = 0.3  # above this, the plain product is faster
_NARROWEST, _WIDEST = 64, 2**16
_FIRST_SPARED = 0.12  # the first span is this much lighter, as its thread has the other layers too
_SAMPLE = 1000  # rows, to see where the values lie
_PACKING_VALUES = 200_000  # converted to floats at a time, which keeps them in the cache


class SparseRows(NamedTuple):
    """Row i is the groups from starts[i] up to starts[i + 1]. The last is padded with zeros."""

    starts: Array
    columns: Array  # counted from the start of `span`
    values: Array  # the same memory as `columns`
    span: slice  # the columns of the dataset that these rows hold

    @property
    def inputs(self) -> int:
        return int(self.span.stop - self.span.start)


def is_worth_packing(x: Array, nonzero: int) -> bool:
    return _NARROWEST <= x.shape[1] <= _WIDEST and nonzero <= _DENSEST * x.size


def sparse_rows(x: Array, nonzero: int, parts: int) -> list[SparseRows]:
    """Pack (n, features) inputs, in spans of columns that have about as many values each."""
    count, width = x.shape
    so_far = np.cumsum(np.count_nonzero(x[:: count // _SAMPLE + 1], axis=0))
    shares = (np.arange(1, parts) - _FIRST_SPARED) / (parts - _FIRST_SPARED)
    cuts = np.searchsorted(so_far, so_far[-1] * shares).tolist()
    room, step = nonzero // GROUP + count, max(1, _PACKING_VALUES // width)
    packs = []
    for low, high in itertools.pairwise([0, *cuts, width]):
        values = np.empty((room + step * (width // GROUP + 1)) * FLOATS, np.float32)
        starts = np.zeros(count + 1, np.int64)
        packs.append(SparseRows(starts, values.view(np.uint16), values, slice(low, high)))
    found = np.empty(width + 1, np.int64)
    for first in range(0, count, step):
        for starts, columns, values, span in packs:
            if starts[first] > room:
                raise GlassnetError("The examples have changed since they were first used.")
            block = np.ascontiguousarray(as_floats(x[first : first + step, span]))
            _pack(block, *block.shape, found, starts[first:], columns, values)
    return packs


@Kernel
def _pack(
    x: Floats, count: int, width: int, found: Longs, starts: Longs, columns: Shorts, values: Floats
) -> None:
    for i in range(count):
        row, nonzero = skip(x, i * width), 0
        for column in range(width):  # always writing is faster than a test that mispredicts
            found[nonzero] = column
            nonzero += row[column] != 0
        starts[i + 1] = starts[i] + (nonzero + GROUP - 1) // GROUP
        for j in range((starts[i + 1] - starts[i]) * GROUP):
            group, column = starts[i] + j // GROUP, found[j] if j < nonzero else j % width
            columns[group * SHORTS + j % GROUP] = column
            values[group * FLOATS + FIRST_VALUE + j % GROUP] = row[column] * (j < nonzero)
