"""Runs programs over batches, on one thread or several, without returning to Python.

The work is cut into *shards*, each with its own program and buffers. A batch takes two phases,
and a phase begins when every shard has finished the one before. A thread takes its own shard, and
then any that nobody has begun. So a thread that is late costs little, and the result never depends
on which thread did what.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.kernels import threads
from glassnet.kernels.kernel import Kernel, entry_at, packed
from glassnet.kernels.parameters import CHUNK, LOOKAHEAD, Chunk, Floats, Longs, address_of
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


_PLAN_FIELDS = ("shards", "sharers", "batch_size", "chunk_size", "is_strip", "is_direct", "yielder")
_PLAN = np.dtype([(name, np.int64) for name in _PLAN_FIELDS])
_Plan = Annotated[Any, _PLAN]


class Program(NamedTuple):
    """One shard's calls for a batch. The phases change after `opening` and after `chunk`."""

    opening: Sequence[Call] = ()  # on the whole batch
    before: Sequence[Call] = ()  # once
    chunk: Sequence[Call] = ()  # on this shard's share of the examples, a chunk at a time
    closing: Sequence[Call] = ()  # on the whole batch


_CHUNK = Program._fields.index("chunk")


def prepare() -> None:
    """Load the one kernel that every network needs, or raise UnsupportedError."""
    _drive.address(_drive.variants(HOST)[0])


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
        self._chunks = np.zeros(len(programs), CHUNK)
        parts = [part for program in programs for part in program]
        self._listed = [call for part in parts for call in part]  # which keeps their arrays alive
        self._calls = np.array([*map(self._link, self._listed)], np.int64)
        self._shards, sharers = len(programs), sum(bool(program.chunk) for program in programs)
        yielder = threads.yield_address() if self._shards > 1 else 0
        shape = (self._shards, max(sharers, 1), batch_size, chunk_size, widths is not None, direct)
        self._tables = (
            np.array([(*shape, yielder)], _PLAN),
            self._calls,
            np.cumsum([0, *map(len, parts)], dtype=np.int64),
            self._chunks,
            np.zeros(1, np.int64) if widths is None else np.ascontiguousarray(widths, np.int64),
        )
        self._addresses = packed([*map(address_of, self._tables)])
        self._entry = entry_at(_drive.address(_drive.variants(HOST)[0]))
        self._in_order, self._in_order_address = np.zeros(0, np.int64), 0

    def run(
        self, order: Array, rates: Array, steps_done: int, key: int, crew: threads.Crew
    ) -> float:
        """Run checked rows, with a rate for each batch of them. Returns their summed cost."""
        rows = np.concatenate([order, np.zeros(LOOKAHEAD + 1, np.int64)], dtype=np.int64)
        rates = np.ascontiguousarray(rates, np.float32)
        self._chunks["cost"] = 0
        self._start(crew, address_of(rows), address_of(rates), len(order), steps_done, key)
        return float(self._chunks["cost"].sum())

    def run_in_order(self, count: int) -> None:
        """Run the first rows as one batch, with programs that do not learn."""
        if len(self._in_order) <= count + LOOKAHEAD:
            self._in_order = np.arange(count + LOOKAHEAD + 1, dtype=np.int64)
            self._in_order_address = address_of(self._in_order)
        rows = self._in_order_address
        self._start(None, rows, rows, count, 0, 0)  # any rate will do

    def uses_of(self, array: Array) -> list[tuple[int, int]]:
        """Where the calls have that array, for `redirect`."""
        calls = enumerate(self._listed)
        return [(i, j) for i, call in calls for j, value in enumerate(call) if value is array]

    def redirect(self, uses: list[tuple[int, int]], array: Array) -> None:
        """Have the calls use another contiguous array of the same type. Keep it alive."""
        address = address_of(array)
        for place in uses:
            self._calls[place] = address

    def _start(
        self, crew: threads.Crew | None, rows: int, rates: int, count: int, *more: int
    ) -> None:
        words = self._addresses + packed((rows, rates, count, *more))
        if self._shards == 1:
            self._entry(0, 0, words)
            return
        # A thread that comes late finds all finished in these, and touches nothing else.
        counters = np.zeros(2 * self._shards * _LINE, np.int64)

        def work(thread: int) -> None:
            self._entry(thread, address_of(counters), words)

        if crew:
            crew.run(work, self._shards, count)
        else:
            threads.run_together(work, self._shards)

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
    widths: Longs,
    order: Longs,
    rates: Floats,
    count: int,
    steps_done: int,
    key: int,
) -> None:
    """Each shard counts the phases that it has begun, and those that it has finished."""
    float_mode, patience = flush_denormals(), _PATIENCE
    job = widths, order, rates, count, steps_done, key
    for phase in range(2 * ((count - 1) // plan.batch_size + 1) + 1):
        if plan.shards == 1:
            _work(phase, 0, plan, calls, part_starts, chunks, job)
            continue
        shards = plan.sharers if phase & 1 else plan.shards
        shard = thread if thread < shards else 0
        for _ in range(shards):
            begun = skip(counters, 2 * shard * _LINE)
            finished, looks = skip(begun, _LINE), 0
            while read_count(finished) <= phase:
                if looks == (0 if shard == thread else patience):
                    is_mine = claim(begun, phase + 1)
                    if is_mine:
                        parts, chunk = skip(part_starts, 4 * shard), skip(chunks, shard)
                        _work(phase, shard, plan, calls, parts, chunk, job)
                        publish(finished, phase + 1)
                    if shard != thread:  # while another thread is away, waiting for it is futile
                        patience = 0 if is_mine and thread < shards else _PATIENCE
                looks += 1
                if looks > _SPINS:
                    call_address(plan.yielder)
            shard = shard + 1 if shard + 1 < shards else 0
    restore_denormals(float_mode)


def _work(
    phase: int, shard: int, plan: _Plan, calls: Longs, parts: Longs, chunk: Chunk, job: Any
) -> None:
    """One shard's phase. One batch's closing and the next one's opening make a single phase."""
    widths, order, rates, count, steps_done, key = job
    for step in range(2 * phase - 1, 2 * phase + 1):
        batch, part = step >> 2, step & 3
        at = batch * plan.batch_size
        size = min(plan.batch_size, count - at)
        if batch < 0 or size <= 0 or parts[part] == parts[part + 1]:
            continue
        chunk.rate, chunk.step = rates[batch], steps_done + batch + 1
        chunk.scale = (-chunk.rate if plan.is_direct else 1) / size
        end, stride = at + size, size
        if part == _CHUNK:
            at, end = at + size * shard // plan.sharers, at + size * (shard + 1) // plan.sharers
            stride = plan.chunk_size
        next_share = at + size
        while at < end:
            examples = min(stride, end - at)
            chunk.count = widths[order[at]] if plan.is_strip else examples
            chunk.key, ahead = key + at, stride if at + stride < end else next_share - at
            chunk.ahead = min(max(ahead, _LEAST_AHEAD), count - at - examples)
            for call in range(parts[part], parts[part + 1]):
                call_kernel(skip(calls, call * _CALL_WORDS), chunk, skip(order, at))
            at += stride
