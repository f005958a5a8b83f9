"""What kernels do with bare memory: step through it, copy it, share it, and call into it."""

from typing import Annotated, Any

import numpy as np
from llvmlite import binding, ir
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
    """Start bringing pointer[index] into the second cache. Any index is harmless."""
    _prefetch(builder, builder.gep(pointer, [index]), I32(0), I32(2))


@primitive(types.void)
def prefetch_to_write(builder: Any, pointer: Any, index: Any) -> None:
    """As `prefetch`, and other cores give up their copies."""
    _prefetch(builder, builder.gep(pointer, [index]), I32(1), I32(3))


def _prefetch(builder: Any, pointer: Any, is_write: Any, nearness: Any) -> None:
    address = builder.bitcast(pointer, ADDRESS)
    call_intrinsic(builder, "llvm.prefetch.p0", ir.VoidType(), address, is_write, nearness, I32(1))


@primitive(types.void)
def copy_floats(builder: Any, target: Any, source: Any, count: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, count, itemsize=4)


@primitive(types.void)
def zero_floats(builder: Any, target: Any, count: Any) -> None:
    cgutils.memset(builder, target, builder.mul(count, I64(4)), 0)


@primitive(types.boolean)
def claim(builder: Any, counter: Any, value: Any) -> Any:
    """Raise a counter to `value`. Of the threads that try, one is told that it did so."""
    return builder.icmp_signed("<", builder.atomic_rmw("max", counter, value, "seq_cst"), value)


@primitive(types.void)
def publish(builder: Any, counter: Any, value: Any) -> None:
    """Set a counter. A thread that reads the new count also sees all that this one wrote before."""
    builder.store_atomic(value, counter, "release", 8)


@primitive(types.int64)
def read_count(builder: Any, counter: Any) -> Any:
    return builder.load_atomic(counter, "acquire", 8)


@primitive(types.int32)
def flush_denormals(builder: Any) -> Any:
    """Make this thread treat the tiniest floats as 0, since x86 is a hundred times slower on them.

    Returns the mode to restore.
    """
    mode = _float_mode(builder, "stmxcsr", I32(0))
    _float_mode(builder, "ldmxcsr", builder.or_(mode, I32(0x8040)))  # for results and for inputs
    return mode


@primitive(types.void)
def restore_denormals(builder: Any, mode: Any) -> None:
    _float_mode(builder, "ldmxcsr", mode)


def _float_mode(builder: Any, instruction: str, value: Any) -> Any:
    slot = cgutils.alloca_once_value(builder, value)
    if binding.get_process_triple().startswith("x86_64"):
        address = builder.bitcast(slot, ADDRESS)
        call_intrinsic(builder, f"llvm.x86.sse.{instruction}", ir.VoidType(), address)
    return builder.load(slot)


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
