"""Gives a translated kernel its entry, and has LLVM make machine code of it for one processor."""

import functools
import re
from collections.abc import Callable, Sequence
from typing import Any

import numba
from llvmlite import binding, ir
from numba.core import types
from numba.core.compiler_lock import global_compiler_lock

from glassnet.kernels.compiler.translating import introduce, translate
from glassnet.kernels.compiler.writer import Writer
from glassnet.kernels.runtime.loading import target_machine
from glassnet.kernels.runtime.parameters import Choice, Parameter, hints_of
from glassnet.kernels.runtime.processors import Processor

_machine = functools.cache(target_machine)


def compile_kernel(
    function: Callable[..., Any],
    parameters: Sequence[Parameter],
    variant: Sequence[Choice],
    processor: Processor,
    name: str,
    as_text: bool = False,
) -> bytes:
    """An object file with one function, `name`. For WebAssembly that is also a whole module.

    As text it is assembly, in which LLVM's comments point out loops and spills.
    """
    with global_compiler_lock:
        result = translate(function, _numba_types(function, parameters, variant))
        library, machine = result.library, _machine(processor)
        inner = library.get_function(result.fndesc.mangled_name)
        entry = _entry(name, inner, processor, takes_second=bool(parameters[1].name))
        texts = [entry, *(part.get_llvm_str() for part in (library, *library.callees))]
        module, *others = (_parsed(text, processor) for text in texts)
        for other in others:
            module.link_in(other)
        for symbol in (*module.functions, *module.global_variables):
            if not symbol.is_declaration and symbol.name != name:
                symbol.linkage = "internal"
        tuning = binding.create_pipeline_tuning_options(2)
        passes = binding.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
        _check_whole(module, name)
        machine.set_asm_verbosity(True)
        code = machine.emit_assembly(module).encode() if as_text else machine.emit_object(module)
        return bytes(code)


def _numba_types(function: Any, parameters: Sequence[Parameter], variant: Sequence[Choice]) -> Any:
    """Numba passes a tuple's fields one by one, so a group changes nothing for the entry."""
    kinds = (_numba_type(*each) for each in zip(parameters, variant, strict=True) if each[0].name)
    return tuple(
        types.BaseTuple.from_types([next(kinds) for _ in hint._fields], hint)
        if hasattr(hint, "_fields")
        else next(kinds)
        for hint in hints_of(function).values()
    )


def _numba_type(parameter: Parameter, choice: Choice) -> Any:
    if choice is None:
        return types.int64
    if isinstance(choice, int):
        return types.literal(choice)
    if callable(choice):
        return introduce(choice)
    element = numba.from_dtype(choice)
    if parameter.dimensions:
        return types.Array(element, parameter.dimensions, "C")
    return element if choice.names else types.CPointer(element)  # records go by address anyway


def _entry(name: str, inner: Any, processor: Processor, takes_second: bool) -> str:
    """Numba's function takes places for its result and for an exception, and then the arguments."""
    module, word = ir.Module(), Writer.I64
    entry = ir.Function(module, ir.FunctionType(word, [word, word, word.as_pointer()]), name)
    code = Writer(ir.IRBuilder(entry.append_basic_block()))
    lanes = code.register_lanes()
    lanes.initializer, lanes.global_constant = word(processor.register_lanes), True
    words, others = [*entry.args[: 1 + takes_second]], code.as_pointer(entry.args[2], word)
    words += [code.load(code.at(others, i)) for i in range(len(inner.args) - 2 - len(words))]
    result, exception = code.variable(word(0)), code.variable(word(0))
    arguments = list(map(code.bitcast, (result, exception), inner.ftype.args))
    arguments += [
        value if kind == word else code.inttoptr(value, kind)
        for value, kind in zip(words, inner.ftype.args[2:], strict=True)
    ]
    code.call(ir.Function(module, inner.ftype, inner.name), arguments)
    code.ret(code.load(result))
    return str(module).replace("\n{", ' "wasm-export-name"="entry" {')


def _parsed(text: str, processor: Processor) -> Any:
    """Without the lines that are meant for another processor."""
    foreign = "^target .*" if processor.is_x86 else "^target .*|^.*llvm.x86.sse.*mxcsr.*"
    module = binding.parse_assembly(re.sub(foreign, "", text, flags=re.MULTILINE))
    module.triple, module.data_layout = processor.triple, str(_machine(processor).target_data)
    return module


def _check_whole(module: Any, name: str) -> None:
    """Nothing links a kernel to a library, and in a browser its data would overwrite Python's."""
    needed = [f.name for f in module.functions if f.is_declaration and f.name[:5] != "llvm."]
    if needed := needed + [variable.name for variable in module.global_variables]:
        raise TypeError(f"The kernel {name} may not use {', '.join(needed)}.")
