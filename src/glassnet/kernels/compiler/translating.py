"""Has Numba translate a function, and all that it calls, and stops short of optimising it."""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from numba.core import cgutils, codegen, compiler, typed_passes, types, untyped_passes
from numba.core.compiler_machinery import PassManager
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


class _Typing:
    """Numba's rules of typing, with a memory: it would try every rule again for each `a + b`."""

    def __getattr__(self, name: str) -> Any:
        return getattr(cpu_target.typing_context, name)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        return _signature(function, *arguments, **dict(keywords))


@functools.cache
def _signature(function: Any, /, *arguments: Any, **keywords: Any) -> Any:
    return cpu_target.typing_context.resolve_function_type(function, arguments, keywords)


class _Compiler(compiler.CompilerBase):  # type: ignore[misc]
    """Half of Numba's passes serve closures, array expressions and the like, which kernels lack."""

    def define_pipelines(self) -> list[Any]:
        passes = PassManager("kernel")
        for each in (
            untyped_passes.TranslateByteCode,
            untyped_passes.FixupArgs,
            untyped_passes.IRProcessing,
            untyped_passes.GenericRewrites,
            untyped_passes.ReconstructSSA,
            typed_passes.NopythonTypeInference,
            typed_passes.PreLowerStripPhis,
            typed_passes.NativeLowering,
            typed_passes.NoPythonBackend,
        ):
            passes.add_pass(each)
        passes.finalize()
        return [passes]


@functools.cache
def translate(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """Numba's CompileResult for those types of argument. It serves every processor."""
    for value in inspect.getclosurevars(function).globals.values():
        if isinstance(value, Primitive) or inspect.isfunction(value):
            introduce(value)
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.forceinline = True
    flags.error_model = "numpy"  # dividing by zero gives infinity, with no test for it
    contexts = _Typing(), cpu_target.target_context
    library = _Library(function.__name__)
    return _Compiler(*contexts, library, arguments, None, flags, {}).compile_extra(function)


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
        def operand(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.IntegerLiteral):
                return value.type(kind.literal_value)
            if isinstance(kind, types.BaseTuple):
                return [*map(operand, kind, cgutils.unpack_tuple(builder, value))]
            if isinstance(kind, types.CPointer | types.Record):
                element = kind.dtype if isinstance(kind, types.CPointer) else kind
                value.element = context.get_data_type(element)
            return value

        result = primitive.write(Writer(builder), *map(operand, call.args, values))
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
