"""A vector of floats that lives in registers, with arithmetic that acts on all its lanes at once.

LLVM maps a vector of any length onto the registers that the CPU has: 16 lanes are one register
with AVX-512, two with AVX2 and four on Arm. A plain number beside a vector fills every lane.
"""

import math
import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import config, types
from numba.core.codegen import get_host_cpu_features
from numba.extending import lower_builtin, models, register_model

from glassnet.kernels.primitives import I32, I64, call_intrinsic, declare, primitive

LANES = 16  # every row of numbers is padded to a multiple of this
_FLOAT = ir.FloatType()
_FUSE = ("contract",)  # allows fused multiply-add, and unlike fastmath keeps NaN visible

HAS_AVX512 = "+avx512f" in (config.CPU_FEATURES or get_host_cpu_features())
# The floats that the CPU's registers hold: 32 of 16 with AVX-512, and else 16 of 8 or 32 of 4.
_REGISTER_FLOATS = 512 if HAS_AVX512 else 128


def widest_lanes(width: int, vectors: int) -> int:
    """The longest vector that divides `width`, and of which that many fit in the registers."""
    choices = range(LANES, _REGISTER_FLOATS // vectors + 1, LANES)
    return max(lanes for lanes in choices if width % lanes == 0)


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"vector{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(_FLOAT, vector.lanes))


def _of_lanes(*kinds: Any) -> Vector | None:
    return Vector(kinds[-1].literal_value) if isinstance(kinds[-1], types.IntegerLiteral) else None


def _like_operands(*kinds: Any) -> Vector | None:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def _spread(builder: Any, value: Any, lanes: int) -> Any:
    """A vector as it is, or a number in every lane."""
    if isinstance(value.type, ir.VectorType):
        return value
    if isinstance(value.type, ir.IntType):
        value = builder.sitofp(value, _FLOAT)
    elif isinstance(value.type, ir.DoubleType):
        value = builder.fptrunc(value, _FLOAT)
    empty = ir.Constant(ir.VectorType(_FLOAT, lanes), None)
    first = builder.insert_element(empty, value, I32(0))
    return builder.shuffle_vector(first, empty, ir.Constant(ir.VectorType(I32, lanes), None))


def _operands(builder: Any, *values: Any) -> list[Any]:
    lanes = next(value.type.count for value in values if isinstance(value.type, ir.VectorType))
    return [_spread(builder, value, lanes) for value in values]


def _define_operator(function: Any, instruction: str) -> None:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return getattr(builder, instruction)(*_operands(builder, *values), flags=_FUSE)

    declare(function, _like_operands)
    for kinds in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *kinds)(lower)


for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    _define_operator(getattr(operator, _name), _instruction)
    _define_operator(getattr(operator, f"i{_name}"), _instruction)


def _load(builder: Any, pointer: Any, index: Any, lanes: int) -> Any:
    address = builder.gep(pointer, [index])
    return builder.load(
        builder.bitcast(address, ir.VectorType(_FLOAT, lanes).as_pointer()), align=4
    )


@primitive(Vector(LANES))
def load(builder: Any, pointer: Any, index: Any) -> Any:
    """pointer[index : index + LANES]."""
    return _load(builder, pointer, index, LANES)


@primitive(_like_operands)
def load_like(builder: Any, model: Any, pointer: Any, index: Any) -> Any:
    """As `load`, with as many lanes as `model`."""
    return _load(builder, pointer, index, model.type.count)


def _store(builder: Any, pointer: Any, index: Any, vector: Any) -> None:
    address = builder.bitcast(builder.gep(pointer, [index]), vector.type.as_pointer())
    builder.store(vector, address, align=4)


@primitive(types.void)
def store(builder: Any, pointer: Any, index: Any, vector: Any) -> None:
    _store(builder, pointer, index, vector)


@primitive(types.void)
def turn_tile(builder: Any, source: Any, starts: Any, target: Any, pitch: Any, last: Any) -> None:
    """Transpose the LANES rows at `starts`, where -1 means zeros. Write rows 0 to `last` only."""
    rows = []
    for i in range(LANES):
        start = builder.load(builder.gep(starts, [I64(i)]))
        is_real = builder.icmp_signed(">=", start, I64(0))
        row = _load(builder, source, builder.select(is_real, start, I64(0)), LANES)
        rows.append(builder.select(is_real, row, ir.Constant(row.type, None)))
    # Riffling the first half of the rows into the second, four times over, transposes them.
    half = LANES // 2
    riffles = [
        ir.Constant(ir.VectorType(I32, LANES), [at + i // 2 + i % 2 * LANES for i in range(LANES)])
        for at in (0, half)
    ]
    for _ in range(4):
        pairs = zip(rows[:half], rows[half:], strict=True)
        rows = [builder.shuffle_vector(a, b, riffle) for a, b in pairs for riffle in riffles]
    for i in reversed(range(LANES)):  # rows past the last land on it, and are then overwritten
        place = builder.select(builder.icmp_signed("<", last, I64(i)), last, I64(i))
        _store(builder, target, builder.mul(place, pitch), rows[i])


def zeros(lanes: int) -> Any:
    raise TypeError("zeros works only inside a kernel.")


declare(zeros, _of_lanes)
lower_builtin(zeros, types.IntegerLiteral)(
    lambda context, builder, call, values: context.get_constant_null(call.return_type)
)


@primitive(_like_operands)
def if_less(builder: Any, *values: Any) -> Any:
    """if_less(a, b, yes, no) is `yes` in the lanes where a < b, and `no` in the others."""
    a, b, yes, no = _operands(builder, *values)
    return builder.select(builder.fcmp_ordered("<", a, b), yes, no)


@primitive(_like_operands)
def larger(builder: Any, *values: Any) -> Any:
    """The maximum in each lane. A NaN in the first operand survives."""
    a, b = _operands(builder, *values)
    return builder.select(builder.fcmp_ordered("<", a, b), b, a)


def _lanewise(builder: Any, name: str, x: Any) -> Any:
    return call_intrinsic(builder, f"llvm.{name}.v{x.type.count}f32", x.type, x)


@primitive(_like_operands)
def sqrt(builder: Any, x: Any) -> Any:
    return _lanewise(builder, "sqrt", x)


@primitive(_like_operands)
def magnitude(builder: Any, x: Any) -> Any:
    return _lanewise(builder, "fabs", x)


@primitive(types.float32)
def total(builder: Any, x: Any) -> Any:
    """The sum of the lanes."""
    name = f"llvm.vector.reduce.fadd.v{x.type.count}f32"
    return call_intrinsic(builder, name, _FLOAT, _FLOAT(-0.0), x, fastmath=("reassoc",))


@primitive(types.float32)
def highest(builder: Any, x: Any) -> Any:
    """The largest lane."""
    while (half := x.type.count // 2) >= 1:
        low, high = (
            builder.shuffle_vector(x, x, ir.Constant(ir.VectorType(I32, half), list(lanes)))
            for lanes in (range(half), range(half, 2 * half))
        )
        x = builder.select(builder.fcmp_ordered("<", low, high), high, low)
    return builder.extract_element(x, I32(0))


def _floats(like: Any, value: float) -> Any:
    return ir.Constant(like.type, [float(np.float32(value))] * like.type.count)


def _integers(like: Any, value: int) -> Any:
    return ir.Constant(ir.VectorType(I32, like.type.count), [value] * like.type.count)


def _polynomial(builder: Any, x: Any, coefficients: list[float]) -> Any:
    """By Horner's rule. The coefficients start with the constant."""
    result = _floats(x, coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        product = builder.fmul(result, x, flags=_FUSE)
        result = builder.fadd(product, _floats(x, coefficient), flags=_FUSE)
    return result


@primitive(_like_operands)
def exp(builder: Any, x: Any) -> Any:
    """e^x = 2^k 2^r for a whole k and a small r. x is held within ±40, which avoids denormals."""
    for comparison, limit in (("<", _floats(x, -40)), (">", _floats(x, 40))):
        x = builder.select(builder.fcmp_ordered(comparison, x, limit), limit, x)
    power = builder.fmul(x, _floats(x, math.log2(math.e)), flags=_FUSE)
    # Adding 1.5 * 2^23 rounds to a whole number, and leaves it in the float's lowest bits.
    rounder = _floats(x, 1.5 * 2**23 + 127)  # 127 is the bias of a float's exponent
    rounded = builder.fadd(power, rounder, flags=_FUSE)
    r = builder.fsub(power, builder.fsub(rounded, rounder), flags=_FUSE)
    two_to_k = builder.shl(builder.bitcast(rounded, _integers(x, 0).type), _integers(x, 23))
    taylor = [math.log(2) ** n / math.factorial(n) for n in range(7)]
    return builder.fmul(_polynomial(builder, r, taylor), builder.bitcast(two_to_k, x.type))


@primitive(_like_operands)
def log(builder: Any, x: Any) -> Any:
    """log(2^k m) = k log 2 + 2 atanh((m - 1) / (m + 1)), for a positive x and an m near 1."""
    bits = builder.bitcast(x, _integers(x, 0).type)
    smallest_m = _integers(x, int(np.float32(math.sqrt(0.5)).view(np.int32)))
    k = builder.ashr(builder.sub(bits, smallest_m), _integers(x, 23))
    m = builder.bitcast(builder.sub(bits, builder.shl(k, _integers(x, 23))), x.type)
    s = builder.fdiv(builder.fsub(m, _floats(x, 1)), builder.fadd(m, _floats(x, 1)))
    series = _polynomial(builder, builder.fmul(s, s), [2 / n for n in (1, 3, 5, 7, 9)])
    whole = builder.fmul(builder.sitofp(k, x.type), _floats(x, math.log(2)))
    return builder.fadd(whole, builder.fmul(s, series))
