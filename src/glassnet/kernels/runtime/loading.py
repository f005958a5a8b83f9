"""Puts machine code into this process, and gives the address at which to call it."""

import functools
from importlib import import_module
from pathlib import Path
from typing import Any

from glassnet.errors import UnsupportedError
from glassnet.kernels.runtime.processors import HOST, Processor

WEBASSEMBLY_FOLDER = Path(__file__).parents[1] / "wasm"  # it exists only in a built site
_STACK_BYTES = 2**16


def load_native(code: bytes, name: str) -> int:
    from llvmlite import binding

    linker = _linker()
    linker.add_object_file(binding.ObjectFileRef.from_data(code))
    linker.finalize_object()
    return int(linker.get_function_address(name))


def target_machine(processor: Processor) -> Any:
    from llvmlite import binding

    binding.initialize_all_targets()
    binding.initialize_all_asmprinters()
    is_native = not processor.is_webassembly
    return binding.Target.from_triple(processor.triple).create_target_machine(
        processor.name,
        processor.features,
        opt=2,
        reloc="static" if processor.is_x86 or not is_native else "default",
        codemodel="jitdefault" if is_native else "default",
        jit=is_native,
    )


@functools.cache
def _linker() -> Any:
    """It owns the loaded code, so it lives as long as the process."""
    from llvmlite import binding

    return binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine(HOST))


def load_webassembly(name: str) -> int:
    """In Pyodide. An address is a place in Python's own table of functions."""
    file = WEBASSEMBLY_FOLDER / f"{name}.wasm"
    if not file.is_file():
        raise UnsupportedError(f"This site was built without the kernel {name}.")
    js, to_js = import_module("js"), import_module("pyodide.ffi").to_js
    module = js.WebAssembly.Module.new(to_js(file.read_bytes()))
    instance = js.WebAssembly.Instance.new(module, _imports())
    return int(import_module("pyodide_js")._module.addFunction(instance.exports.entry))


@functools.cache
def _imports() -> Any:
    """Kernels share Python's memory, and so work on NumPy's arrays where those lie."""
    js, to_js = import_module("js"), import_module("pyodide.ffi").to_js
    python = import_module("pyodide_js")._module

    def as_object(fields: dict[str, Any]) -> Any:
        return to_js(fields, dict_converter=js.Object.fromEntries)

    stack_top = (python._malloc(_STACK_BYTES) + _STACK_BYTES) // 16 * 16
    stack = js.WebAssembly.Global.new(as_object({"value": "i32", "mutable": True}), stack_top)
    shared = {
        "__linear_memory": python.memory,
        "__indirect_function_table": python.wasmTable,
        "__stack_pointer": stack,
    }
    return as_object({"env": shared})
