"""Mini-batch gradient descent: the reference engine, which the compiled one must equal."""

from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.nn.arrays import Array
from glassnet.nn.examples import Examples, wanted_outputs
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layer import Gradient
from glassnet.nn.layers.dropout import random_keys, with_masks
from glassnet.nn.network import Network
from glassnet.nn.optimizers import new_optimizer


class Learner:
    """Trains its own copy of a network, but for its first `frozen` layers."""

    def __init__(
        self, network: Network, loss: str, settings: Hyperparameters, frozen: int = 0
    ) -> None:
        self._network = network.copy()
        self._loss, self._settings, self._frozen = loss, settings, frozen
        self._rules = settings.update_rules(network, frozen)
        self._weight_optimizers = {i: new_optimizer(rule) for i, rule in self._rules.items()}
        self._bias_optimizers = {i: new_optimizer(settings.bias_rule) for i in self._rules}
        self._seen = 0

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        """Take the rows in `order` a batch at a time, each at its rate. Returns the summed cost."""
        total, size = 0.0, self._settings.batch_size
        for start, rate in zip(range(0, len(order), size), rates, strict=True):
            batch = examples.take(order[start : start + size])
            importance = np.ones(len(batch), np.float32) if batch.weights is None else batch.weights
            with np.errstate(all="ignore"):  # the trainer notices divergence, and explains it
                costs, gradients = self._backpropagate(batch, importance / len(batch))
                for i in self._rules:
                    self._update(i, gradients[i - self._frozen], float(rate))
                total += float(costs @ importance)
        return total

    def _backpropagate(self, batch: Examples, shares: Array) -> tuple[Array, list[Gradient]]:
        network = self._with_dropout(len(batch))
        y = wanted_outputs(batch.targets, len(network.biases[-1]), self._settings.label_smoothing)
        trace = network.backpropagate(batch.inputs, y, self._loss, shares, self._frozen)
        return trace.costs, trace.gradients

    def _update(self, i: int, gradient: Gradient, rate: float) -> None:
        w, b, rule = self._network.weights[i], self._network.biases[i], self._rules[i]
        direction = self._weight_optimizers[i].direction(gradient.w + rule.l1 * np.sign(w))
        w -= rate * (direction + rule.decay * w)
        b -= rate * self._bias_optimizers[i].direction(gradient.b)

    def outputs(self, examples: Examples) -> Any:
        return self._network.predict(examples.inputs)

    def network(self) -> Network:
        return self._network.copy()

    def load(self, network: Network) -> None:
        """Go on from these weights and biases. The optimizers keep what they remember."""
        self._network = network.copy()

    def _with_dropout(self, count: int) -> Network:
        keys = random_keys(self._settings.seed, self._seen, count)
        self._seen += count
        return replace(self._network, layers=with_masks(self._network.layers, keys, self._frozen))
