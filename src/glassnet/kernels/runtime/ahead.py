"""A second process that compiles kernels into the cache, as Numba and LLVM use only one core.

Nothing waits for it, so if it fails the only loss is time.
"""

import atexit
import functools
import gc
import json
import os
import sys
import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from glassnet.kernels.runtime import threads
from glassnet.kernels.runtime.kernel import Kernel, Variant
from glassnet.kernels.runtime.processors import HOST, Processor

if TYPE_CHECKING:
    from subprocess import Popen

Job = tuple[Kernel, Variant]

_IDLE_SECONDS = 5  # after which it ends, and gives back its memory


def share(jobs: Iterable[Job], processor: Processor = HOST) -> None:
    """Of kernels that this process is about to take in turn. The other starts from the far end."""
    lacking = [job for job in dict.fromkeys(jobs) if job[0].needs_compiling(job[1], processor)]
    hand_over(lacking[:0:-1], processor)


def hand_over(jobs: Sequence[Job], processor: Processor = HOST) -> None:
    names = [
        (kernel.function.__module__, kernel.function.__name__, kernel.variants(processor).index(v))
        for kernel, v in jobs
    ]
    with suppress(OSError):
        # Writing to one that has ended would kill a program that does not ignore SIGPIPE.
        if names and (process := _process()) and process.stdin and process.poll() is None:
            process.stdin.write(json.dumps([processor, names]).encode() + b"\n")


@functools.cache
def _process() -> "Popen[bytes] | None":
    from subprocess import DEVNULL, PIPE, Popen

    # A program that embeds Python gives itself as the executable.
    if threads.available() == 1 or not Path(sys.executable).name.startswith("python"):
        return None
    command, alone = [sys.executable, "-P", "-m", __name__], os.environ | {"GLASSNET_THREADS": "1"}
    process = Popen(command, bufsize=0, stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, env=alone)
    atexit.register(process.__exit__, None, None, None)  # which closes the pipe, and waits
    atexit.register(process.kill)  # the last to be registered runs first
    return process


def _serve() -> None:
    gc.set_threshold(100_000)  # Numba makes many lasting objects
    sys.modules["scipy"] = None  # type: ignore[assignment]  # or Numba would load it, for nothing
    while line := _next_line():
        fields, names = json.loads(line)
        processor = Processor(*fields)
        for module, name, number in names:
            kernel = Kernel(getattr(import_module(module), name).function)
            kernel.code(kernel.variants(processor)[number], processor)


def _next_line() -> str:
    timer = threading.Timer(_IDLE_SECONDS, os._exit, [0])
    timer.start()
    try:
        return sys.stdin.readline()
    finally:
        timer.cancel()


if __name__ == "__main__":
    _serve()
