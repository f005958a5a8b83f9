"""What a kernel's machine code depends on, so that the cache never gives code that is stale."""

import functools
import hashlib
from collections.abc import Iterator
from enum import EnumType
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from glassnet.kernels.runtime.primitive import Primitive
from glassnet.kernels.runtime.processors import Processor


def key_of(name: str, sources: tuple[Any, ...], processor: Processor) -> bytes:
    """Of one variant of a kernel. `sources` are its function, and what its parameters stand for."""
    return repr((name, [*_ingredients(sources, set())], processor, _compiler_edition())).encode()


def _ingredients(value: Any, seen: set[Any]) -> Iterator[Any]:
    """All that machine code is made from: bytecode, and the functions and constants it names."""
    parts: Any = ()
    if isinstance(value, FunctionType):
        if value not in seen:
            seen.add(value)
            names = _names(value.__code__)
            used = [value.__globals__[name] for name in names if name in value.__globals__]
            modules = [m for m in used if isinstance(m, ModuleType) and m is not np]
            used += [vars(m)[name] for m in modules for name in names if name in vars(m)]
            cells = [cell.cell_contents for cell in value.__closure__ or ()]
            parts = value.__code__, value.__defaults__, used, cells
    elif isinstance(value, CodeType):
        parts = value.co_code, value.co_names, value.co_consts
    elif isinstance(value, Primitive):
        parts = value.write, value.returns
    elif isinstance(value, tuple | list | EnumType):
        parts = list(value)
    elif isinstance(value, frozenset):
        parts = sorted(map(repr, value))
    yield len(parts) if parts else getattr(value, "__name__", value)
    for part in parts:
        yield from _ingredients(part, seen)


def _names(code: CodeType) -> list[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return [*code.co_names, *(name for nested in inner for name in _names(nested))]


@functools.cache
def _compiler_edition() -> tuple[str, bytes]:
    from llvmlite import __version__

    home = Path(__file__).parent
    files = [
        *sorted(home.parent.glob("compiler/*.py")),
        home / "loading.py",
        home / "processors.py",
    ]
    return __version__, hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
