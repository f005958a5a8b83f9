"""About a model's answers: what argued for one, and which were hardest."""

from typing import NamedTuple

import numpy as np

from glassnet.data.targets.decoders import ClassDecoder
from glassnet.errors import GlassnetError
from glassnet.explain.passes import input_gradient
from glassnet.model import Model
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.nn.activations import softmax
from glassnet.nn.arrays import as_floats


class Hardest(NamedTuple):
    """Each array has one entry for each example, hardest first."""

    rows: Array  # positions in the examples
    outputs: Array  # the network's outputs
    errors: Array  # 1 - the probability of the true class, or else the largest miss of an output


def evidence(
    network: Network, x: Array, output: int, blank: Array | None = None, points: int = 16
) -> Array:
    """How much each input value argues for an output (positive) or against it (negative).

    These are integrated gradients (Sundararajan, Taly and Yan, 2017). The example fades in from
    `blank`, which is all zeros unless given, and each value is credited with the change that it
    makes on the way. The credits add up to the change in the output's log-odds, or for an output
    that is no probability, in its sum.
    """
    if not 0 <= output < len(network.biases[-1]):
        raise GlassnetError(f"This network has no output {output}.")
    start = np.zeros(x.shape, np.float32) if blank is None else as_floats(blank)
    change = as_floats(x) - start
    fractions = (np.arange(points, dtype=np.float32) + 0.5) / points
    steps = network.forward(start + np.multiply.outer(fractions, change))
    sums = steps[-1].z
    delta = np.zeros_like(sums)
    if network.layers[-1].activation == "softmax" and sums.shape[-1] > 1:
        rivals = np.arange(sums.shape[-1]) != output
        delta[..., rivals] = -softmax(sums[..., rivals])
    delta[..., output] = 1
    credits: Array = input_gradient(network, steps, delta).mean(axis=0) * change
    return credits


def hardest_examples(model: Model, examples: Examples, count: int = 24) -> Hardest:
    """The examples on which the model is furthest from the right answer."""
    targets = examples.targets
    if isinstance(targets, Ragged):
        raise GlassnetError("This model spells texts, so its examples cannot be ranked.")
    return hardest_of(model, model.outputs(examples.inputs), targets, count)


def hardest_of(model: Model, outputs: Array, targets: Array, count: int) -> Hardest:
    if isinstance(model.decoder, ClassDecoder):
        right = model.decoder.probabilities(outputs)[np.arange(len(targets)), targets]
        errors = 1 - right.astype(np.float64)
    else:
        errors = np.abs(outputs - targets).max(axis=1)
    rows = np.argsort(-errors, kind="stable")[:count]
    return Hardest(rows, outputs[rows], errors[rows])
