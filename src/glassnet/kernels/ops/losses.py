"""The losses. Each turns the wanted outputs y, which `delta` holds on entry, into delta.

`real` is 1 for an output and 0 for padding. An example's weight is weights[row * weighted], so
that a single 1 serves when all count the same.
"""

import math

from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import LOOKAHEAD, Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset, prefetch
from glassnet.kernels.runtime.vectors import (
    LANES,
    exp,
    highest,
    if_less,
    larger,
    load,
    log,
    magnitude,
    store,
    total,
    zeros,
)


@Kernel
def one_hot(
    chunk: Chunk,
    rows: Longs,
    labels: Floats,
    numbers: Floats,
    levels: Floats,
    y: Floats,
    width: int,
) -> None:
    """y is levels[1] where `numbers` (0, 1, 2, ...) has the label, and levels[0] elsewhere."""
    for i in range(chunk.count):
        prefetch(labels, rows[i + LOOKAHEAD])
        for at in range(0, width, LANES):
            distance = magnitude(load(numbers, at) - labels[rows[i]])
            store(y, i * width + at, if_less(distance, 0.5, levels[1], levels[0]))


def _lower_peak_to_zero(z: Floats, width: int, real: Floats) -> None:
    top = if_less(0, load(real, 0), load(z, 0), -math.inf)
    for at in range(LANES, width, LANES):
        top = larger(top, if_less(0, load(real, at), load(z, at), -math.inf))
    peak = highest(top)
    for at in range(0, width, LANES):
        store(z, at, load(z, at) - peak)


@Kernel
def softmax(chunk: Chunk, rows: Longs, z: Floats, width: int, real: Floats) -> None:
    """In place, for predictions, which keep the smallest probabilities that a float can."""
    for start in range(0, chunk.count * width, width):
        _lower_peak_to_zero(offset(z, start), width, real)
    for start in range(0, chunk.count * width, width):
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
    chunk: Chunk,
    rows: Longs,
    z: Floats,
    delta: Floats,
    width: int,
    real: Floats,
    weights: Floats,
    weighted: int,
    scratch: Floats,
) -> None:
    """`scratch` has room for two padded numbers an example: softmax's divisor, and its log."""
    # Several short loops, not one long one, so that the CPU overlaps the examples.
    end, logs = chunk.count * width, offset(scratch, chunk.count + LANES)
    for start in range(0, end, width):
        _lower_peak_to_zero(offset(z, start), width, real)
    costs = zeros(LANES)
    for i in range(chunk.count):
        start, weight, sums = i * width, weights[rows[i] * weighted], zeros(LANES)
        for at in range(0, width, LANES):
            shifted = load(z, start + at)
            costs -= weight * load(delta, start + at) * load(real, at) * shifted
            raised = exp(shifted) * load(real, at)
            store(z, start + at, raised)
            sums += raised
        scratch[i] = total(sums)
    for i in range(0, chunk.count, LANES):
        store(logs, i, log(load(scratch, i)))
        store(scratch, i, 1 / load(scratch, i))
    for i in range(chunk.count):
        start, weight = i * width, weights[rows[i] * weighted]
        for at in range(0, width, LANES):
            a, y = load(z, start + at) * scratch[i], load(delta, start + at) * load(real, at)
            costs += weight * logs[i] * y
            store(delta, start + at, (a - y) * (weight * chunk.scale))
    chunk.cost += total(costs)


@Kernel
def binary_cross_entropy(
    chunk: Chunk,
    rows: Longs,
    z: Floats,
    delta: Floats,
    width: int,
    real: Floats,
    weights: Floats,
    weighted: int,
) -> None:
    costs = zeros(LANES)
    for i in range(chunk.count):
        for at in range(0, width, LANES):
            weight = load(real, at) * weights[rows[i] * weighted]
            sums, y = load(z, i * width + at), load(delta, i * width + at)
            small = exp(0 - magnitude(sums))
            costs += weight * (larger(sums, 0) - y * sums + log(1 + small))
            a = if_less(sums, 0, small, 1) / (1 + small)
            store(delta, i * width + at, (a - y) * weight * chunk.scale)
    chunk.cost += total(costs)


@Kernel
def squared_error(
    chunk: Chunk,
    rows: Longs,
    a: Floats,
    delta: Floats,
    width: int,
    real: Floats,
    weights: Floats,
    weighted: int,
) -> None:
    """Takes the activations, and leaves their slope to the next kernel."""
    costs = zeros(LANES)
    for i in range(chunk.count):
        for at in range(0, width, LANES):
            weight = load(real, at) * weights[rows[i] * weighted]
            error = load(a, i * width + at) - load(delta, i * width + at)
            costs += 0.5 * weight * error * error
            store(delta, i * width + at, error * weight * chunk.scale)
    chunk.cost += total(costs)


@Kernel
def auxiliary_loss(
    chunk: Chunk,
    rows: Longs,
    a: Floats,
    delta: Floats,
    width: int,
    hints: Floats,
    pulls: Floats,
    weights: Floats,
    weighted: int,
) -> None:
    """For a hidden layer. `pulls` has the weight of each neuron's hint, or 0 if it has none."""
    for i in range(chunk.count):
        weight = weights[rows[i] * weighted] * chunk.scale
        for at in range(0, width, LANES):
            error = load(a, i * width + at) - load(hints, rows[i] * width + at)
            store(
                delta,
                i * width + at,
                load(delta, i * width + at) + error * load(pulls, at) * weight,
            )
