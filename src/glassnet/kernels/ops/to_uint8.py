"""Turns pixels of a wide type into bytes, in one pass that also stands for every check of them."""

import functools
import threading
from typing import Annotated, Any

import numpy as np

from glassnet.kernels.runtime import threads
from glassnet.kernels.runtime.arithmetic import ROUNDER, total
from glassnet.kernels.runtime.driver import AS_THEY_COME, Driver, Program
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Bytes, Chunk, Longs
from glassnet.kernels.runtime.pointers import prefetch
from glassnet.kernels.runtime.vectors import load_as_floats, store_low_bytes, zeros
from glassnet.nn import Array

_WIDE_TYPES = (np.dtype(np.float32), np.dtype(np.float64), np.dtype(np.int64))
_STEP, _BLOCK, _CHUNK_BLOCKS = 32, 4096, 8  # a block of values is the driver's example
_SHARE = 16  # blocks that repay another thread
_TOLERANCE = 1e-5  # for a chunk's squared errors. Dividing by 255 as a float32 leaves less


def as_bytes(x: Array) -> Array | None:
    """If all the pixels are whole numbers up to 255, or all are such numbers divided by 255."""
    size = x.size
    if x.dtype not in _WIDE_TYPES or size < _STEP or not x.flags.c_contiguous:
        return None
    blocks = -(-size // _BLOCK)
    shards = 1 if blocks < 2 * _SHARE else min(blocks // _SHARE, threads.available())
    return _converter(x.dtype, shards).run(x, blocks)


class _Converter:
    def __init__(self, dtype: np.dtype[Any], shards: int) -> None:
        wide, narrow, settings = np.zeros(1, dtype), np.zeros(1, np.uint8), np.zeros(2, np.int64)
        program = Program(chunk=[(_to_uint8, wide, narrow, settings)])
        self._driver = Driver([program] * shards, 2**48, _CHUNK_BLOCKS, None, AS_THEY_COME)
        self._wide, self._narrow = map(self._driver.uses_of, (wide, narrow))
        self._settings, self._lock = settings.data, threading.Lock()

    def run(self, x: Array, blocks: int) -> Array | None:
        narrow, driver = np.empty(x.shape, np.uint8), self._driver
        with self._lock:
            driver.redirect(self._wide, x)
            driver.redirect(self._narrow, narrow)
            for factor in (1, 255):
                self._settings[0], self._settings[1] = x.size, factor
                if not driver.run_in_order(blocks):
                    return narrow
        return None


_converter = functools.cache(_Converter)
threads.after_fork(_converter.cache_clear)


@Kernel
def _to_uint8(
    chunk: Chunk, rows: Longs, wide: Annotated[Any, _WIDE_TYPES], narrow: Bytes, settings: Longs
) -> None:
    """The cost counts the chunks that do not fit. After one, the others are not worth reading."""
    size, factor, first, squares = settings[0], settings[1], rows[0] * _BLOCK, zeros(_STEP)
    end = first if chunk.cost else min(first + chunk.count * _BLOCK, size)
    for start in range(first, end, _STEP):
        at = min(start, size - _STEP)  # the last step overlaps the one before
        prefetch(wide, at + 1024)
        prefetch(wide, at + 1040)
        values = load_as_floats(squares, wide, at) * factor
        loss = values - store_low_bytes(narrow, at, values + ROUNDER)
        squares += loss * loss
    chunk.cost += not total(squares) < _TOLERANCE  # which NaN fails too
