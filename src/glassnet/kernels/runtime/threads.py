"""How many threads to plan for, and how many to start now."""

import _thread
import ctypes
import functools
import itertools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import SimpleQueue
from time import perf_counter, process_time
from typing import TypeVar

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.runtime.processors import HOST

_Result = TypeVar("_Result")

_SAMPLE, _FIRST_WAIT, _LONGEST_WAIT = 0.04, 0.03, 4.0  # Windows counts a process's time in 0.016 s


def available() -> int:
    if HOST.is_webassembly:
        return 1
    if chosen := os.environ.get("GLASSNET_THREADS"):
        if not (chosen.isdecimal() and 1 <= int(chosen) <= 256):
            raise GlassnetError(f"GLASSNET_THREADS must be from 1 to 256, not {chosen!r}.")
        return int(chosen)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


@functools.cache
def yield_address() -> int:
    """Of the system's function that offers this thread's core to others."""
    if sys.platform == "win32":
        function = ctypes.windll.kernel32.SwitchToThread
    else:
        function = ctypes.CDLL(None).sched_yield
    return ctypes.cast(function, ctypes.c_void_p).value or 0


class _Helpers:
    """Threads that last as long as the process, and so each stay on a core of their own."""

    def __init__(self) -> None:
        self._jobs: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._count = 0

    def start(self, jobs: list[Callable[[], object]]) -> None:
        with suppress(RuntimeError):  # the system has no thread to spare
            while self._count < len(jobs):
                _thread.start_new_thread(self._serve, ())  # Thread.start would wait for a core
                self._count += 1
        for job in jobs[: self._count]:
            self._jobs.put(job)

    def _serve(self) -> None:
        while True:
            self._jobs.get()()


_helpers = functools.cache(_Helpers)


def after_fork(forget: Callable[[], object]) -> None:
    """A forked process has none of its parent's threads, so it must drop all that they hold."""
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(after_in_child=forget)


after_fork(_helpers.cache_clear)

# Each job has a ticket, and its first thread shows that here as it starts.
bell, tickets = np.zeros(16, np.int64), itertools.count(1)


def run_together(work: Callable[[int], object], threads: int) -> None:
    """Call work(0) here, and work(1), work(2)... beside it. The first must see that all is done."""
    _helpers().start([functools.partial(work, thread) for thread in range(1, threads)])
    work(0)


def each_at_once(work: Callable[[int], _Result], count: int) -> list[_Result]:
    """work(0), work(1)... This thread does those that no helper has begun, or that have failed."""
    results: dict[int, _Result] = {}
    locks = [_thread.allocate_lock() for _ in range(count)]

    def once(i: int) -> _Result:
        with locks[i]:
            if i not in results:
                results[i] = work(i)
            return results[i]

    def quietly(i: int) -> None:
        with suppress(Exception):
            once(i)

    run_together(quietly, count)
    return [*map(once, range(count))]


class ThreadTuner:
    """Uses fewer threads while that is faster, as it is on a busy computer.

    There, a thread that loses its core in the middle of a batch holds up all the others. All get
    another trial now and then, ever less often while they lose.
    """

    def __init__(self) -> None:
        self._fewer = 0  # the number in use, if it is not all
        self._fewer_pace = self._fewer_work = 0.0  # for a row: seconds, and seconds of a core
        self._wait = self._next_trial = 0.0
        self._seconds = self._core_seconds = self._rows = 0.0

    @contextmanager
    def timed(self, threads: int, rows: int) -> Iterator[int]:
        """How many of those threads should learn the next rows. It times them as they do."""
        started, used = perf_counter(), process_time()
        yield min(self._fewer or threads, threads)
        self._seconds += perf_counter() - started
        self._core_seconds += process_time() - used
        self._rows += rows
        if threads > 1 and self._seconds >= _SAMPLE and self._rows and self._core_seconds:
            self._choose(threads, self._seconds / self._rows, self._core_seconds / self._seconds)
            self._seconds = self._core_seconds = self._rows = 0

    def _choose(self, threads: int, pace: float, cores: float) -> None:
        if self._fewer:
            self._fewer_pace, self._fewer_work = pace, pace * cores
            if perf_counter() >= self._next_trial:
                self._fewer = 0
        elif cores >= 0.85 * threads:
            self._wait = 0
        elif self._pace_of_fewer(threads, cores) < pace:
            self._fewer, self._next_trial = max(1, int(cores)), perf_counter() + self._wait
            self._wait = min(2 * self._wait + _FIRST_WAIT, _LONGEST_WAIT)
        else:
            self._wait /= 2
            self._fewer_pace *= 0.95  # so that in time they get another trial too

    def _pace_of_fewer(self, threads: int, cores: float) -> float:
        """One timing of theirs may have been unlucky, so this also reckons with a fair share."""
        fewer, others = max(1, int(cores)), threads * (threads / cores - 1)
        fair_cores = min(fewer, threads * fewer / (fewer + others))
        return min(self._fewer_pace, self._fewer_work / fair_cores)
