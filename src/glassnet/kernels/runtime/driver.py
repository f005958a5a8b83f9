"""Runs programs over batches, on one thread or several, without returning to Python.

The work is cut into *shards*, each with its own program and buffers. A batch takes one or two
*phases*, and a phase begins when every shard has finished the one before. A thread takes its own
shard, and then any that nobody has begun. So a thread that is late costs little, and the result
never depends on which thread did what.
"""

from collections.abc import Sequence
from typing import Annotated, Any, NamedTuple

import numpy as np

from glassnet.kernels.runtime import ahead, threads
from glassnet.kernels.runtime.kernel import Kernel, compiler, entry_at, packed
from glassnet.kernels.runtime.parameters import CHUNK, LOOKAHEAD, Chunk, Floats, Longs, address_of
from glassnet.kernels.runtime.pointers import (
    call_address,
    call_kernel,
    claim,
    flush_denormals,
    offset,
    prefetch_to_write,
    publish,
    read_count,
    restore_denormals,
    take,
)
from glassnet.kernels.runtime.processors import HOST
from glassnet.nn import Array

Call = tuple[Any, ...]  # a kernel, and its arguments after `chunk` and `rows`

_LINE = 16  # counters are this many words apart, so that each has a cache line to itself
_PATIENCE = 4_000  # a thread looks this many times at a shard before it tries to take it over
_SPINS = 40_000  # and this many before it offers its core to others
_LINGERING = 16  # offers of its core that a helper makes after a job, before it sleeps
_TICKET = 1  # its place among the counters
_LEAST_AHEAD = 8  # examples: nearer ones would not arrive from memory in time
_CALL_WORDS = 24  # one call in a program: an address and its arguments


_SHAPE = ("shards", "batch_size", "chunk_size", "first_phase", "phase_step")
_PLAN = np.dtype([(name, np.int64) for name in (*_SHAPE, "is_strip", "mode", "yielder")])
_Plan = Annotated[Any, _PLAN]

# How shards share a batch. DIRECT programs add to the weights, with no gradient in between.
# IN_STEPS, each batch makes only the next of the calls in `before`, so the shards meet after each.
# A PIECE of a batch is given 1 over the whole batch's size, as its rate.
EVENLY, DIRECT, AS_THEY_COME, IN_STEPS, PIECE = range(5)


class Program(NamedTuple):
    """One shard's calls for a batch, which take these turns:

        opening | before, chunk | closing, the next batch's opening | late

    The shards meet at the first two bars, and `late` passes the time until they have.
    """

    closing: Sequence[Call] = ()  # on the whole batch
    opening: Sequence[Call] = ()  # on the whole batch
    late: Sequence[Call] = ()  # on the whole batch. No other shard may depend on it
    before: Sequence[Call] = ()  # once
    chunk: Sequence[Call] = ()  # on this shard's share of the examples, a chunk at a time


_CLOSING, _OPENING, _LATE, _BEFORE, _CHUNK, _PARTS = range(6)


def prepare() -> None:
    """Raise UnsupportedError unless the one kernel that every network needs can be had."""
    if _drive.needs_compiling(_ONLY_VARIANT, HOST):
        ahead.hand_over([(_drive, _ONLY_VARIANT)])  # it takes the longest
        compiler()
    else:
        _drive.address(_ONLY_VARIANT)


class Driver:
    """`widths` are those of the strips, if any. Only predictions can be shared AS_THEY_COME."""

    def __init__(
        self,
        programs: Sequence[Program],
        batch_size: int,
        chunk_size: int,
        widths: Array | None,
        mode: int = EVENLY,
    ) -> None:
        self._chunks = np.zeros(len(programs), CHUNK)
        parts = [part for program in programs for part in program]
        self._listed = [call for part in parts for call in part]  # which keeps their arrays alive
        self._calls = _table_of(self._listed, self._chunks)
        self.shards = len(programs)
        yielder = threads.yield_address() if self.shards > 1 else 0
        has_odd = any(program.before or program.chunk for program in programs)
        has_even = any(program.closing or program.opening for program in programs)
        phases = (not any(program.opening for program in programs), 2 - (has_odd and has_even))
        shape = (self.shards, batch_size, chunk_size, *phases, widths is not None, mode)
        self._tables = (
            np.array([(*shape, yielder)], _PLAN),
            self._calls,
            np.cumsum([0, *map(len, parts)], dtype=np.int64),
            self._chunks,
            np.zeros(1, np.int64) if widths is None else np.ascontiguousarray(widths, np.int64),
        )
        self._addresses = packed([*map(address_of, (*self._tables, threads.bell))])
        self._entry = entry_at(_drive.address(_ONLY_VARIANT))
        self._words, self._costs = self._calls.ravel().data, self._chunks["cost"]
        self._in_order = np.zeros(0, np.int64)
        self._last_count, self._last_job = -1, b""

    def run(
        self, order: Array, rates: Array, steps_done: int, key: int, thread_count: int
    ) -> float:
        """Run checked rows, with a rate for each batch of them. Returns their summed cost."""
        rows = np.concatenate([order, np.zeros(LOOKAHEAD + 1, np.int64)], dtype=np.int64)
        rates = np.ascontiguousarray(rates, np.float32)
        job = packed((address_of(rows), address_of(rates), len(order), steps_done, key))
        return self._start(self._addresses + job, thread_count, len(order))

    def run_in_order(self, count: int) -> float:
        """Run the first rows as one batch, with programs that do not learn."""
        if count != self._last_count:
            if len(self._in_order) <= count + LOOKAHEAD:
                self._in_order = np.arange(count + LOOKAHEAD + 1, dtype=np.int64)
            rows = address_of(self._in_order)
            job = packed((rows, rows, count, 0, 0))  # any rate will do
            self._last_count, self._last_job = count, self._addresses + job
        return self._start(self._last_job, self.shards, count)

    def uses_of(self, array: Array) -> list[int]:
        """Where the calls have that array, for `redirect`."""
        words = (enumerate(call, i * _CALL_WORDS) for i, call in enumerate(self._listed))
        return [place for call in words for place, value in call if value is array]

    def redirect(self, uses: list[int], array: Array) -> None:
        """Have the calls use another contiguous array of the same type. Keep it alive."""
        address = address_of(array)
        for place in uses:
            self._words[place] = address

    def _start(self, words: bytes, thread_count: int, count: int) -> float:
        if self.shards == 1:
            self._entry(0, 0, words)
        else:
            # A thread that comes late finds all finished in these, and touches nothing else.
            counters = np.zeros((2 * self.shards + 1) * _LINE, np.int64)
            counters[_TICKET] = next(threads.tickets)

            def work(thread: int) -> None:
                self._entry(thread, address_of(counters), words)

            threads.run_together(work, thread_count)
        cost: float = sum(self._costs.tolist()) if count else 0.0
        return cost


def _table_of(calls: list[Call], chunks: Array) -> Array:
    """A row for each call: its kernel's address, and its arguments after `chunk` and `rows`."""
    table, rows = np.zeros((len(calls), _CALL_WORDS), np.int64), np.zeros(0, np.int64)
    bound = [(kernel, *kernel.bind(chunks, rows, *arguments)) for kernel, *arguments in calls]
    ahead.share((kernel, variant) for kernel, variant, _ in bound)
    for row, (kernel, variant, words) in zip(table, bound, strict=True):
        row[: len(words) - 1] = kernel.address(variant), *words[2:]
    return table


@Kernel
def _drive(
    thread: int,
    counters: Longs,
    plan: _Plan,
    calls: Longs,
    part_starts: Longs,
    chunks: Chunk,
    widths: Longs,
    bell: Longs,
    order: Longs,
    rates: Floats,
    count: int,
    steps_done: int,
    key: int,
) -> None:
    """`counters` has the examples taken so far, the job's ticket, and two counts for each shard.

    One is of the phases that it has finished. The other goes up as a thread claims the shard, and
    again as that thread lets it go.
    """
    float_mode, patience = flush_denormals(), _PATIENCE
    job = counters, widths, order, rates, count, steps_done, key
    bounds: Any = np.int64(0), np.int64(3)  # `_work` would be translated anew for each constant
    none, every = bounds
    ticket = counters[_TICKET] if plan.shards > 1 else 0
    if ticket and thread == 0:
        publish(bell, ticket)

    last = 2 * ((count - 1) // plan.batch_size + 1)
    for turn, phase in enumerate(range(plan.first_phase, last + 1, plan.phase_step)):
        if plan.shards == 1:
            _work(phase, none, every, none, (plan, calls, part_starts, chunks), job)
            continue
        shard = thread
        for _ in range(plan.shards):
            claims = offset(counters, (2 * shard + 1) * _LINE)
            finished, looks, next_try = offset(claims, _LINE), 0, patience
            while read_count(finished) <= turn:
                if shard == thread or looks == next_try:
                    is_mine, next_try = claim(claims, 2 * turn), looks + _PATIENCE
                    if is_mine:
                        own = (
                            plan,
                            calls,
                            offset(part_starts, _PARTS * shard),
                            offset(chunks, shard),
                        )
                        early = 2 + (phase == last)  # all must be done when the last ends
                        _work(phase, none, early, shard, own, job)
                        publish(finished, turn + 1)
                        _work(phase, early, every, shard, own, job)
                        publish(claims, 2 * turn + 2)
                    if shard != thread:  # while another thread is away, waiting for it is futile
                        patience = 0 if is_mine else _PATIENCE
                    elif is_mine:
                        break  # reading the count again would wait for its cache line
                looks += 1
                if looks > _SPINS:
                    call_address(plan.yielder)
            shard = shard + 1 if shard + 1 < plan.shards else 0
    restore_denormals(float_mode)
    # Waking a thread takes longer than a small job. So it waits here, without the GIL, for another.
    for _ in range(_LINGERING if thread else 0):
        call_address(plan.yielder)
        for _ in range(_SPINS):
            if read_count(bell) > ticket:
                return


_ONLY_VARIANT = _drive.variants(HOST)[0]


def _work(phase: int, first: int, stop: int, shard: int, own: Any, job: Any) -> None:
    """Those of a phase's parts. An even phase has the first three, and an odd one the others."""
    plan, calls, parts, chunk = own
    counters, widths, order, rates, count, steps_done, key = job
    skipped = _BEFORE * (phase & 1)
    if phase == plan.first_phase and first == 0:
        chunk.cost = 0
    for part in range(skipped + first, min(skipped + stop, _PARTS)):
        batch = (phase >> 1) - (part <= _LATE and part != _OPENING)
        at = batch * plan.batch_size
        size = min(plan.batch_size, count - at)
        if batch < 0 or size <= 0 or parts[part] == parts[part + 1]:
            continue
        if part == _OPENING:  # by now the others have read the count that is to be raised next
            prefetch_to_write(counters, (2 * shard + 2) * _LINE)
        chunk.rate, chunk.step = rates[batch], steps_done + batch + 1
        scale = (-chunk.rate if plan.mode == DIRECT else 1) / size
        chunk.scale = chunk.rate if plan.mode == PIECE else scale
        end, stride = at + size, plan.chunk_size if part == _CHUNK else size
        is_taken = part == _CHUNK and plan.mode == AS_THEY_COME and plan.shards > 1
        if is_taken:
            at = take(counters, stride)
        elif part == _CHUNK:
            at, end = at + size * shard // plan.shards, at + size * (shard + 1) // plan.shards
        next_share = at + size
        first_call = parts[part] + (batch if plan.mode == IN_STEPS else 0)
        stop_call = first_call + 1 if plan.mode == IN_STEPS else parts[part + 1]
        while at < end:
            examples = min(stride, end - at)
            chunk.count = widths[order[at]] if plan.is_strip else examples
            chunk.key, gap = key + at, stride if at + stride < end else next_share - at
            chunk.ahead = min(max(gap, _LEAST_AHEAD), count - at - examples)
            for call in range(first_call, stop_call):
                call_kernel(offset(calls, call * _CALL_WORDS), chunk, offset(order, at))
            at = take(counters, stride) if is_taken else at + stride
