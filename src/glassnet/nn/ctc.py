"""Connectionist temporal classification: learn to spell without being told where each symbol is.

At every column the network picks a symbol or a blank. Merging repeats and then dropping blanks
turns such a path into a spelling. The cost is -log of the probability of all the paths that
spell the labels.
"""

import numpy as np

from glassnet.nn.activations import Activation, log_softmax
from glassnet.nn.arrays import Array

BLANK = 0


def ctc(z: Array, labels: Array) -> tuple[float, Array]:
    """The cost and delta for sums z, (columns, symbols). No path at all means nothing to learn."""
    log_a = log_softmax(z.astype(np.float64))
    states = np.full(2 * len(labels) + 1, BLANK)  # blank, label, blank, label, ..., blank
    states[1::2] = labels

    arriving = _log_arrivals(log_a, states)
    leaving = _log_arrivals(log_a[::-1], states[::-1])[::-1, ::-1]
    through = arriving + log_a[:, states] + leaving  # the paths in that state at that column
    log_total = np.logaddexp.reduce(through[0])
    if log_total == -np.inf:
        return 0.0, np.zeros_like(z)

    # The share of the paths that use each symbol at each column plays the part of y.
    y = np.exp(through - log_total) @ np.eye(z.shape[1])[states]
    return -float(log_total), (np.exp(log_a) - y).astype(z.dtype)


def ctc_loss(z: Array, labels: Array, f: Activation) -> tuple[Array, Array]:
    """For a batch of one strip, (1, 1, columns, symbols)."""
    cost, delta = ctc(z[0, 0], labels)
    return np.array([cost]), delta.reshape(z.shape)


def spell(a: Array) -> Array:
    """The labels that the likeliest path spells."""
    path = a.argmax(axis=1)
    labels: Array = path[(np.diff(path, prepend=BLANK) != 0) & (path != BLANK)]
    return labels


def _log_arrivals(log_a: Array, states: Array) -> Array:
    """[t, s] is the log probability of the columns before t leading to state s."""
    # A path may jump over a blank, unless that blank parts two equal labels.
    jump = np.where(states[2:] != states[:-2], 0, -np.inf)
    arrivals = np.full((len(log_a), len(states)), -np.inf)
    arrivals[0, :2] = 0
    for t in range(1, len(log_a)):
        previous = arrivals[t - 1] + log_a[t - 1, states]
        arrivals[t] = previous
        arrivals[t, 1:] = np.logaddexp(arrivals[t, 1:], previous[:-1])
        arrivals[t, 2:] = np.logaddexp(arrivals[t, 2:], previous[:-2] + jump)
    return arrivals
