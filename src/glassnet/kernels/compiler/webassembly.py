"""Compiles every variant of every kernel for a browser, which cannot compile for itself."""

from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from glassnet.kernels.runtime import ahead
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.loading import WEBASSEMBLY_FOLDER
from glassnet.kernels.runtime.processors import WEBASSEMBLY

T = TypeVar("T")
_PACKAGE = Path(__file__).parents[2]


def decorated_with(kind: type[T]) -> list[T]:
    """Every function in glassnet with that decorator. Only modules that have one are imported."""
    found: dict[T, None] = {}
    for file in sorted(_PACKAGE.rglob("*.py")):
        if f"@{kind.__name__}" in file.read_text("utf-8"):
            name = ".".join(file.relative_to(_PACKAGE.parent).with_suffix("").parts)
            found |= {v: None for v in vars(import_module(name)).values() if isinstance(v, kind)}
    return list(found)


def build(kernels: Iterable[Kernel], progress: Callable[[float], object]) -> dict[str, bytes]:
    folder = WEBASSEMBLY_FOLDER.relative_to(_PACKAGE.parent).as_posix()
    jobs = [(kernel, variant) for kernel in kernels for variant in kernel.variants(WEBASSEMBLY)]
    ahead.share(jobs, WEBASSEMBLY)
    files = {}
    for kernel, variant in jobs:
        files[f"{folder}/{kernel.name(variant)}.wasm"] = kernel.code(variant, WEBASSEMBLY)
        progress(len(files) / len(jobs))
    return files
