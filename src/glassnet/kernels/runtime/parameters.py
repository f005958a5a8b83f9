"""What a kernel's annotations mean.

    int                                  a 64-bit integer
    Annotated[int, choices]              a constant out of choices(processor). So can a function be
    Annotated[Any, dtype]                a bare pointer, or the first record if the dtype has fields
    Annotated[Array, dtype, dimensions]  an array that knows its shape
    a NamedTuple of those                a *group* that kernels share. Callers pass its fields

A tuple of dtypes allows any of them. Each choice of constants and dtypes is a *variant* of the
kernel, with its own machine code.
"""

import ctypes
from collections.abc import Callable, Sequence
from typing import Annotated, Any, NamedTuple, get_args

import numpy as np

from glassnet.kernels.runtime.processors import Processor

Floats = Annotated[Any, np.dtype(np.float32)]
Bytes = Annotated[Any, np.dtype(np.uint8)]
Shorts = Annotated[Any, np.dtype(np.uint16)]
Longs = Annotated[Any, np.dtype(np.int64)]
Switch = Annotated[int, lambda processor: (0, 1)]

# The examples that a thread is working on. Every kernel in a program gets this first. It may
# go on to take `rows`, their places in the dataset.
CHUNK = np.dtype(
    [
        ("count", np.int64),  # of examples; or of columns, as a chunk of strips is one strip
        ("key", np.int64),  # dropout's number for the first example
        ("ahead", np.int64),  # how far on in `rows` a chunk begins that is worth prefetching
        ("step", np.int64),  # the batches begun so far
        ("rate", np.float32),  # the learning rate
        ("scale", np.float32),  # what the loss multiplies delta by
        ("cost", np.float64),  # summed over every example so far
        ("padding", np.int64, 10),  # keeps each thread's chunk on cache lines of its own
    ]
)
Chunk = Annotated[Any, CHUNK]

LOOKAHEAD = 16  # `rows` goes on this far past the chunk, for prefetching

# A constant's value, an array's dtype, or nothing for an int.
Choice = int | Callable[..., Any] | np.dtype[Any] | None


_WORD = ctypes.sizeof(ctypes.c_size_t)
_FIRST_FIELDS = ctypes.cast(object.__basicsize__, ctypes.POINTER(ctypes.c_size_t))  # of objects


def address_of(array: Any) -> int:
    """array.ctypes.data, in a tenth of the time: in NumPy's C API it is the array's first field."""
    address: int = _FIRST_FIELDS[id(array) // _WORD]
    return address


class Parameter(NamedTuple):
    name: str  # or nothing, if the function leaves it out
    choices: Callable[[Processor], Sequence[Choice]]
    dimensions: int = 0

    @classmethod
    def annotated(cls, name: str, hint: Any) -> "Parameter":
        if hint is int:
            return cls(name, lambda processor: [None])
        _, kind, *dimensions = get_args(hint)
        if callable(kind):
            return cls(name, kind)
        return cls(name, lambda _: kind if isinstance(kind, tuple) else [kind], *dimensions)

    def words(self, value: Any) -> list[int]:
        """An argument as machine words. An array's are the fields that Numba gives it."""
        if not isinstance(value, np.ndarray):
            return [0 if callable(value) else int(value)]
        if not value.flags.c_contiguous or self.dimensions not in (0, value.ndim):
            raise TypeError("A kernel needs contiguous arrays, with the dimensions that it names.")
        if not self.dimensions:
            return [address_of(value)]
        return [0, 0, value.size, value.itemsize, address_of(value), *value.shape, *value.strides]


def hints_of(function: Any) -> dict[str, Any]:
    return {name: hint for name, hint in function.__annotations__.items() if name != "return"}


def parameters_of(function: Callable[..., Any]) -> list[Parameter]:
    """One for each argument that a caller passes."""
    hints: list[tuple[str, Any]] = []
    for name, hint in hints_of(function).items():
        hints += hints_of(hint).items() if hasattr(hint, "_fields") else [(name, hint)]
    if hints[0][0] == "chunk" and hints[1][0] != "rows":
        hints.insert(1, ("", Longs))
    return [Parameter.annotated(*each) for each in hints]
