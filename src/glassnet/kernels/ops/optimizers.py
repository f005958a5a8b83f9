"""The optimizers, over one stretch of the parameters."""

from typing import Any, NamedTuple

from glassnet.kernels.runtime.arithmetic import if_less, sqrt, total
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats
from glassnet.kernels.runtime.vectors import LANES, load, store, zeros
from glassnet.nn.optimizers import BETA_1, BETA_2, EPSILON, MUON_MOMENTUM

L1, DECAY, MOMENTUM = range(3)  # what `settings` holds


class Stretch(NamedTuple):
    """Each thread has summed its own gradient. Those copies lie `spacing` apart."""

    values: Floats
    size: int
    gradients: Floats
    copies: int
    spacing: int


def _power(base: float, exponent: int) -> float:
    result = 1.0
    while exponent:
        result *= base if exponent & 1 else 1
        base, exponent = base * base, exponent >> 1
    return result


def _used_up(stretch: Stretch, at: int, w: Any, l1: float) -> Any:
    """The whole gradient of a vector of weights. Its copies start again from zero."""
    gradient = if_less(w, 0, -l1, if_less(0, w, l1, 0))
    for copy in range(stretch.copies):
        gradient += load(stretch.gradients, at + copy * stretch.spacing)
        store(stretch.gradients, at + copy * stretch.spacing, zeros(LANES))
    return gradient


@Kernel
def sgd(chunk: Chunk, stretch: Stretch, settings: Floats, velocities: Floats) -> None:
    l1, decay, momentum, rate = settings[L1], settings[DECAY], settings[MOMENTUM], chunk.rate
    for at in range(0, stretch.size, LANES):
        w = load(stretch.values, at)
        gradient = _used_up(stretch, at, w, l1)
        velocity = momentum * load(velocities, at) + gradient
        store(velocities, at, velocity)
        store(stretch.values, at, w - rate * (velocity + decay * w))


@Kernel
def adam(chunk: Chunk, stretch: Stretch, settings: Floats, means: Floats, squares: Floats) -> None:
    l1, shrink = settings[L1], 1 - chunk.rate * settings[DECAY]
    rate = chunk.rate / (1 - _power(BETA_1, chunk.step))
    square_correction = 1 / (1 - _power(BETA_2, chunk.step))
    for at in range(0, stretch.size, LANES):
        w = load(stretch.values, at)
        gradient = _used_up(stretch, at, w, l1)
        mean = BETA_1 * load(means, at) + (1 - BETA_1) * gradient
        square = BETA_2 * load(squares, at) + (1 - BETA_2) * gradient * gradient
        store(means, at, mean)
        store(squares, at, square)
        w = shrink * w - rate * mean / (sqrt(square * square_correction) + EPSILON)
        store(stretch.values, at, w)


@Kernel
def nesterov(chunk: Chunk, stretch: Stretch, velocities: Floats) -> None:
    """Muon's first step: x is the gradient with momentum, scaled to a length of 1."""
    x, squares = stretch.values, zeros(LANES)
    for at in range(0, stretch.size, LANES):
        gradient = _used_up(stretch, at, zeros(LANES), 0.0)
        store(velocities, at, MUON_MOMENTUM * load(velocities, at) + gradient)
        store(x, at, gradient + MUON_MOMENTUM * load(velocities, at))
        squares += load(x, at) * load(x, at)
    shrink = 1 / (sqrt(zeros(LANES) + total(squares)) + EPSILON)
    for at in range(0, stretch.size, LANES):
        store(x, at, load(x, at) * shrink)
