"""Strings the layers' calls together into programs that learn or predict."""

from typing import NamedTuple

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
from glassnet.nn import Array, Conv, Dense, Dropout, MaxPool, Network
from glassnet.nn.losses import Loss
from glassnet.nn.rule import Rule


class Learning(NamedTuple):
    """The calls that learn from a chunk, in the order in which they are made."""

    before: list[Call]  # needed only once a batch
    deltas: list[Call]  # forward, the loss, and back
    gradients: list[Call]  # the first layer's come first
    first_delta: Array  # of the first layer that has weights


class Pass:
    """One shard's way through the network: `openers`, then `calls`, leave the sums in `output`.

    `gradient` is where learning adds its gradient. Without one, dropout is left out. Sparse inputs
    come in `parts`, each with its own opener, sums and span of the first layer's weights.
    """

    def __init__(
        self,
        network: Network,
        parameters: Parameters,
        inputs: InputFeed,
        examples: int,
        gradient: Array | None = None,
        parts: int = 1,
    ) -> None:
        self._network, self._parameters, self._gradient = network, parameters, gradient
        self._stages: dict[int, Stage] = {}
        self.calls: list[Call] = []
        self.output: Buffer
        first = 0
        if inputs.is_sparse:
            first = network.weighted[0]
            layer = network.layers[first]
            assert isinstance(layer, Dense)
            sparse = SparseStage(layer, inputs.packed(parts), examples, self._weights(first))
            self.openers, self.spans = sparse.parts_forward, sparse.spans
            self.parts_sums = sparse.parts_sums
            self._add(first, sparse)
            first += 1
        else:
            fetch, self.output = inputs.fetch(examples)
            self.openers, self.spans, self.parts_sums = [fetch], [], []
        for i in range(first, len(network.layers)):
            if stage := self._stage(i):
                self._add(i, stage)

    def learning(self, targets: TargetFeed, loss: Loss) -> Learning:
        network, delta = self._network, self.output.twin()
        before: list[Call] = []
        gradients: list[Call] = []
        calls = list(self.calls)
        last = len(network.layers) - 1
        if loss == "squared-error":  # the other losses include the last activation and its slope
            calls += self._activation(last)
        calls += targets.loss_calls(self.output, delta)
        for i, stage in reversed(self._stages.items()):
            kind = KINDS.get(network.layers[i].activation)
            if kind is not None and (i < last or loss == "squared-error"):
                calls.append((apply_slope, kind, stage.output.values, delta.values, delta.size))
            gradients[:0] = stage.add_gradients(delta)
            if i == network.weighted[0]:
                break
            passing, delta = stage.pass_back(delta, before)
            calls += passing
        return Learning(before, calls, gradients, delta.values)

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
        self.output = stage.output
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

    def update_calls(self, gradients: Array, span: slice) -> list[Call]:
        """Update that span of the parameters, by the sum of the rows of `gradients`."""
        rule, values, (copies, size) = self._rule, self._parameters.values, gradients.shape
        first_layer, *_, last_layer = [*self._parameters.weight_spans.values()] * 2
        stretches = [
            (0, first_layer.stop, rule.l1, rule.weight_decay),
            (first_layer.stop, last_layer.stop, 0, rule.weight_decay),
            (last_layer.stop, size, 0, 0),  # the biases
        ]
        kernel = optimizers.adam if rule.optimizer == "adam" else optimizers.sgd
        calls = []
        for start, end, l1, decay in stretches:
            low, high = max(start, span.start), min(end, span.stop)
            if low < high:
                settings = np.array([l1, decay, rule.momentum], np.float32)
                averages = [average[low:] for average in self._averages]
                summed = (gradients[0, low:], copies, size)
                calls.append((kernel, values[low:], high - low, *summed, settings, *averages))
        return calls
