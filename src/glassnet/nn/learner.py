"""Mini-batch gradient descent: the reference engine, which the compiled one must equal."""

from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.nn.arrays import Array
from glassnet.nn.auxiliary_loss import with_auxiliary_loss
from glassnet.nn.dropout import random_keys, with_masks
from glassnet.nn.examples import Examples, wanted_outputs
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layer import Gradient
from glassnet.nn.network import Network
from glassnet.nn.optimizers import SGD, Adam
from glassnet.nn.strokes import Strokes


class Learner:
    """Trains its own copy of a network. Each call of `learn` goes on from the last."""

    def __init__(self, network: Network, loss: str, settings: Hyperparameters) -> None:
        self._network = network.copy()
        self._loss = loss
        self._settings = settings
        self._weight_optimizers = [self._new_optimizer(w) for w in network.weights]
        self._bias_optimizers = [self._new_optimizer(b) for b in network.biases]
        self._seen = 0
        self._strokes = Strokes(network) if settings.strokes else None
        if self._strokes:
            first = network.weighted[0]
            self._weight_optimizers[first] = self._new_optimizer(self._strokes.numbers)

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        """Take the rows in `order` a batch at a time, each at its rate. Returns the summed cost."""
        total, size = 0.0, self._settings.batch_size
        for start, rate in zip(range(0, len(order), size), rates, strict=True):
            batch = examples.take(order[start : start + size])
            importance = np.ones(len(batch), np.float32) if batch.weights is None else batch.weights
            with np.errstate(all="ignore"):  # the trainer notices divergence, and explains it
                costs, gradients = self._backpropagate(batch, importance / len(batch))
                self._update(gradients, float(rate))
                total += float(costs @ importance)
        return total

    def _backpropagate(self, batch: Examples, shares: Array) -> tuple[Array, list[Gradient]]:
        y = wanted_outputs(
            batch.targets, len(self._network.biases[-1]), self._settings.label_smoothing
        )
        network = self._with_dropout(len(batch))
        is_kept = 1
        if within := self._settings.skip_within:
            is_kept = np.abs(network.forward(batch.inputs)[-1].a - y).max(axis=1) >= within
        trace = network.backpropagate(batch.inputs, y, self._loss, shares * is_kept)
        if batch.hints is None:
            return trace.costs, trace.gradients
        pulls = np.outer(shares, self._settings.pulls(batch.hints.shape[1]))
        return trace.costs, with_auxiliary_loss(network, trace, batch.hints, pulls)

    def _update(self, gradients: list[Gradient], rate: float) -> None:
        network, settings = self._network, self._settings
        for i in network.weighted:
            w, b = network.weights[i], network.biases[i]
            optimizer, is_first = self._weight_optimizers[i], i == network.weighted[0]
            if is_first and (strokes := self._strokes):
                strokes.move(-rate * optimizer.direction(strokes.gradient(gradients[i].w)))
                w[:] = strokes.weights()
            else:
                pull = settings.l1 * np.sign(w) if is_first else 0
                w -= rate * (optimizer.direction(gradients[i].w + pull) + settings.weight_decay * w)
            b -= rate * self._bias_optimizers[i].direction(gradients[i].b)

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
        return replace(self._network, layers=with_masks(self._network.layers, keys))

    def _new_optimizer(self, parameters: Array) -> SGD | Adam:
        if self._settings.optimizer == "sgd":
            return SGD(parameters, self._settings.momentum)
        return Adam(parameters)
