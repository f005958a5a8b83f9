"""The one place that chooses between the compiled engine and plain NumPy."""

import functools
import os
import sys
from collections.abc import Callable, Generator, Sequence
from importlib.util import find_spec
from time import perf_counter
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from glassnet.errors import UnsupportedError
from glassnet.nn import Array, Examples, Network, Ragged, warping
from glassnet.nn.extended_learner import ExtendedLearner
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layers import convolution
from glassnet.nn.strips import StripLearner, predict_strips

if TYPE_CHECKING:
    from glassnet.kernels.prediction import Predictor

Engine = Literal["compiled", "reference"]
T = TypeVar("T")

_WORTH_THREADS = 0.003  # seconds an item
_MOST_AT_ONCE = 4  # items, as each may hold a whole photo

_predictors: "WeakKeyDictionary[Network, Predictor]" = WeakKeyDictionary()


class AnyLearner(Protocol):
    def learn(self, examples: Examples, order: Array, rates: Array) -> float: ...
    def outputs(self, examples: Examples) -> Any: ...
    def network(self) -> Network: ...
    def load(self, network: Network) -> None: ...


class Choice(NamedTuple):
    learner: AnyLearner
    engine: Engine
    notes: tuple[str, ...] = ()  # why it is not the engine that was asked for


@functools.cache
def _hindrance() -> str:
    """Why there is no compiled engine here, or nothing if there is one."""
    if sys.platform != "emscripten" and not find_spec("numba"):
        return "Numba is not installed."
    if os.environ.get("NUMBA_DISABLE_JIT", "").strip("0"):
        return "NUMBA_DISABLE_JIT is set."
    from glassnet.kernels.runtime import driver, threads

    threads.after_fork(_predictors.clear)
    try:
        driver.prepare()
    except UnsupportedError as error:
        return str(error)
    return ""


def can_compile() -> bool:
    return not _hindrance()


def new_learner(
    network: Network, loss: str, settings: Hyperparameters, wanted: Engine, frozen: int = 0
) -> Choice:
    reason = _hindrance() if wanted == "compiled" else ""
    if wanted == "compiled" and not reason:
        from glassnet.kernels.learner import CompiledLearner

        try:
            return Choice(CompiledLearner(network, loss, settings, frozen), "compiled")
        except UnsupportedError as error:
            reason = str(error)
    notes = (f"{reason} Training uses plain NumPy, which is slower.",) if reason else ()
    learner = (StripLearner if loss == "ctc" else ExtendedLearner)(network, loss, settings, frozen)
    return Choice(learner, "reference", notes)


def learn_in_steps(
    learner: AnyLearner, examples: Examples, order: Array, rates: Array, pauses: bool
) -> Generator[None, None, float]:
    """`learner.learn`, with `pauses` in long work if that learner can make them."""
    if pauses and (steps := getattr(learner, "learn_in_steps", None)):
        return (yield from steps(examples, order, rates))  # type: ignore[no-any-return]
    return learner.learn(examples, order, rates)


def restart(learner: AnyLearner, network: Network, settings: Hyperparameters) -> bool:
    """Whether it could begin again with other weights and penalties, sooner than a new one."""
    return hasattr(learner, "restart") and bool(learner.restart(network, settings))


def predict(network: Network, inputs: Array | Ragged) -> Any:
    """The last layer's activations. The compiled form lasts as long as the network."""
    try:
        predictor = _predictors.get(network)
        if not (predictor and predictor.suits(network)) and can_compile():
            from glassnet.kernels.prediction import Predictor

            predictor = _predictors[network] = Predictor(network)
        if predictor:
            return predictor(inputs)
    except UnsupportedError:
        pass
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(inputs, Ragged):
            return predict_strips(network, inputs)
        return network.predict(inputs)


@functools.cache
def to_uint8() -> Callable[[Array, int, int], Array | None]:
    """A function that turns pixels into bytes, where it quickly finds that nothing is lost."""
    if not can_compile():
        return lambda pictures, darkest, corner: None
    from glassnet.kernels.ops.to_uint8 import as_bytes

    return as_bytes


def lend_product() -> None:
    """Have NumPy's convolutions, which explain a network, multiply with a kernel."""
    if can_compile():
        from glassnet.kernels.matrices import product

        convolution.matmul = product  # type: ignore[assignment]


def painter() -> Any:
    """A module with `warp` and `draw_lines`."""
    if not can_compile():
        return warping
    from glassnet.kernels.ops import augment

    return augment


def map_together(work: Callable[[Any], T], items: Sequence[Any]) -> list[T]:
    """For work that mostly frees the GIL. It gets threads if the first item shows it to be slow."""
    from glassnet.kernels.runtime.threads import available

    started, first = perf_counter(), work(items[0])
    if perf_counter() - started < _WORTH_THREADS or available() == 1:
        return [first, *map(work, items[1:])]
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(min(available(), _MOST_AT_ONCE)) as pool:
        return [first, *pool.map(work, items[1:])]


class Loop:
    """A loop over arrays that has nothing to do with networks, compiled where that is possible.

    `kernels.runtime.parameters` says how to annotate it. It returns a whole number, or nothing.
    """

    def __init__(self, function: Callable[..., int | None]) -> None:
        self.function = function

    def __call__(self, *arguments: Any) -> int:
        return self._fastest(*arguments) or 0

    @functools.cached_property
    def _fastest(self) -> Callable[..., int | None]:
        if not can_compile():
            return self.function
        from glassnet.kernels.runtime.kernel import Kernel

        return Kernel(self.function)


def webassembly_kernels(
    progress: Callable[[float], object] = lambda part: None,
) -> dict[str, bytes]:
    """The files that give Pyodide the compiled engine and every `Loop`, by their paths.

    The paths start with the package's own folder, beside whose source they belong.
    """
    if reason := _hindrance():
        raise UnsupportedError(f"{reason} Compiling for a browser needs it.")
    from glassnet.kernels.compiler import webassembly
    from glassnet.kernels.runtime import kernel

    loops = [kernel.Kernel(loop.function) for loop in webassembly.decorated_with(Loop)]
    return webassembly.build([*webassembly.decorated_with(kernel.Kernel), *loops], progress)
