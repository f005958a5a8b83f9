"""The one place that chooses between the compiled engine and plain NumPy."""

import functools
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from glassnet.errors import UnsupportedError
from glassnet.nn import Array, Examples, Network, Ragged, warping
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.learner import Learner
from glassnet.nn.strips import StripLearner, predict_strips

Engine = Literal["compiled", "reference"]
F = TypeVar("F", bound=Callable[..., Any])

# Under this many multiplications, NumPy is done before the compiled engine has loaded, or started.
_WORTH_LOADING, _WORTH_STARTING = 10**10, 10**8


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
def can_compile() -> bool:
    try:
        import numba  # noqa: F401
    except ImportError:
        return False
    return True


def new_learner(network: Network, loss: str, settings: Hyperparameters, wanted: Engine) -> Choice:
    reason = "Numba is not installed." if wanted == "compiled" else ""
    if wanted == "compiled" and can_compile():
        from glassnet.kernels.learner import CompiledLearner

        try:
            return Choice(CompiledLearner(network, loss, settings), "compiled")
        except UnsupportedError as error:
            reason = str(error)
    notes = (f"{reason} Training uses plain NumPy, which is slower.",) if reason else ()
    learner = (StripLearner if loss == "ctc" else Learner)(network, loss, settings)
    return Choice(learner, "reference", notes)


def predict(network: Network, inputs: Array | Ragged) -> Any:
    """The last layer's activations, by whichever engine is sooner done."""
    work = network.multiplications * len(inputs.values if isinstance(inputs, Ragged) else inputs)
    is_loaded = "glassnet.kernels.learner" in sys.modules
    if work > (_WORTH_STARTING if is_loaded else _WORTH_LOADING) and can_compile():
        from glassnet.kernels import learner

        with suppress(UnsupportedError):
            return learner.predict(network, inputs)
    with np.errstate(over="ignore", invalid="ignore"):
        if isinstance(inputs, Ragged):
            return predict_strips(network, inputs)
        return network.predict(inputs)


def painter() -> Any:
    """A module with `warp` and `draw_lines`."""
    if not can_compile():
        return warping
    from glassnet.kernels import augment

    return augment


def compiled(loop: F) -> F:
    """A loop over arrays that has nothing to do with networks, made fast where that is possible."""
    if not can_compile():
        return loop
    from glassnet.kernels.compiling import jit

    return jit(loop)
