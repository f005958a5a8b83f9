"""What a few recipes add to the textbook loop: skipping, an auxiliary loss, and strokes."""

from functools import cached_property

import numpy as np

from glassnet.nn.arrays import Array
from glassnet.nn.examples import Examples, wanted_outputs
from glassnet.nn.layer import Gradient
from glassnet.nn.learner import Learner
from glassnet.nn.network import Network, Step
from glassnet.nn.strokes import Strokes


class ExtendedLearner(Learner):
    def _backpropagate(self, batch: Examples, shares: Array) -> tuple[Array, list[Gradient]]:
        if batch.hints is None and not self._settings.skip_within:
            return super()._backpropagate(batch, shares)
        network, settings = self._with_dropout(len(batch)), self._settings
        y = wanted_outputs(batch.targets, len(network.biases[-1]), settings.label_smoothing)
        errors = np.abs(network.forward(batch.inputs)[-1].a - y).reshape(len(y), -1)
        kept = shares * (errors.max(axis=1) >= settings.skip_within)
        trace = network.backpropagate(batch.inputs, y, self._loss, kept, self._frozen)
        if batch.hints is not None:
            weights = np.outer(shares, settings.weights_of_hints(batch.hints.shape[1]))
            extras = auxiliary_gradients(network, trace.steps, batch.hints, weights)
            for i, extra in enumerate(extras[self._frozen :]):
                trace.gradients[i] = Gradient(*map(np.add, trace.gradients[i], extra))
        return trace.costs, trace.gradients

    def _update(self, i: int, gradient: Gradient, rate: float) -> None:
        if not self._settings.strokes or i != self._network.weighted[0]:
            return super()._update(i, gradient, rate)
        strokes = self._strokes
        strokes.move(-rate * self._weight_optimizers[i].direction(strokes.gradient(gradient.w)))
        self._network.weights[i][:] = strokes.weights()
        self._network.biases[i] -= rate * self._bias_optimizers[i].direction(gradient.b)

    @cached_property
    def _strokes(self) -> Strokes:
        return Strokes(self._network)


def auxiliary_gradients(
    network: Network, steps: list[Step], hints: Array, weights: Array
) -> list[Gradient]:
    """Those of a second cost, at the second hidden layer, whose first neurons have `hints`.

    Such a neuron's delta is a - hint, which for a sigmoid is the delta of binary cross-entropy.
    """
    steps, hinted = steps[: network.weighted[1] + 1], hints.shape[1]
    delta = np.zeros_like(steps[-1].a)
    delta[:, :hinted] = (steps[-1].a[:, :hinted] - hints) * weights
    return network.backward(steps, delta)[1]
