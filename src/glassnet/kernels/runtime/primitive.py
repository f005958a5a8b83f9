"""Machine operations that Numba lacks. Each is a few lines that write LLVM's instructions."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from glassnet.kernels.compiler.writer import Writer as Writer
else:
    Writer = Any  # so that kernels can be read, and loaded from the cache, without Numba


class Primitive:
    """Kernels call it without its first argument, the writer."""

    def __init__(self, write: Callable[..., Any], returns: Any) -> None:
        self.write, self.returns = write, returns

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError(f"{self.write.__name__} works only inside a kernel.")


def primitive(returns: str | Callable[..., Any] = "void") -> Callable[[Any], Primitive]:
    """`returns` names a Numba type, or finds one from `compiler.kinds` and the arguments' types."""
    return lambda write: Primitive(write, returns)
