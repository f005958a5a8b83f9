"""Has Numba translate a function, and all that it calls, and stops short of optimising it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from numba.core import codegen, compiler, types
from numba.core.registry import cpu_target
from numba.extending import lower_builtin

from glassnet.kernels.compiler import kinds
from glassnet.kernels.compiler.writer import Writer
from glassnet.kernels.runtime.primitive import Primitive


class _Library(codegen.CodeLibrary):  # type: ignore[misc]
    """Collects LLVM's text, where Numba's own library would make code for this computer."""

    def __init__(self, name: str) -> None:
        super().__init__(cpu_target.target_context.codegen(), name)
        self._text = ""
        self.callees: dict[Any, None] = {}

    def add_linking_library(self, library: Any) -> None:
        self.callees |= {library: None, **getattr(library, "callees", {})}

    def add_ir_module(self, module: Any) -> None:
        self._module, self._text = module, str(module)

    def finalize(self) -> None:
        pass

    def get_function(self, name: str) -> Any:
        return self._module.get_global(name)

    def get_llvm_str(self) -> str:
        return self._text

    get_asm_str = get_llvm_str


@functools.cache
def translate(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Numba's CompileResult for those types of argument. It serves every processor."""
    for value in inspect.getclosurevars(function).globals.values():
        if isinstance(value, Primitive) or inspect.isfunction(value):
            introduce(value)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.error_model = "numpy"  # dividing by zero gives infinity, with no test for it
    contexts = cpu_target.typing_context, cpu_target.target_context
    library = _Library(function.__name__)
    return compiler.compile_extra(*contexts, function, arguments, None, flags, {}, library)


@functools.cache
def introduce(callee: Any) -> Any:
    """Let kernels call a primitive or a plain function. Gives its type."""
    result_type, lower = (_as_primitive if isinstance(callee, Primitive) else _as_function)(callee)
    lower_builtin(callee, types.VarArg(types.Any))(lower)
    return kinds.declare(callee, result_type)


def _as_primitive(primitive: Primitive) -> tuple[Any, Any]:
    def result_type(*arguments: Any) -> Any:
        returns = primitive.returns
        return getattr(types, returns) if isinstance(returns, str) else returns(kinds, *arguments)

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        pairs = zip(call.args, values, strict=True)
        known = [
            value.type(kind.literal_value) if isinstance(kind, types.IntegerLiteral) else value
            for kind, value in pairs
        ]
        result = primitive.write(Writer(builder), *known)
        return context.get_dummy_value() if result is None else result

    return result_type, lower


def _as_function(function: Callable[..., Any]) -> tuple[Any, Any]:
    def result_type(*arguments: Any) -> Any:
        return translate(function, arguments).signature.return_type

    def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
        callee = translate(function, call.args)
        context.add_linking_libs([callee.library])
        return context.call_internal(builder, callee.fndesc, callee.signature, values)

    return result_type, lower
