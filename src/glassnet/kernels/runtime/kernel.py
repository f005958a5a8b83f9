"""A kernel: a Python function that becomes machine code, and is then called by its address."""

import array
import ctypes
import functools
import itertools
import logging
import os
import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from glassnet.errors import UnsupportedError
from glassnet.files import cached, from_cache
from glassnet.kernels.runtime import cache, loading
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
        self._keys: dict[tuple[str, Processor], bytes] = {}

    def __call__(self, *arguments: Any) -> int:
        """Run it, without the GIL."""
        variant, words = self.bind(*arguments)
        result: int = entry_at(self.address(variant))(words[0], words[1], packed(words[2:]))
        return result

    def bind(self, *arguments: Any) -> tuple[Variant, list[int]]:
        """The variant that suits the arguments, and those as machine words. Keep arrays alive."""
        variant: list[Choice] = []
        words: list[int] = []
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
        return tuple(variant), words

    def address(self, variant: Variant) -> int:
        if address := self._addresses.get(variant):
            return address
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

    def needs_compiling(self, variant: Variant, processor: Processor) -> bool:
        is_at_hand = HOST.is_webassembly or (processor == HOST and variant in self._addresses)
        return not is_at_hand and from_cache(*self._cache_entry(variant, processor)) is None

    def code(self, variant: Variant, processor: Processor) -> bytes:
        """Its machine code, out of the cache if that has it."""

        def make() -> bytes:
            _announce()
            name = self.name(variant)
            return compiler()(self.function, self.parameters, variant, processor, name)

        return cached(*self._cache_entry(variant, processor), make)

    def _cache_entry(
        self, variant: Variant, processor: Processor
    ) -> tuple[str, Callable[[], bytes]]:
        name = self.name(variant)
        if (name, processor) not in self._keys:
            forms = [(parameter.name, parameter.dimensions) for parameter in self.parameters]
            sources = self.function, variant, forms
            self._keys[name, processor] = cache.key_of(name, sources, processor)
        return f"kernels/{name}", lambda: self._keys[name, processor]


def compiler() -> Callable[..., bytes]:
    try:
        from glassnet.kernels.compiler.assembling import compile_kernel
    except ImportError as error:
        raise UnsupportedError(f"Numba cannot be loaded: {error}.") from error
    return compile_kernel


@functools.cache
def _announce() -> None:
    logging.getLogger("glassnet").info(
        "Compiling for this computer. It takes a few seconds, and is cached for next time."
    )
