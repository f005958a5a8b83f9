"""Compiling with Numba: on first use, cached on disk, and with a note when it takes time."""

import ctypes
import functools
import hashlib
import logging
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin

import numba
import numpy as np
from numba.core import event, types

F = TypeVar("F", bound=Callable[..., Any])

# An argument whose value is compiled in. Each value gets its own machine code.
Constant = Annotated[int, types.literal]

_OPTIONS = {"error_model": "numpy"}  # dividing by zero gives infinity, with no test for it
_compiling = threading.Lock()


def jit(function: F) -> F:
    """Compile a function of ordinary arrays. It releases the GIL."""
    return cast(F, _cached(functools.partial(numba.njit, nogil=True, **_OPTIONS), function))


def inlined(function: F) -> F:
    """Compile a function into each kernel that calls it."""
    return cast(F, numba.njit(function, forceinline=True, **_OPTIONS))


class Kernel:
    """A function of bare pointers and integers, compiled to be called by its address.

    The annotations give the machine types. Each kernel is compiled apart from its callers, so a
    network pays only for those that it uses. Nothing checks a kernel's indexes: its caller must.
    """

    def __init__(self, function: Callable[..., None]) -> None:
        self._function = function
        self._hints = [hint for name, hint in function.__annotations__.items() if name != "return"]
        self._compiled: dict[tuple[Any, ...], Any] = {}

    def link(self, *arguments: Any) -> list[int]:
        """The kernel's address and its arguments as machine words. Keep the arrays alive."""
        pairs = list(zip(self._hints, arguments, strict=True))
        constants = tuple(value for hint, value in pairs if hint is Constant)
        with _compiling:
            if constants not in self._compiled:
                signature = types.void(*(_machine_type(hint, value) for hint, value in pairs))
                compiler = functools.partial(numba.cfunc, signature, **_OPTIONS)
                self._compiled[constants] = _cached(compiler, self._function)
        return [self._compiled[constants].address, *(_word(hint, value) for hint, value in pairs)]

    def __call__(self, *arguments: Any) -> None:
        address, *words = self.link(*arguments)
        ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * len(words))(address)(*words)  # frees the GIL


def _machine_type(hint: Any, value: Any) -> Any:
    if hint is int:
        return types.int64
    if hint is Constant:
        return types.literal(value)
    dtype = _dtype(hint)
    element = numba.from_dtype(dtype)
    return element if dtype.names else types.CPointer(element)  # records go by address anyway


def _word(hint: Any, value: Any) -> int:
    if hint is int or hint is Constant:
        return int(value)
    if value.dtype != _dtype(hint) or not value.flags.c_contiguous:
        raise TypeError(f"A kernel needs a contiguous array of {_dtype(hint)}, not {value.dtype}.")
    return int(value.ctypes.data)


def _dtype(hint: Any) -> np.dtype[Any]:
    assert get_origin(hint) is Annotated
    return cast(np.dtype[Any], get_args(hint)[1])


def _cached(compiler: Callable[..., Any], function: Callable[..., Any]) -> Any:
    # Numba notices changes only in a function's own file, but names its cache after this.
    function.__qualname__ = f"{function.__name__}_{_fingerprint()}"
    try:
        return compiler(cache=True)(function)
    except (RuntimeError, OSError):  # there is no folder that it may write to, or it is full
        return compiler(cache=False)(function)


@functools.cache
def _fingerprint() -> str:
    """Changes with the files whose contents get compiled into other files' kernels."""
    package = Path(__file__).parents[1]
    names = ("vectors", "primitives", "pointers", "packing")
    shared = [package / "kernels" / f"{name}.py" for name in names]
    shared += [package / "nn" / f"{name}.py" for name in ("activations", "optimizers")]
    sources = b"".join(path.read_bytes() for path in shared)
    return hashlib.sha256(sources).hexdigest()[:8]


class _Announcer(event.Listener):  # type: ignore[misc]
    """Explains the wait, once, when Numba finds nothing in its cache."""

    announced = False

    def on_start(self, started: Any) -> None:
        if not self.announced and started.data["module"].startswith("glassnet."):
            self.announced = True
            logging.getLogger("glassnet").info(
                "Compiling for this computer. It takes a few seconds, and is cached for next time."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:run_pass", _Announcer())
