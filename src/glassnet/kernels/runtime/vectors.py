"""A vector of floats that lives in registers, with arithmetic that acts on all its lanes at once.

LLVM maps a vector of any length onto the registers that the CPU has: 16 lanes are one register
with AVX-512, two with AVX2, and four on Arm or in WebAssembly. A plain number beside a vector
fills every lane.
"""

import math
from typing import Any

import numpy as np

from glassnet.kernels.runtime.primitive import Writer, primitive
from glassnet.kernels.runtime.processors import HOST, Processor

LANES = 16  # every row of numbers is padded to a multiple of this
_LONGEST = 8  # registers in one vector: as many sums as a core can work on at once
ROUNDER = 1.5 * 2**23  # a float this large has no room for a fraction


def fitting_lanes(processor: Processor, vectors: int) -> list[int]:
    """The lengths of vector of which that many fit in the registers. LLVM spills 48 and 96."""
    most = min(processor.register_floats // vectors, _LONGEST * processor.register_lanes)
    return [lanes for lanes in (8, 16, 32, 64, 128) if min(LANES, most) <= lanes <= most]


def widest_lanes(width: int, vectors: int) -> int:
    """The longest of those that divides `width`."""
    return max(lanes for lanes in fitting_lanes(HOST, vectors) if width % lanes == 0)


vector_primitive = primitive(lambda kinds, *operands: kinds.first_vector(*operands))


@primitive(lambda kinds, lanes: kinds.Vector(lanes.literal_value))
def zeros(code: Writer, lanes: Any) -> Any:
    return code.spread(0, lanes.constant)


@primitive("int64")
def lanes_of(code: Writer, vector: Any) -> Any:
    return code.I64(vector.type.count)


@primitive("int64")
def register_lanes(code: Writer) -> Any:
    return code.load(code.register_lanes())


@primitive(lambda kinds, pointer, index: kinds.Vector(LANES))
def load(code: Writer, pointer: Any, index: Any) -> Any:
    """pointer[index : index + LANES]."""
    return code.load_vector(pointer, index, LANES)


@vector_primitive
def load_like(code: Writer, model: Any, pointer: Any, index: Any) -> Any:
    """As `load`, with as many lanes as `model`."""
    return code.load_vector(pointer, index, model.type.count)


@primitive()
def store(code: Writer, pointer: Any, index: Any, vector: Any) -> None:
    code.store_vector(pointer, index, vector)


@primitive()
def add_product(code: Writer, pointer: Any, index: Any, factor: Any, vector: Any) -> None:
    """pointer[index:] += factor * vector, in pieces, as a whole copy would crowd the registers."""
    lanes, start = min(vector.type.count, LANES), code.at(pointer, index)
    for at in range(0, vector.type.count, lanes):
        piece = code.times(factor, code.shuffled(vector, vector, range(at, at + lanes)))
        code.store_vector(start, at, code.plus(code.load_vector(start, at, lanes), piece))


@vector_primitive
def load_as_floats(code: Writer, model: Any, pointer: Any, index: Any) -> Any:
    """As `load_like`, from floats or integers of any size."""
    values = code.load_vector(pointer, index, model.type.count)
    convert = code.sitofp if isinstance(values.type.element, code.integer_type) else code.fptrunc
    return convert(values, model.type)


@vector_primitive
def store_low_bytes(code: Writer, pointer: Any, index: Any, vector: Any) -> Any:
    """Store the last 8 bits of each float, and give what was stored."""
    mask = code.integers([255] * vector.type.count)
    low = code.and_(code.bitcast(vector, mask.type), mask)
    kind = code.vector_type(pointer.element, vector.type.count)
    code.store_vector(pointer, index, code.trunc(low, kind))
    return code.sitofp(low, vector.type)


@primitive()
def transpose_tile(
    code: Writer, source: Any, starts: Any, target: Any, pitch: Any, last: Any
) -> None:
    """Transpose the LANES rows at `starts`, where -1 means zeros. Write rows 0 to `last` only."""
    nothing, rows = code.as_pointer(code.variable(code.spread(0, LANES)), code.FLOAT), []
    for i in range(LANES):
        start = code.load(code.at(starts, i))
        is_real = code.icmp_signed(">=", start, code.I64(0))
        row = code.select(is_real, code.at(source, start), nothing)
        rows.append(code.as_pointer(row, code.FLOAT))
    # Shuffles are fast only within four lanes, so each four gets a 4x4 block of its own to turn.
    riffles = [
        [lane // 4 * 4 + at + lane % 4 // 2 + lane % 2 * LANES for lane in range(LANES)]
        for at in (0, 2)
    ]
    for column in reversed(range(0, LANES, 4)):
        block = [
            code.joined([code.load_vector(row, column, 4) for row in rows[i::4]]) for i in range(4)
        ]
        for _ in range(2):
            pairs = zip(block[:2], block[2:], strict=True)
            block = [code.shuffled(a, b, riffle) for a, b in pairs for riffle in riffles]
        for i in reversed(range(4)):  # rows past the last land on it, and are then overwritten
            row = code.I64(column + i)
            place = code.select(code.icmp_signed("<", last, row), last, row)
            code.store_vector(target, code.mul(place, pitch), block[i])


@primitive("int64")
def nonzero_bits(code: Writer, pointer: Any, index: Any, run: Any) -> Any:
    """Bit i says whether the ith of 64 runs is not all zeros. A run is 1 float, or 1 to 8 bytes."""
    values = code.load_vector(pointer, index, 64 * run.constant)
    if values.type.element == code.FLOAT:
        return code.bitcast(code.fcmp_unordered("!=", values, values.type(None)), code.I64)
    runs = code.bitcast(values, code.vector_type(code.integer_type(8 * run.constant), 64))
    return code.bitcast(code.icmp_unsigned("!=", runs, runs.type(None)), code.I64)


@primitive("int64")
def lowest_bit(code: Writer, bits: Any) -> Any:
    return code.cttz(bits, code.BOOLEAN(1))


@vector_primitive
def if_less(code: Writer, *values: Any) -> Any:
    """if_less(a, b, yes, no) is `yes` in the lanes where a < b, and `no` in the others."""
    return code.if_less(*values)


@vector_primitive
def larger(code: Writer, a: Any, b: Any) -> Any:
    """The maximum in each lane. A NaN in the first operand survives."""
    return code.if_less(a, b, b, a)


@vector_primitive
def sqrt(code: Writer, x: Any) -> Any:
    return code.intrinsic(f"sqrt.v{x.type.count}f32", x.type, x)


@vector_primitive
def magnitude(code: Writer, x: Any) -> Any:
    return code.intrinsic(f"fabs.v{x.type.count}f32", x.type, x)


def _folded(code: Writer, x: Any, combine: Any) -> Any:
    while (half := x.type.count // 2) >= 1:
        x = combine(code.shuffled(x, x, range(half)), code.shuffled(x, x, range(half, 2 * half)))
    return code.extract_element(x, code.I32(0))


@primitive("float32")
def total(code: Writer, x: Any) -> Any:
    """The sum of the lanes."""
    return _folded(code, x, code.plus)


@primitive("float32")
def highest(code: Writer, x: Any) -> Any:
    """The largest lane."""
    return _folded(code, x, lambda a, b: code.if_less(a, b, b, a))


def _polynomial(code: Writer, x: Any, coefficients: list[float]) -> Any:
    """By Horner's rule. The coefficients start with the constant."""
    result = coefficients[-1]
    for coefficient in reversed(coefficients[:-1]):
        result = code.plus(code.times(result, x), coefficient)
    return result


@vector_primitive
def exp(code: Writer, x: Any) -> Any:
    """e^x = 2^k 2^r for a whole k and a small r. x is held within ±40, which avoids denormals."""
    x = code.if_less(x, -40, -40, x)
    power = code.times(code.if_less(40, x, 40, x), math.log2(math.e))
    # Adding ROUNDER rounds to a whole number, and leaves it in the float's lowest bits.
    rounder = ROUNDER + 127  # 127 is the bias of a float's exponent
    rounded, places = code.plus(power, rounder), code.integers([23] * x.type.count)
    r = code.minus(power, code.minus(rounded, rounder))
    two_to_k = code.bitcast(code.shl(code.bitcast(rounded, places.type), places), x.type)
    taylor = [math.log(2) ** n / math.factorial(n) for n in range(7)]
    return code.fmul(_polynomial(code, r, taylor), two_to_k)


@vector_primitive
def log(code: Writer, x: Any) -> Any:
    """log(2^k m) = k log 2 + 2 atanh((m - 1) / (m + 1)), for a positive x and an m near 1."""
    places = code.integers([23] * x.type.count)
    bits = code.bitcast(x, places.type)
    smallest_m = code.integers([int(np.float32(math.sqrt(0.5)).view(np.int32))] * x.type.count)
    k = code.ashr(code.sub(bits, smallest_m), places)
    m = code.bitcast(code.sub(bits, code.shl(k, places)), x.type)
    s = code.over(code.minus(m, 1), code.plus(m, 1))
    series = _polynomial(code, code.times(s, s), [2 / n for n in (1, 3, 5, 7, 9)])
    return code.plus(code.times(code.sitofp(k, x.type), math.log(2)), code.times(s, series))
