"""Strings the layers' calls together into programs that learn or predict."""

import numpy as np

from glassnet.kernels import optimizers
from glassnet.kernels.activations import KINDS, activate, apply_slope
from glassnet.kernels.driver import Call
from glassnet.kernels.feeding import InputFeed, TargetFeed
from glassnet.kernels.layers import (
    ConvStage,
    DenseStage,
    DropoutStage,
    PoolStage,
    SparseStage,
    Stage,
    Weights,
)
from glassnet.kernels.memory import Buffer, Parameters, aligned_zeros
from glassnet.kernels.vectors import LANES
from glassnet.nn import Array, Conv, Dense, Dropout, MaxPool, Network
from glassnet.nn.losses import Loss
from glassnet.nn.rule import Rule


class Pass:
    """One shard's way through the network. `calls` end with the last layer's sums in `output`.

    `gradient` is where learning adds its gradient. Without one, dropout is left out.
    """

    def __init__(
        self,
        network: Network,
        parameters: Parameters,
        inputs: InputFeed,
        examples: int,
        gradient: Array | None = None,
    ) -> None:
        self._network, self._parameters, self._gradient = network, parameters, gradient
        self._stages: dict[int, Stage] = {}
        self.calls: list[Call] = []
        first = 0
        if inputs.sparse is not None:
            first = network.weighted[0]
            layer = network.layers[first]
            assert isinstance(layer, Dense)
            self._add(first, SparseStage(layer, inputs.sparse, examples, self._weights(first)))
            first += 1
        else:
            fetch, self.output = inputs.fetch(examples)
            self.calls.append(fetch)
        for i in range(first, len(network.layers)):
            if stage := self._stage(i):
                self._add(i, stage)

    def learning_calls(self, targets: TargetFeed, loss: Loss, before: list[Call]) -> list[Call]:
        """Forward, the loss, and back. What is needed once a batch is added to `before`."""
        network, calls, delta = self._network, list(self.calls), self.output.twin()
        last = len(network.layers) - 1
        if loss == "squared-error":  # the other losses include the last activation and its slope
            calls += self._activation(last)
        calls += targets.loss_calls(self.output, delta)
        for i, stage in reversed(self._stages.items()):
            kind = KINDS.get(network.layers[i].activation)
            if kind is not None and (i < last or loss == "squared-error"):
                calls.append((apply_slope, kind, stage.output.values, delta.values, delta.size))
            calls += stage.add_gradients(delta)
            if i == network.weighted[0]:
                break
            passing, delta = stage.pass_back(delta, before)
            calls += passing
        return calls

    def _stage(self, i: int) -> Stage | None:
        layer, x = self._network.layers[i], self.output
        match layer:
            case Dense():
                return DenseStage(layer, x, self._weights(i))
            case Conv():
                return ConvStage(layer, x, self._weights(i))
            case MaxPool():
                return PoolStage(layer, x)
            case Dropout() if self._gradient is not None:
                return DropoutStage(layer, x, i)
        return None

    def _add(self, i: int, stage: Stage) -> None:
        self._stages[i] = stage
        self.output: Buffer = stage.output
        self.calls += stage.forward
        if i < len(self._network.layers) - 1:
            self.calls += self._activation(i)

    def _activation(self, i: int) -> list[Call]:
        kind, output = KINDS.get(self._network.layers[i].activation), self._stages[i].output
        return [] if kind is None else [(activate, kind, output.values, output.size)]

    def _weights(self, i: int) -> Weights:
        values = self._parameters.values
        gradient = values if self._gradient is None else self._gradient
        w, b = self._parameters.weight_spans[i], self._parameters.bias_spans[i]
        return Weights(values[w], values[b], gradient[w], gradient[b])


class OptimizerState:
    """What the optimizer remembers between batches, and the calls that update the parameters."""

    def __init__(self, parameters: Parameters, rule: Rule) -> None:
        self._parameters, self._rule = parameters, rule
        averages = 2 if rule.optimizer == "adam" else 1
        self._averages = [aligned_zeros(parameters.values.size) for _ in range(averages)]

    def update_calls(self, gradients: Array, shard: int) -> list[Call]:
        """Update one shard's part of the parameters. `gradients` has a row for every shard."""
        rule, values, (shards, size) = self._rule, self._parameters.values, gradients.shape
        first_layer, *_, last_layer = [*self._parameters.weight_spans.values()] * 2
        stretches = [
            (0, first_layer.stop, rule.l1, rule.weight_decay),
            (first_layer.stop, last_layer.stop, 0, rule.weight_decay),
            (last_layer.stop, size, 0, 0),  # the biases
        ]
        kernel = optimizers.adam if rule.optimizer == "adam" else optimizers.sgd
        calls = []
        for start, end, l1, decay in stretches:
            vectors = (end - start) // LANES
            low, high = (start + vectors * n // shards * LANES for n in (shard, shard + 1))
            settings = np.array([l1, decay, rule.momentum], np.float32)
            averages = [average[low:] for average in self._averages]
            summed = (gradients[0, low:], shards, size)
            calls.append((kernel, values[low:], high - low, *summed, settings, *averages))
        return calls
