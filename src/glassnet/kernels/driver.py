"""Runs programs over batches, on one thread or several, without returning to Python.

A batch is cut into *shards*, each with its own program, buffers and gradient. It takes two
phases: every shard sums its gradient, then every shard updates its part of the parameters. A
thread takes its own shard, and then any that nobody has begun. So a thread that is late costs
little, and the result never depends on which thread did what.
"""

import ctypes
import os
import sys
import threading
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.compiling import Kernel
from glassnet.kernels.pointers import (
    CALL_WORDS,
    CHUNK,
    LOOKAHEAD,
    Chunk,
    Floats,
    Longs,
    call_address,
    call_kernel,
    claim,
    count_up,
    read_count,
    record_at,
    skip,
)
from glassnet.nn import Array

Call = tuple[Any, ...]  # a kernel, and its arguments after `chunk` and `rows`

_LINE = 16  # counters are this many words apart, so that each has a cache line to itself
_SPINS = 20_000  # a waiting thread looks this many times before it offers its core to others
_SYSTEM_YIELD = (
    ctypes.windll.kernel32.SwitchToThread
    if sys.platform == "win32"
    else ctypes.CDLL(None).sched_yield
)
_YIELD_ADDRESS = ctypes.cast(_SYSTEM_YIELD, ctypes.c_void_p).value


class Program(NamedTuple):
    """One shard's calls. It works through its part of a batch a *chunk* at a time."""

    before: list[Call]  # once for each batch
    chunk: list[Call]
    update: list[Call]  # once every shard's gradient is ready


def available_threads() -> int:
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
        self._table = np.array(
            [[self._link(call) for part in p for call in part] for p in programs]
        )
        self._widths = np.zeros(1, np.int64) if widths is None else widths
        ends = np.cumsum([len(part) for part in programs[0]])
        self._plan = np.array(
            [*ends, len(programs), batch_size, chunk_size, widths is not None, direct]
        )

    def run(self, order: Array, rates: Array, steps_done: int = 0, key: int = 0) -> float:
        """Run checked rows, with a rate for each batch of them. Returns their summed cost."""
        shards = len(self._programs)
        rows = np.concatenate([order, np.zeros(LOOKAHEAD + 1, np.int64)], dtype=np.int64)
        counters = np.zeros((shards + 1) * _LINE, np.int64)
        self._chunks["cost"] = 0

        def work(thread: int) -> None:
            _drive(
                thread,
                self._plan,
                self._table,
                self._chunks,
                counters,
                rows,
                len(order),
                rates,
                self._widths,
                steps_done,
                key,
                _YIELD_ADDRESS,
            )

        helpers = [threading.Thread(target=work, args=(thread,)) for thread in range(1, shards)]
        for helper in helpers:
            helper.start()
        work(0)  # this returns only when all the work is done, so the helpers need no waiting for
        return float(self._chunks["cost"].sum())

    def _link(self, call: Call) -> list[int]:
        kernel, *arguments = call
        address, _, _, *words = kernel.link(self._chunks, np.zeros(0, np.int64), *arguments)
        return [address, *words] + [0] * (CALL_WORDS - 1 - len(words))


@Kernel
def _drive(
    thread: int,
    plan: Longs,
    table: Longs,
    chunks: Chunk,
    counters: Longs,
    order: Longs,
    count: int,
    rates: Floats,
    widths: Longs,
    steps_done: int,
    key: int,
    yield_address: int,
) -> None:
    before_end, chunk_end, calls, shards = plan[0], plan[1], plan[2], plan[3]
    batch_size, chunk_size, is_strip, is_direct = plan[4], plan[5], plan[6], plan[7]
    finished = skip(counters, shards * _LINE)
    phase = 0
    while (phase >> 1) * batch_size < count:
        batch_start = (phase >> 1) * batch_size
        size, rate = min(batch_size, count - batch_start), rates[phase >> 1]
        shard = thread
        for _ in range(shards):
            if shards == 1 or claim(skip(counters, shard * _LINE), phase):
                chunk, program = record_at(chunks, shard), skip(table, shard * calls * CALL_WORDS)
                chunk.rate, chunk.step = rate, steps_done + (phase >> 1) + 1
                chunk.scale = (-rate if is_direct else 1) / size
                first, last = (chunk_end, calls) if phase & 1 else (0, before_end)
                for call in range(first, last):
                    call_kernel(skip(program, call * CALL_WORDS), chunk, order)
                at = batch_start + size * shard // shards
                end = at if phase & 1 else batch_start + size * (shard + 1) // shards
                while at < end:
                    chunk.count = widths[order[at]] if is_strip else min(chunk_size, end - at)
                    chunk.key = key + at
                    for call in range(before_end, chunk_end):
                        call_kernel(skip(program, call * CALL_WORDS), chunk, skip(order, at))
                    at += chunk_size
                if shards > 1:
                    count_up(finished)
            shard = shard + 1 if shard + 1 < shards else 0
        phase += 1
        looks = 0
        while shards > 1 and read_count(finished) < phase * shards:
            looks += 1
            if looks > _SPINS:
                call_address(yield_address)
