"""Runs programs over batches, on one thread or several, without returning to Python.

The work is cut into *shards*, each with its own program and buffers. A batch takes two phases,
and a phase begins when every shard has finished the one before. A thread takes its own shard, and
then any that nobody has begun. So a thread that is late costs little, and the result never depends
on which thread did what.
"""

import ctypes
import functools
import os
import sys
import threading
from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.kernel import Kernel
from glassnet.kernels.parameters import CHUNK, LOOKAHEAD, Chunk, Floats, Longs
from glassnet.kernels.pointers import (
    call_address,
    call_kernel,
    claim,
    flush_denormals,
    publish,
    read_count,
    restore_denormals,
    skip,
)
from glassnet.kernels.processors import HOST
from glassnet.nn import Array

Call = tuple[Any, ...]  # a kernel, and its arguments after `chunk` and `rows`

_LINE = 16  # counters are this many words apart, so that each has a cache line to itself
_PATIENCE = 4_000  # a thread looks this many times at a shard before it tries to take it over
_SPINS = 40_000  # and this many before it offers its core to others
_LEAST_AHEAD = 8  # examples: nearer ones would not arrive from memory in time
_CALL_WORDS = 24  # one call in a program: an address and its arguments

_PLAN = np.dtype(
    [
        (name, np.int64)
        for name in (
            *("shards", "sharers", "batch_size", "chunk_size", "is_strip", "is_direct"),
            *("count", "steps_done", "key", "yield_address"),
        )
    ]
)
_Plan = Annotated[Any, _PLAN]


class Program(NamedTuple):
    """One shard's calls for a batch. The phases change after `opening` and after `chunk`."""

    opening: Sequence[Call] = ()  # on the whole batch
    before: Sequence[Call] = ()  # once
    chunk: Sequence[Call] = ()  # on this shard's share of the examples, a chunk at a time
    closing: Sequence[Call] = ()  # on the whole batch


_CHUNK = Program._fields.index("chunk")


@functools.cache
def _yield_address() -> int | None:
    """Of the system's function that offers this thread's core to others."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value


def prepare() -> None:
    """Load the one kernel that every network needs, or raise UnsupportedError."""
    _drive.address(_drive.variants(HOST)[0])


def available_threads() -> int:
    if HOST.is_webassembly:
        return 1
    if chosen := os.environ.get("GLASSNET_THREADS"):
        if not (chosen.isdecimal() and 1 <= int(chosen) <= 256):
            raise GlassnetError(f"GLASSNET_THREADS must be from 1 to 256, not {chosen!r}.")
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


class Driver:
    """`widths` are those of the strips, if any. `direct` programs add straight to the weights."""

    def __init__(
        self,
        programs: Sequence[Program],
        batch_size: int,
        chunk_size: int,
        widths: Array | None,
        direct: bool = False,
    ) -> None:
        self._programs = programs  # which keeps their arrays alive
        self._chunks = np.zeros(len(programs), CHUNK)
        parts = [part for program in programs for part in program]
        self._calls = np.array([self._link(call) for part in parts for call in part], np.int64)
        self._part_starts = np.cumsum([0, *map(len, parts)], dtype=np.int64)
        self._widths = np.zeros(1, np.int64) if widths is None else widths
        sharers = sum(bool(program.chunk) for program in programs)
        self._shape = (len(programs), sharers, batch_size, chunk_size, widths is not None, direct)

    def run(self, order: Array, rates: Array, steps_done: int = 0, key: int = 0) -> float:
        """Run checked rows, with a rate for each batch of them. Returns their summed cost."""
        shards = len(self._programs)
        yielder = _yield_address() if shards > 1 else 0
        plan = np.array([(*self._shape, len(order), steps_done, key, yielder)], _PLAN)
        rows = np.concatenate([order, np.zeros(LOOKAHEAD + 1, np.int64)], dtype=np.int64)
        counters = np.zeros(2 * shards * _LINE, np.int64)
        self._chunks["cost"] = 0
        shared = (plan, self._calls, self._part_starts, self._chunks, rows, rates, self._widths)

        _drive.link(0, counters, *shared)  # compiling can be interrupted only in this thread
        for thread in range(1, shards):
            threading.Thread(target=_drive, args=(thread, counters, *shared)).start()
        _drive(0, counters, *shared)  # it returns when all is done, so nobody needs waiting for
        return float(self._chunks["cost"].sum())

    def _link(self, call: Call) -> list[int]:
        kernel, *arguments = call
        address, _, _, *words = kernel.link(self._chunks, np.zeros(0, np.int64), *arguments)
        return [address, *words] + [0] * (_CALL_WORDS - 1 - len(words))


@Kernel
def _drive(
    thread: int,
    counters: Longs,
    plan: _Plan,
    calls: Longs,
    part_starts: Longs,
    chunks: Chunk,
    order: Longs,
    rates: Floats,
    widths: Longs,
) -> None:
    """Each shard counts the phases that it has begun, and those that it has finished."""
    float_mode, patience = flush_denormals(), _PATIENCE
    for phase in range(2 * ((plan.count - 1) // plan.batch_size + 1) + 1):
        shards = plan.sharers if phase & 1 else plan.shards
        shard = thread if thread < shards else 0
        for _ in range(shards):
            begun = skip(counters, 2 * shard * _LINE)
            finished, looks = skip(begun, _LINE), 0
            while read_count(finished) <= phase:
                if looks == (0 if shard == thread else patience):
                    is_mine = plan.shards == 1 or claim(begun, phase + 1)
                    if is_mine:
                        parts, chunk = skip(part_starts, 4 * shard), skip(chunks, shard)
                        _work(phase, shard, plan, calls, parts, chunk, order, rates, widths)
                        publish(finished, phase + 1)
                    if shard != thread:  # while another thread is away, waiting for it is futile
                        patience = 0 if is_mine and thread < shards else _PATIENCE
                looks += 1
                if looks > _SPINS:
                    call_address(plan.yield_address)
            shard = shard + 1 if shard + 1 < shards else 0
    restore_denormals(float_mode)


def _work(
    phase: int,
    shard: int,
    plan: _Plan,
    calls: Longs,
    parts: Longs,
    chunk: Chunk,
    order: Longs,
    rates: Floats,
    widths: Longs,
) -> None:
    """One shard's phase. One batch's closing and the next one's opening make a single phase."""
    for step in range(2 * phase - 1, 2 * phase + 1):
        batch, part = step >> 2, step & 3
        at = batch * plan.batch_size
        size = min(plan.batch_size, plan.count - at)
        if batch < 0 or size <= 0 or parts[part] == parts[part + 1]:
            continue
        chunk.rate, chunk.step = rates[batch], plan.steps_done + batch + 1
        chunk.scale = (-chunk.rate if plan.is_direct else 1) / size
        end, stride = at + size, size
        if part == _CHUNK:
            at, end = at + size * shard // plan.sharers, at + size * (shard + 1) // plan.sharers
            stride = plan.chunk_size
        next_share = at + size
        while at < end:
            examples = min(stride, end - at)
            chunk.count = widths[order[at]] if plan.is_strip else examples
            chunk.key, ahead = plan.key + at, stride if at + stride < end else next_share - at
            chunk.ahead = min(max(ahead, _LEAST_AHEAD), plan.count - at - examples)
            for call in range(parts[part], parts[part + 1]):
                call_kernel(skip(calls, call * _CALL_WORDS), chunk, skip(order, at))
            at += stride
