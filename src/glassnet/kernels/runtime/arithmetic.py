"""Comparisons and functions, on all the lanes of a vector at once."""

import math
from typing import Any

import numpy as np

from glassnet.kernels.runtime.primitive import Writer, primitive
from glassnet.kernels.runtime.vectors import vector_primitive

ROUNDER = 1.5 * 2**23  # a float this large has no room for a fraction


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
