"""Single machine operations that Numba lacks, each written as a few lines of LLVM."""

import functools
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing import signature
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin

Emitter = Callable[..., Any]

I32, I64 = ir.IntType(32), ir.IntType(64)
ADDRESS = ir.IntType(8).as_pointer()


def primitive(returns: Any) -> Callable[[Emitter], Emitter]:
    """Let kernels call a function whose body emits LLVM. They leave out its `builder` argument.

    `returns` is a Numba type, or a function from the arguments' types to one.
    """

    def register(emit: Emitter) -> Emitter:
        @functools.wraps(emit)
        def name(*arguments: Any) -> None:
            raise TypeError(f"{emit.__name__} works only inside a kernel.")

        declare(
            name, lambda *kinds: returns if isinstance(returns, types.Type) else returns(*kinds)
        )

        @lower_builtin(name, types.VarArg(types.Any))  # type: ignore[untyped-decorator]
        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            result = emit(builder, *values)
            return context.get_dummy_value() if result is None else result

        return name

    return register


def declare(function: Any, result_type: Callable[..., Any]) -> None:
    """Tell Numba what a call returns. `result_type` gives None for calls that are not ours."""

    class Template(AbstractTemplate):  # type: ignore[misc]
        key = function
        prefer_literal = True

        def generic(self, kinds: Any, keywords: Any) -> Any:
            result = result_type(*kinds)
            return None if result is None else signature(result, *kinds)

    infer_global(function, types.Function(Template))


def call_intrinsic(builder: Any, name: str, result: Any, *arguments: Any, **options: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, name)
    return builder.call(function, arguments, **options)
