"""The losses. Each turns the wanted outputs y, which `delta` holds on entry, into delta."""

import math
from collections.abc import Callable
from typing import Annotated, Any, NamedTuple

from glassnet.kernels.runtime.arithmetic import exp, highest, if_less, larger, log, magnitude, total
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import LOOKAHEAD, Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset, prefetch
from glassnet.kernels.runtime.vectors import LANES, load, store, zeros


class Answers(NamedTuple):
    z: Floats
    delta: Floats
    width: int
    places: int  # an example has an answer at each
    real: Floats  # 1 for an output, and 0 for padding


class Importance(NamedTuple):
    """Row r counts weights[r * weighted], so that a single 1 serves when all count the same."""

    weights: Floats
    weighted: int


@Kernel
def one_hot(
    chunk: Chunk, rows: Longs, answers: Answers, labels: Floats, numbers: Floats, levels: Floats
) -> None:
    """y is levels[1] where `numbers` (0, 1, 2, ...) has the label, and levels[0] elsewhere."""
    _, y, width, places, _ = answers
    for i in range(chunk.count):
        prefetch(labels, rows[i + LOOKAHEAD] * places)
        for place in range(places):
            for at in range(0, width, LANES):
                distance = magnitude(load(numbers, at) - labels[rows[i] * places + place])
                wanted = if_less(distance, 0.5, levels[1], levels[0])
                store(y, (i * places + place) * width + at, wanted)


def weight_of(importance: Importance, rows: Longs, answer: int, places: int) -> Any:
    return importance.weights[rows[answer // places] if importance.weighted else 0]


def lower_peak_to_zero(z: Floats, width: int, real: Floats) -> None:
    top = if_less(0, load(real, 0), load(z, 0), -math.inf)
    for at in range(LANES, width, LANES):
        top = larger(top, if_less(0, load(real, at), load(z, at), -math.inf))
    peak = highest(top)
    for at in range(0, width, LANES):
        store(z, at, load(z, at) - peak)


@Kernel
def softmax(chunk: Chunk, z: Floats, width: int, places: int, real: Floats) -> None:
    """In place, for predictions, which keep the smallest probabilities that a float can."""
    for start in range(0, chunk.count * places * width, width):
        lower_peak_to_zero(offset(z, start), width, real)
    for start in range(0, chunk.count * places * width, width):
        sums = zeros(LANES)
        for at in range(0, width, LANES):
            root = exp(load(z, start + at) * 0.25)  # exp itself stops at -40
            raised = if_less(0, load(real, at), root * root * (root * root), 0)
            store(z, start + at, raised)
            sums += raised
        divisor = total(sums)
        for at in range(start, start + width, LANES):
            store(z, at, load(z, at) / divisor)


@Kernel
def cross_entropy(
    chunk: Chunk, rows: Longs, answers: Answers, importance: Importance, scratch: Floats
) -> None:
    """`scratch` has room for two padded numbers an answer: softmax's divisor, and its log."""
    z, delta, width, places, real = answers
    # Several short loops, not one long one, so that the CPU overlaps the examples.
    count = chunk.count * places
    costs, logs = zeros(LANES), offset(scratch, count + LANES)
    for start in range(0, count * width, width):
        lower_peak_to_zero(offset(z, start), width, real)
    for i in range(count):
        start, weight, sums = i * width, weight_of(importance, rows, i, places), zeros(LANES)
        for at in range(0, width, LANES):
            shifted = load(z, start + at)
            costs -= weight * load(delta, start + at) * load(real, at) * shifted
            raised = exp(shifted) * load(real, at)
            store(z, start + at, raised)
            sums += raised
        scratch[i] = total(sums)
    for i in range(0, count, LANES):
        store(logs, i, log(load(scratch, i)))
        store(scratch, i, 1 / load(scratch, i))
    for i in range(count):
        start, weight = i * width, weight_of(importance, rows, i, places)
        for at in range(0, width, LANES):
            a, y = load(z, start + at) * scratch[i], load(delta, start + at) * load(real, at)
            costs += weight * logs[i] * y
            store(delta, start + at, (a - y) * (weight * chunk.scale))
    chunk.cost += total(costs)


def binary_cross_entropy(z: Any, y: Any) -> tuple[Any, Any]:
    small = exp(0 - magnitude(z))
    return larger(z, 0) - y * z + log(1 + small), if_less(z, 0, small, 1) / (1 + small) - y


def squared_error(a: Any, y: Any) -> tuple[Any, Any]:
    """Takes the activations, and leaves their slope to the next kernel."""
    return 0.5 * (a - y) * (a - y), a - y


_AnyLoss = Annotated[Callable[..., Any], lambda processor: (binary_cross_entropy, squared_error)]


@Kernel
def at_each_output(
    chunk: Chunk, rows: Longs, loss: _AnyLoss, answers: Answers, importance: Importance
) -> None:
    (z, delta, width, places, real), costs = answers, zeros(LANES)
    for i in range(chunk.count * places):
        for at in range(0, width, LANES):
            weight = load(real, at) * weight_of(importance, rows, i, places)
            cost, error = loss(load(z, i * width + at), load(delta, i * width + at))
            costs += weight * cost
            store(delta, i * width + at, error * weight * chunk.scale)
    chunk.cost += total(costs)


@Kernel
def auxiliary_loss(
    chunk: Chunk, rows: Longs, answers: Answers, importance: Importance, hints: Floats
) -> None:
    """For a hidden layer. Here `real` has the weight of each neuron's hint, or 0 for none."""
    a, delta, width, _, pulls = answers
    for i in range(chunk.count):
        weight = weight_of(importance, rows, i, 1) * chunk.scale
        for at in range(0, width, LANES):
            error = load(a, i * width + at) - load(hints, rows[i] * width + at)
            pull = error * load(pulls, at) * weight
            store(delta, i * width + at, load(delta, i * width + at) + pull)
