"""Hints tell some hidden neurons when to fire, as targets tell the output neurons."""

import numpy as np

from glassnet.nn.arrays import Array
from glassnet.nn.layer import Gradient
from glassnet.nn.network import Network, Trace


def with_auxiliary_loss(
    network: Network, trace: Trace, hints: Array, pulls: Array
) -> list[Gradient]:
    """The trace's gradients, plus those of a second cost at the second hidden layer.

    A hinted neuron's delta is a - hint, times its pull. For a sigmoid neuron, that is the delta
    of binary cross-entropy.
    """
    steps, hinted = trace.steps[: network.weighted[1] + 1], hints.shape[1]
    delta = np.zeros_like(steps[-1].a)
    delta[:, :hinted] = (steps[-1].a[:, :hinted] - hints) * pulls
    gradients = list(trace.gradients)
    for i, extra in enumerate(network.backward(steps, delta)[1]):
        gradients[i] = Gradient(*map(np.add, gradients[i], extra))
    return gradients
