"""A vector of floats that lives in registers, with arithmetic that acts on all its lanes at once.

LLVM maps a vector of any length onto the registers that the CPU has: 16 lanes are one register
with AVX-512, two with AVX2, and four on Arm or in WebAssembly. A plain number beside a vector
fills every lane.
"""

from typing import Any

from glassnet.kernels.runtime.primitive import Writer, primitive
from glassnet.kernels.runtime.processors import HOST, Processor

LANES = 16  # every row of numbers is padded to a multiple of this
_LONGEST = 8  # registers in one vector: as many sums as a core can work on at once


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
