"""Learning weights that take few bits, for very small chips."""

from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.engine import AnyLearner
from glassnet.nn import Array, Examples, Network
from glassnet.nn.quantised import quantise_weights

_REACH = 2.5  # in spreads. Clipping the few larger weights makes the steps finer for the rest


class RoundingLearner:
    """Learns through rounded weights, and adds each step to exact ones that it keeps aside.

    A step too small to change a rounded weight is then not lost. This is the straight-through
    estimator.
    """

    def __init__(self, learner: AnyLearner, bits: int, batch_size: int, frozen: int) -> None:
        self._frozen = frozen  # those layers are rounded too, as they will be on the chip
        self._learner, self._bits, self._batch_size = learner, bits, batch_size
        self.load(learner.network())

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        cost, size = 0.0, self._batch_size
        for batch in range(len(rates)):
            rows = order[batch * size : (batch + 1) * size]
            cost += self._learner.learn(examples, rows, rates[batch : batch + 1])
            moved = self._learner.network()
            exact = [w + lost for w, lost in zip(moved.weights, self._lost, strict=True)]
            self.load(replace(moved, weights=exact))
        return cost

    def load(self, network: Network) -> None:
        exact, rounded = list(network.weights), list(network.weights)
        with np.errstate(all="ignore"):  # the trainer notices divergence, and explains it
            for i in network.weighted:
                exact[i] = exact[i] if i < self._frozen else _clipped(exact[i])
                rounded[i] = quantise_weights(exact[i], self._bits).restored()
            self._lost = [w - near for w, near in zip(exact, rounded, strict=True)]
        self._learner.load(replace(network, weights=rounded))

    def outputs(self, examples: Examples) -> Any:
        return self._learner.outputs(examples)

    def network(self) -> Network:
        return self._learner.network()


def _clipped(weights: Array) -> Array:
    rows = weights.reshape(-1, weights.shape[-1])
    limits = _REACH * np.sqrt(np.square(rows).mean(axis=0))
    clipped: Array = np.clip(weights, -limits, limits)
    return clipped
