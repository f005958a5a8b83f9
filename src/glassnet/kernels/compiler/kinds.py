"""The types that kernels have besides Numba's own."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from glassnet.kernels.compiler.writer import Writer


class Vector(types.Type):  # type: ignore[misc]
    def __init__(self, lanes: int) -> None:
        self.lanes = lanes
        super().__init__(f"vector{lanes}")


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, ir.VectorType(ir.FloatType(), vector.lanes))


def first_vector(*kinds: Any) -> Vector | None:
    return next((kind for kind in kinds if isinstance(kind, Vector)), None)


def declare(function: Any, result_type: Callable[..., Any]) -> Any:
    """Tell Numba what a call returns, or None if it is not ours. Gives the function's own type."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = True

        def generic(self, kinds: Any, keywords: Any) -> Any:
            result = result_type(*kinds)
            return None if result is None else signature(result, *kinds)

    kind = types.Function(Template)
    infer_global(function, kind)
    return kind


def _define_operator(function: Any, name: str) -> None:
    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return getattr(Writer(builder), name)(*values)

    declare(function, first_vector)
    for kinds in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
        lower_builtin(function, *kinds)(lower)


for _operator, _name in {"add": "plus", "sub": "minus", "mul": "times", "truediv": "over"}.items():
    _define_operator(getattr(operator, _operator), _name)
    _define_operator(getattr(operator, f"i{_operator}"), _name)
