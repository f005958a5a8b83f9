"""What kernels do with bare memory: step through it, copy it, share it, and call into it."""

from typing import Annotated, Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types

from glassnet.kernels.primitives import ADDRESS, I32, I64, call_intrinsic, primitive

Floats = Annotated[Any, np.dtype(np.float32)]
Bytes = Annotated[Any, np.dtype(np.uint8)]
Shorts = Annotated[Any, np.dtype(np.uint16)]
Longs = Annotated[Any, np.dtype(np.int64)]

# The examples that a thread is working on. Every kernel in a program gets this first, followed
# by `rows`, their places in the dataset.
CHUNK = np.dtype(
    [
        ("count", np.int64),  # of examples; or of columns, as a chunk of strips is one strip
        ("key", np.int64),  # dropout's number for the first example
        ("step", np.int64),  # the batches begun so far
        ("rate", np.float32),  # the learning rate
        ("scale", np.float32),  # what the loss multiplies delta by
        ("cost", np.float64),  # summed over every example so far
        ("padding", np.int64, 11),  # keeps each thread's chunk on cache lines of its own
    ]
)
Chunk = Annotated[Any, CHUNK]

LOOKAHEAD = 16  # `rows` goes on this far past the chunk, for prefetching
CALL_WORDS = 14  # one call in a program: an address and its arguments


@primitive(lambda pointer, count: pointer)
def skip(builder: Any, pointer: Any, count: Any) -> Any:
    """The pointer `count` elements further on."""
    return builder.gep(pointer, [count])


@primitive(lambda first, index: first)
def record_at(builder: Any, first: Any, index: Any) -> Any:
    """Record number `index` of the array that begins with `first`."""
    return builder.gep(first, [index])


@primitive(types.void)
def prefetch(builder: Any, pointer: Any, index: Any) -> None:
    """Start bringing pointer[index] into the cache. Any index is harmless."""
    address = builder.bitcast(builder.gep(pointer, [index]), ADDRESS)
    call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), address, I32(0), I32(3), I32(1))


@primitive(types.void)
def copy_floats(builder: Any, target: Any, source: Any, count: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, count, itemsize=4)


@primitive(types.void)
def zero_floats(builder: Any, target: Any, count: Any) -> None:
    cgutils.memset(builder, target, builder.mul(count, I64(4)), 0)


@primitive(types.boolean)
def claim(builder: Any, counter: Any, expected: Any) -> Any:
    """Add 1 to a counter if it is still `expected`. Of the threads that try, one succeeds."""
    outcome = builder.cmpxchg(counter, expected, builder.add(expected, I64(1)), "seq_cst")
    return builder.extract_value(outcome, 1)


@primitive(types.void)
def count_up(builder: Any, counter: Any) -> None:
    """Add 1. A thread that reads the new count also sees all that this one wrote before."""
    builder.atomic_rmw("add", counter, I64(1), "seq_cst")


@primitive(types.int64)
def read_count(builder: Any, counter: Any) -> Any:
    return builder.load_atomic(counter, "acquire", 8)


@primitive(types.void)
def call_address(builder: Any, address: Any) -> None:
    builder.call(builder.inttoptr(address, ir.FunctionType(ir.VoidType(), []).as_pointer()), [])


@primitive(types.void)
def call_kernel(builder: Any, call: Any, chunk: Any, rows: Any) -> None:
    """Make one call of a program.

    On 64-bit machines pointers travel as integers do, and a function ignores spare arguments.
    """
    address, *words = (builder.load(builder.gep(call, [I64(i)])) for i in range(CALL_WORDS))
    arguments = [chunk, rows, *words]
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.inttoptr(address, kind.as_pointer()), arguments)
