"""Turns pixels into bytes, in one pass that also stands for every check of them."""

import functools
import threading
from typing import Annotated, Any

import numpy as np

from glassnet.errors import UnsupportedError
from glassnet.kernels.runtime import threads
from glassnet.kernels.runtime.arithmetic import ROUNDER, highest, larger, total
from glassnet.kernels.runtime.driver import AS_THEY_COME, Driver, Program
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Bytes, Chunk, Longs
from glassnet.kernels.runtime.pointers import offset, prefetch
from glassnet.kernels.runtime.vectors import load_as_floats, store_low_bytes, zeros
from glassnet.nn import Array

_WIDE_TYPES = (np.dtype(np.float32), np.dtype(np.float64), np.dtype(np.int64))
_TYPES = (np.dtype(np.uint8), *_WIDE_TYPES)
_STEP, _CHUNK = 16, 32_768  # pixels
_SHARE = 65_536  # pixels that repay another thread
_TOLERANCE = 1e-5  # for a picture's squared errors. Dividing by 255 as a float32 leaves less


def as_bytes(pictures: Array, darkest: int, corner: int) -> Array | None:
    """If each has whole numbers up to 255 and reaches `darkest`, or has them divided by 255.

    Its first and last must also be at most `corner`. Bytes are given back as they are.
    """
    size = pictures.size // (len(pictures) or 1)
    if pictures.dtype not in _TYPES or size < _STEP or not pictures.flags.c_contiguous:
        return None
    shares = pictures.size // _SHARE if pictures.itemsize > 1 else 0
    shards = 1 if shares < 2 else min(shares, len(pictures), threads.available())
    try:
        return _converter(pictures.dtype, size, darkest, corner, shards).run(pictures)
    except UnsupportedError:  # the cache has the driver, but Numba has broken since
        return None


class _Converter:
    def __init__(
        self, dtype: np.dtype[Any], size: int, darkest: int, corner: int, shards: int
    ) -> None:
        wide, narrow = np.zeros(1, dtype), np.zeros(1, np.uint8)
        converting = [(_to_uint8, wide, narrow, size, darkest)] if dtype in _WIDE_TYPES else []
        glancing = _glance, narrow, size, 0 if converting else darkest, corner
        program = Program(chunk=[*converting, glancing])
        self._driver = Driver([program] * shards, 2**48, _CHUNK // size + 1, None, AS_THEY_COME)
        self._wide, self._narrow = map(self._driver.uses_of, (wide, narrow))
        self._lock = threading.Lock()

    def run(self, pictures: Array) -> Array | None:
        driver = self._driver
        narrow = np.empty(pictures.shape, np.uint8) if self._wide else pictures
        with self._lock:
            driver.redirect(self._wide, pictures)
            driver.redirect(self._narrow, narrow)
            return None if driver.run_in_order(len(pictures)) else narrow


_converter = functools.cache(_Converter)
threads.after_fork(_converter.cache_clear)
_Wide = Annotated[Any, _WIDE_TYPES]


@Kernel
def _glance(chunk: Chunk, rows: Longs, x: Bytes, size: int, darkest: int, corner: int) -> None:
    """A cost says that a picture needs a closer look. Most have a bright pixel near the middle."""
    for i in range(chunk.count):
        picture, at = offset(x, rows[i] * size), size // 2
        while at < size and picture[at] < darkest:
            at += 1
        chunk.cost += at == size or picture[0] > corner or picture[size - 1] > corner


@Kernel
def _to_uint8(
    chunk: Chunk, rows: Longs, wide: _Wide, narrow: Bytes, size: int, darkest: int
) -> None:
    """A cost says that a picture does not fit. After one, the others are not worth reading."""
    factor, first = 1, rows[0] * size
    end, has_failed = first + chunk.count * size, False
    while first < end and not chunk.cost:
        squares = peaks = zeros(_STEP)
        for start in range(first, first + size, _STEP):
            at = min(start, first + size - _STEP)  # the last step overlaps the one before
            prefetch(wide, at + 1024)
            values = load_as_floats(squares, wide, at) * factor
            loss = values - store_low_bytes(narrow, at, values + ROUNDER)
            squares, peaks = squares + loss * loss, larger(peaks, values)
        # NaN fails this too.
        if total(squares) < _TOLERANCE and (factor > 1 or highest(peaks) >= darkest):
            first, has_failed = first + size, False
        else:
            chunk.cost += has_failed
            factor, has_failed = 256 - factor, True
