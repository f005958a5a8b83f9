"""How many threads to plan for, and how many to start now."""

import _thread
import ctypes
import functools
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from time import perf_counter, process_time

from glassnet.errors import GlassnetError
from glassnet.kernels.processors import HOST

# In seconds. Shorter runs are mostly starting up, and Windows counts a process's time in 16 ms.
_SHORTEST_RUN, _SAMPLE, _LONGEST_REST = 0.002, 0.04, 4.0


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


class Crew:
    """Starts only as many threads as have lately had a core to themselves.

    A thread that loses its core in the middle of a batch holds up all the others. So on a busy
    computer some rest, and are tried again after a time that doubles while it stays busy.
    """

    def __init__(self) -> None:
        self._cores, self._rest, self._rest_ends = 1, 0.0, 0.0
        self._asked = self._given = self._seconds = 0.0

    def run(self, work: Callable[[int], object], wanted: int) -> None:
        """Call work(0) here, and work(1), work(2)... beside it. The first must see all done."""
        started, used = perf_counter(), process_time()
        threads = min(wanted, self._cores) if started < self._rest_ends else wanted
        with suppress(RuntimeError):  # the system has no thread to spare
            for thread in range(1, threads):
                _thread.start_new_thread(work, (thread,))  # Thread.start would wait for a core
        work(0)
        if threads > 1 and (seconds := perf_counter() - started) > _SHORTEST_RUN:
            self._note(threads, seconds, process_time() - used)

    def _note(self, threads: int, seconds: float, core_seconds: float) -> None:
        self._seconds += seconds
        self._asked += threads * seconds
        self._given += core_seconds
        if self._seconds < _SAMPLE:
            return
        if self._given < 0.8 * self._asked:
            self._cores = max(1, int(self._given / self._seconds))
            self._rest = min(max(2 * self._rest, 4 * self._seconds), _LONGEST_REST)
            self._rest_ends = perf_counter() + self._rest
        else:
            self._rest = 0
        self._asked = self._given = self._seconds = 0


CREW = Crew()
