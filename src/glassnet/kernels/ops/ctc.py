"""The CTC loss of nn/ctc.py, with 16 states at a time, and in logarithms throughout."""

from typing import Any

import numpy as np

from glassnet.kernels.ops.losses import Answers, Importance, lower_peak_to_zero, weight_of
from glassnet.kernels.runtime.arithmetic import exp, highest, larger, log, total
from glassnet.kernels.runtime.kernel import Kernel
from glassnet.kernels.runtime.parameters import Chunk, Floats, Longs
from glassnet.kernels.runtime.pointers import offset, zero_floats
from glassnet.kernels.runtime.vectors import LANES, load, store, zeros

_NEVER = -1e30  # the logarithm of 0, but safe to subtract from itself


def scratch_size(columns: Any, labels: Any) -> Any:
    """The floats that `ctc` needs for each strip."""
    return (columns + 5) * (2 * labels + 1 + 3 * LANES)


def _log_softmax(z: Floats, width: int, real: Floats) -> None:
    lower_peak_to_zero(z, width, real)
    sums = zeros(LANES)
    for k in range(0, width, LANES):
        sums += exp(load(z, k)) * load(real, k)
    shift = log(zeros(LANES) + total(sums))
    for k in range(0, width, LANES):
        store(z, k, load(z, k) - shift)


def _advance(paths: Any, following: Any, jumps: Any, length: int, way: int) -> Any:
    """Move the paths on by a column: stay, step or jump. Returns what was taken out of them all.

    Keeping the largest near zero keeps float32 precise along a strip of any width.
    """
    top = zeros(LANES) + _NEVER
    for s in range(0, length, LANES):
        top = larger(top, load(paths, s))
    peak = highest(top)
    for s in range(0, length, LANES):
        stay, step = load(paths, s), load(paths, s - way)
        jump = load(paths, s - 2 * way) + load(jumps, s)
        best = larger(larger(stay, step), jump)
        ways = exp(stay - best) + exp(step - best) + exp(jump - best)
        store(following, s, best - peak + log(ways))
    return peak


def _symbol(labels: Any, state: int) -> Any:
    return labels[state >> 1] if state & 1 else 0


@Kernel
def ctc(
    chunk: Chunk,
    rows: Longs,
    answers: Answers,
    importance: Importance,
    all_labels: Longs,
    starts: Longs,
    scratch: Floats,
) -> None:
    z, delta, width, _, real = answers
    columns, weight = chunk.count, weight_of(importance, rows, 0, 1)
    labels = offset(all_labels, starts[rows[0]])
    states = 2 * (starts[rows[0] + 1] - starts[rows[0]]) + 1
    pitch = states + 3 * LANES  # each row of states has a margin of impossible ones on both sides
    for at in range(4 * pitch):
        scratch[at] = _NEVER
    jumps, paths = offset(scratch, LANES), offset(scratch, pitch + LANES)
    leaving, through = offset(scratch, 2 * pitch + LANES), offset(scratch, 3 * pitch + LANES)
    arriving = offset(scratch, 4 * pitch)  # (columns + 1, pitch)
    for s in range(3, states, 2):
        if _symbol(labels, s) != _symbol(labels, s - 2):
            jumps[s] = 0

    for s in range(states):
        arriving[s] = 0 if s < 2 else _NEVER
    log_total = 0.0
    for t in range(columns):
        log_a = offset(z, t * width)
        _log_softmax(log_a, width, real)
        for s in range(states):
            paths[s] = arriving[t * pitch + s] + log_a[_symbol(labels, s)]
        log_total += _advance(paths, offset(arriving, (t + 1) * pitch), jumps, states, 1)
    log_total += arriving[columns * pitch + states - 1]  # the final blank, or the label before it

    zero_floats(delta, columns * width)
    if log_total < _NEVER / 2:
        return
    chunk.cost -= weight * log_total
    for s in range(max(states - 2, 0), states):
        leaving[s] = 0
    for t in range(columns - 1, -1, -1):
        log_a, y = offset(z, t * width), offset(delta, t * width)
        peak = np.float32(_NEVER)
        for s in range(states):
            paths[s] = leaving[s] + log_a[_symbol(labels, s)]
            through[s] = arriving[t * pitch + s] + paths[s]
            peak = max(peak, through[s])
        for s in range(0, states, LANES):
            store(through, s, exp(load(through, s) - peak))
        for s in range(states):
            y[_symbol(labels, s)] += through[s]
        sums = zeros(LANES)
        for k in range(0, width, LANES):
            sums += load(y, k)
        for k in range(0, width, LANES):
            error = exp(load(log_a, k)) * load(real, k) - load(y, k) / total(sums)
            store(y, k, error * (weight * chunk.scale))
        _advance(paths, leaving, offset(jumps, 2), states, -1)
