"""What primitives write their instructions with."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils

_FUSE = ("contract",)  # allows fused multiply-add, and unlike fastmath keeps NaN visible


class Writer:
    """llvmlite's IRBuilder, with shorter ways to say what is common. Numbers suit any operand.

    LLVM's pointers do not know what they point at, so ours carry that as their `element`.
    """

    VOID, FLOAT, I32, I64 = ir.VoidType(), ir.FloatType(), ir.IntType(32), ir.IntType(64)
    BOOLEAN, BYTE, ADDRESS = ir.IntType(1), ir.IntType(8), ir.IntType(8).as_pointer()
    integer_type, vector_type = ir.IntType, ir.VectorType

    def __init__(self, builder: Any) -> None:
        self._builder = builder

    def __getattr__(self, name: str) -> Any:
        return getattr(self._builder, name)

    def register_lanes(self) -> Any:
        """A constant that gets its value once the processor is known."""
        known = self.module.globals.get("register_lanes")
        return _to(self.I64, known or ir.GlobalVariable(self.module, self.I64, "register_lanes"))

    def plus(self, a: Any, b: Any) -> Any:
        return self.fadd(*self.vectors(a, b), flags=_FUSE)

    def minus(self, a: Any, b: Any) -> Any:
        return self.fsub(*self.vectors(a, b), flags=_FUSE)

    def times(self, a: Any, b: Any) -> Any:
        return self.fmul(*self.vectors(a, b), flags=_FUSE)

    def over(self, a: Any, b: Any) -> Any:
        return self.fdiv(*self.vectors(a, b), flags=_FUSE)

    def if_less(self, *values: Any) -> Any:
        a, b, yes, no = self.vectors(*values)
        return self.select(self.fcmp_ordered("<", a, b), yes, no)

    def vectors(self, *values: Any) -> list[Any]:
        """Vectors as they are, and the numbers among them in every lane."""
        lanes = next(value.type.count for value in values if _is_vector(value))
        return [value if _is_vector(value) else self.spread(value, lanes) for value in values]

    def spread(self, number: Any, lanes: int) -> Any:
        kind = ir.VectorType(self.FLOAT, lanes)
        if isinstance(number, int | float):
            return ir.Constant(kind, [float(np.float32(number))] * lanes)
        if isinstance(number.type, ir.IntType):
            number = self.sitofp(number, self.FLOAT)
        elif isinstance(number.type, ir.DoubleType):
            number = self.fptrunc(number, self.FLOAT)
        first = self.insert_element(ir.Constant(kind, None), number, self.I32(0))
        return self.shuffled(first, first, [0] * lanes)

    def integers(self, numbers: Iterable[int]) -> Any:
        listed = list(numbers)
        return ir.Constant(ir.VectorType(self.I32, len(listed)), listed)

    def shuffled(self, a: Any, b: Any, lanes: Iterable[int]) -> Any:
        """Those lanes of a and b, counted through both."""
        return self.shuffle_vector(a, b, self.integers(lanes))

    def joined(self, vectors: list[Any]) -> Any:
        """End to end. Their number is a power of two."""
        if len(vectors) == 1:
            return vectors[0]
        a, b = self.joined(vectors[: len(vectors) // 2]), self.joined(vectors[len(vectors) // 2 :])
        return self.shuffled(a, b, range(2 * a.type.count))

    def at(self, pointer: Any, index: Any) -> Any:
        index = self.I64(index) if isinstance(index, int) else index
        return _to(pointer.element, self.gep(pointer, [index], source_etype=pointer.element))

    def as_pointer(self, address: Any, element: Any) -> Any:
        return _to(element, self.bitcast(address, element.as_pointer()))

    def load(self, pointer: Any, align: int | None = None) -> Any:
        return self._builder.load(pointer, align=align, typ=pointer.element)

    def load_vector(self, pointer: Any, index: Any, lanes: int) -> Any:
        kind = ir.VectorType(pointer.element, lanes)
        return self.load(self.as_pointer(self.at(pointer, index), kind), align=1)

    def store_vector(self, pointer: Any, index: Any, vector: Any) -> None:
        self.store(vector, self.as_pointer(self.at(pointer, index), vector.type), align=1)

    def variable(self, value: Any) -> Any:
        """The address of a place on the stack that holds it."""
        return _to(value.type, cgutils.alloca_once_value(self._builder, value))

    def intrinsic(self, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        function = cgutils.get_or_insert_function(self.module, kind, f"llvm.{name}")
        return self.call(function, arguments, **options)

    def call_address(self, address: Any, result: Any, *arguments: Any) -> Any:
        kind = ir.FunctionType(result, [argument.type for argument in arguments])
        return self.call(self.inttoptr(address, kind.as_pointer()), arguments)


def _to(element: Any, pointer: Any) -> Any:
    pointer.element = element
    return pointer


def _is_vector(value: Any) -> bool:
    return isinstance(getattr(value, "type", None), ir.VectorType)
