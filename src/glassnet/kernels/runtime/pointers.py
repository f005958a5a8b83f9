"""What kernels do with bare memory: step through it, copy it, share it, and call into it."""

from typing import Any

from glassnet.kernels.runtime.primitive import Writer, primitive


@primitive(lambda kinds, pointer, count: pointer)
def offset(code: Writer, pointer: Any, count: Any) -> Any:
    """The pointer, or the record, `count` elements further on."""
    return code.at(pointer, count)


@primitive()
def prefetch(code: Writer, pointer: Any, index: Any) -> None:
    """Start bringing pointer[index] into the second cache. Any index is harmless."""
    _prefetch(code, code.at(pointer, index), is_write=0, nearness=2)


@primitive()
def prefetch_to_write(code: Writer, pointer: Any, index: Any) -> None:
    """As `prefetch`, and other cores give up their copies."""
    _prefetch(code, code.at(pointer, index), is_write=1, nearness=3)


def _prefetch(code: Writer, pointer: Any, is_write: int, nearness: int) -> None:
    options = map(code.I32, (is_write, nearness, 1))
    code.intrinsic("prefetch.p0", code.VOID, code.bitcast(pointer, code.ADDRESS), *options)


@primitive()
def copy_floats(code: Writer, target: Any, source: Any, count: Any) -> None:
    _fill(code, "memcpy.p0.p0.i64", target, code.bitcast(source, code.ADDRESS), count)


@primitive()
def zero_floats(code: Writer, target: Any, count: Any) -> None:
    _fill(code, "memset.p0.i64", target, code.BYTE(0), count)


def _fill(code: Writer, name: str, target: Any, source: Any, floats: Any) -> None:
    size, is_volatile = code.mul(floats, code.I64(4)), code.BOOLEAN(0)
    code.intrinsic(name, code.VOID, code.bitcast(target, code.ADDRESS), source, size, is_volatile)


@primitive("boolean")
def claim(code: Writer, counter: Any, value: Any) -> Any:
    """Add 1 to a counter that is at `value`. Of the threads that try, one is told that it did."""
    swap = code.cmpxchg(counter, value, code.add(value, code.I64(1)), "acquire", "monotonic")
    return code.extract_value(swap, 1)


@primitive("int64")
def take(code: Writer, counter: Any, amount: Any) -> Any:
    """Add to a counter that other threads add to as well. Gives its value before."""
    return code.atomic_rmw("add", counter, amount, "monotonic")


@primitive()
def publish(code: Writer, counter: Any, value: Any) -> None:
    """Set a counter. A thread that reads the new count also sees all that this one wrote before."""
    code.store_atomic(value, counter, "release", 8)


@primitive("int64")
def read_count(code: Writer, counter: Any) -> Any:
    return code.load_atomic(counter, "acquire", 8, typ=code.I64)


@primitive("int32")
def flush_denormals(code: Writer) -> Any:
    """Make this thread treat the tiniest floats as 0, since x86 is a hundred times slower on them.

    Returns the mode to restore.
    """
    mode = _float_mode(code, "stmxcsr", code.I32(0))
    _float_mode(code, "ldmxcsr", code.or_(mode, code.I32(0x8040)))  # for results and for inputs
    return mode


@primitive()
def restore_denormals(code: Writer, mode: Any) -> None:
    _float_mode(code, "ldmxcsr", mode)


def _float_mode(code: Writer, instruction: str, value: Any) -> Any:
    slot = code.variable(value)
    code.intrinsic(f"x86.sse.{instruction}", code.VOID, code.bitcast(slot, code.ADDRESS))
    return code.load(slot)


@primitive()
def call_address(code: Writer, address: Any) -> None:
    code.call_address(address, code.VOID)


@primitive()
def call_kernel(code: Writer, call: Any, chunk: Any, rows: Any) -> None:
    """Make one call of a program: `call` holds a kernel's address, and its other arguments."""
    words = (code.ptrtoint(pointer, code.I64) for pointer in (chunk, rows))
    code.call_address(code.load(call), code.I64, *words, code.at(call, 1))
