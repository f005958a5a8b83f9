"""A kernel: a Python function that becomes machine code, and is then called by its address."""

import array
import atexit
import ctypes
import functools
import itertools
import logging
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from glassnet.errors import UnsupportedError
from glassnet.files import cached
from glassnet.kernels.runtime import cache, loading, threads
from glassnet.kernels.runtime.parameters import Choice, parameters_of
from glassnet.kernels.runtime.processors import HOST, Processor

Variant = tuple[Choice, ...]  # a choice for each parameter

# All machine code is entered alike: with two words, and the address of the others.
_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64, ctypes.c_int64, ctypes.c_char_p)
entry_at = functools.cache(lambda address: _ENTRY(address))

_loading = threading.Lock()
if hasattr(os, "register_at_fork"):  # a child could not use a compiler that is halfway through
    os.register_at_fork(
        before=_loading.acquire, after_in_parent=_loading.release, after_in_child=_loading.release
    )


def packed(words: Sequence[int]) -> bytes:
    return array.array("q", words).tobytes()


class Kernel:
    """The function's annotations give its machine types, as `parameters` describes.

    Each kernel is compiled apart, on first use, so a network pays only for those that it needs.
    Plain functions that it calls are compiled into it. It cannot allocate or raise, and nothing
    checks its indexes: its caller must.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function, self.parameters = function, parameters_of(function)
        self._choices = [
            (p, {choice: choice for choice in p.choices(HOST)}) for p in self.parameters
        ]
        self._addresses: dict[Variant, int] = {}

    def __call__(self, *arguments: Any) -> int:
        """Run it, without the GIL."""
        words = self.link(*arguments)
        result: int = entry_at(words[0])(words[1], words[2], packed(words[3:]))
        return result

    def link(self, *arguments: Any) -> list[int]:
        """The kernel's address and its arguments as machine words. Keep the arrays alive."""
        variant: list[Choice] = []
        words = [0]
        for (parameter, choices), value in zip(self._choices, arguments, strict=True):
            if None in choices:
                variant.append(None)
                words.append(int(value))
                continue
            choice = value.dtype if isinstance(value, np.ndarray) else value
            if choice not in choices:
                raise TypeError(f"{self.function.__name__} takes {[*choices]}, not {choice}.")
            variant.append(choices[choice])
            words += parameter.words(value)
        key = tuple(variant)
        words[0] = self._addresses.get(key) or self.address(key)
        return words

    def address(self, variant: Variant) -> int:
        if variant not in self._addresses:
            with _loading:
                name = self.name(variant)
                if HOST.is_webassembly:
                    self._addresses[variant] = loading.load_webassembly(name)
                elif variant not in self._addresses:  # or another thread was quicker
                    self._addresses[variant] = loading.load_native(self.code(variant, HOST), name)
        return self._addresses[variant]

    def variants(self, processor: Processor) -> list[Variant]:
        return list(itertools.product(*(p.choices(processor) for p in self.parameters)))

    def name(self, variant: Variant) -> str:
        """Such as "kernels.ops.products.multiply-16"."""
        chosen = [
            getattr(choice, "__name__", str(choice))
            for choice, (_, choices) in zip(variant, self._choices, strict=True)
            if isinstance(choice, int) or len(choices) > 1
        ]
        module = self.function.__module__.removeprefix("glassnet.")
        return "-".join([f"{module}.{self.function.__name__}", *chosen])

    def code(self, variant: Variant, processor: Processor) -> bytes:
        """Its machine code, out of the cache if that has it."""
        forms = [(parameter.name, parameter.dimensions) for parameter in self.parameters]
        name, sources = self.name(variant), (self.function, variant, forms)
        return cached(
            f"kernels/{name}",
            lambda: cache.key_of(name, sources, processor),
            lambda: _compiler()(self.function, self.parameters, variant, processor, name),
        )


@functools.cache
def _compiler() -> Callable[..., bytes]:
    # A program that embeds Python gives itself as the executable.
    if threads.available() > 1 and Path(sys.executable).name.startswith("python"):
        _compile_ahead()
    try:
        from glassnet.kernels.compiler.assembling import compile_kernel
    except ImportError as error:
        raise UnsupportedError(f"Numba cannot be loaded: {error}.") from error
    logging.getLogger("glassnet").info(
        "Compiling for this computer. It takes a few seconds, and is cached for next time."
    )
    return compile_kernel


def _compile_ahead() -> None:
    """Nothing waits for it, so if it fails the only loss is time."""
    from subprocess import DEVNULL, Popen

    command = [sys.executable, "-P", "-m", "glassnet.kernels.compiler.ahead"]
    alone = os.environ | {"GLASSNET_THREADS": "1"}
    with suppress(OSError):
        process = Popen(command, stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL, env=alone)
        atexit.register(process.wait)
        atexit.register(process.kill)  # the last to be registered runs first
