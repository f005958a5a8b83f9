"""Mini-batch gradient descent: the reference engine, which the compiled one must equal."""

from collections.abc import Iterator

import numpy as np

from glassnet.nn.arrays import Array, Ragged
from glassnet.nn.dropout import scramble
from glassnet.nn.examples import Examples, wanted_outputs
from glassnet.nn.losses import Loss
from glassnet.nn.network import Network, Trace
from glassnet.nn.optimizers import SGD, Adam
from glassnet.nn.rule import Rule


class Learner:
    """Trains its own copy of a network. Each call of `learn` goes on from the last."""

    def __init__(self, network: Network, loss: Loss, rule: Rule) -> None:
        self._network = network.copy()
        self._loss = loss
        self._rule = rule
        self._weight_optimizers = [self._new_optimizer(w) for w in network.weights]
        self._bias_optimizers = [self._new_optimizer(b) for b in network.biases]
        self._next_key = rule.first_key

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        """Take the rows in `order` a batch at a time, each at its rate. Returns the summed cost."""
        size = self._rule.batch_size
        batches = [order[start : start + size] for start in range(0, len(order), size)]
        with np.errstate(all="ignore"):  # the trainer notices divergence, and explains it
            return sum(
                self._learn_batch(examples.take(rows), float(rate))
                for rows, rate in zip(batches, rates, strict=True)
            )

    def outputs(self, examples: Examples) -> Array | Ragged:
        return self._network.predict(examples.inputs)

    def network(self) -> Network:
        return self._network.copy()

    def _learn_batch(self, batch: Examples, rate: float) -> float:
        importance = np.ones(len(batch), np.float32) if batch.weights is None else batch.weights
        traces = list(self._backpropagate(batch, shares=importance / len(batch)))

        network, rule = self._network, self._rule
        for i in network.weighted:
            w, b = network.weights[i], network.biases[i]
            gradient_w = np.sum([trace.gradients[i].w for trace in traces], axis=0)
            gradient_b = np.sum([trace.gradients[i].b for trace in traces], axis=0)
            if i == network.weighted[0]:
                gradient_w += rule.l1 * np.sign(w)
            w -= rate * (self._weight_optimizers[i].direction(gradient_w) + rule.weight_decay * w)
            b -= rate * self._bias_optimizers[i].direction(gradient_b)
        return float(np.concatenate([trace.costs for trace in traces]) @ importance)

    def _backpropagate(self, batch: Examples, shares: Array) -> Iterator[Trace]:
        """One trace for the whole batch, or one for each strip, as their widths differ."""
        keys = scramble((self._next_key + np.arange(len(batch))).astype(np.uint32))
        self._next_key += len(batch)
        network, x, targets = self._network, batch.inputs, batch.targets
        if isinstance(x, Ragged) or isinstance(targets, Ragged):
            for i in range(len(batch)):
                strip = x[i][None, None]
                yield network.backpropagate(strip, targets[i], self._loss, shares[[i]], keys[[i]])
        else:
            y = wanted_outputs(targets, len(network.biases[-1]), self._rule.label_smoothing)
            yield network.backpropagate(x, y, self._loss, shares, keys)

    def _new_optimizer(self, parameters: Array) -> SGD | Adam:
        if self._rule.optimizer == "sgd":
            return SGD(parameters, self._rule.momentum)
        return Adam(parameters)
