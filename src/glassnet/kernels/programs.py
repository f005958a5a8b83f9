"""Strings the layers' calls together into programs that learn or predict."""

from typing import NamedTuple

import numpy as np

from glassnet.kernels.ops import optimizers
from glassnet.kernels.ops.activations import ACTIVATIONS, Curve, activate, apply_slope
from glassnet.kernels.ops.copying import clear
from glassnet.kernels.ops.strokes import StrokeTable
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.stages.compiled_layer import CompiledLayer, Place, Weights
from glassnet.kernels.stages.feeding import InputFeed, TargetFeed
from glassnet.kernels.stages.layers import (
    COMPILED_LAYERS,
    Share,
    SparseDense,
    UnpackedDense,
    pool_after,
)
from glassnet.kernels.stages.memory import Buffer, Parameters
from glassnet.nn import Array, Network
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.strokes import Strokes


class Learning(NamedTuple):
    """The calls that learn from a chunk, in the order in which they are made."""

    before: list[Call]  # needed only once a batch
    deltas: list[Call]  # forward, the loss, and back
    gradients: list[Call]  # the first layer's come first


class Pass:
    """One shard's way through the network: `opening`, then `calls`, leave the sums in `output`.

    `gradient` is where learning adds its gradient. Without one, dropout is left out. With a `share`
    of sparse inputs, it uses only that `span` of the first layer's weights.
    """

    def __init__(
        self,
        network: Network,
        parameters: Parameters,
        inputs: InputFeed,
        examples: int,
        gradient: Array | None = None,
        share: Share | None = None,
    ) -> None:
        self._network, self._parameters, self._gradient = network, parameters, gradient
        self._layers: dict[int, CompiledLayer] = {}
        self._activated: dict[int, tuple[Curve, Array, Array]] = {}  # with z and a
        self.before: list[Call] = []  # needed whenever the weights have changed
        self.prepared_layers: list[int] = []  # those whose weights `before` reads
        self.calls: list[Call] = []
        self.output: Buffer
        self._buffers: list[Buffer] = []  # all that going back may read
        first = 0
        if inputs.is_sparse:
            first = network.weighted[0]
            neurons = len(network.biases[first])
            if inputs.is_sample:
                unpacked = UnpackedDense(neurons, inputs.values, examples, self._weights(first))
                self.opening = unpacked.opening
                self._add(first, unpacked)
            else:
                x = share or inputs.packed(1)[0]
                sparse = SparseDense(neurons, x, examples, self._weights(first))
                self.opening, self.span = sparse.opening, sparse.span
                self._add(first, sparse)
            first += 1
        else:
            fetching, self.output = inputs.fetch(examples)
            self.opening = [fetching]
            self._buffers.append(self.output)
        for i, layer in enumerate(network.layers[first:], first):
            if i and pool_after(network, i - 1):
                continue
            is_learning, pool = gradient is not None, pool_after(network, i)
            place = Place(i, self.output, self._weights(i), is_learning, pool)
            if compiled := COMPILED_LAYERS[type(layer)](layer, place):
                self._add(i, compiled)

    def learning(self, targets: TargetFeed, loss: str) -> Learning:
        network, delta = self._network, self.output.zeros_like()
        before = [*self.before]
        gradients: list[Call] = []
        if loss == "squared-error":  # the other losses include the last activation and its slope
            self._activate(len(network.layers) - 1)
        calls = self.calls + targets.loss_calls(self.output, delta)
        is_fixed = any(compiled.knows_places for compiled in self._layers.values())
        calls += targets.skipping_calls(delta, [] if is_fixed else self._buffers)
        for i, compiled in reversed(self._layers.items()):
            if i in self._activated:
                calls.append((apply_slope, *self._activated[i], delta.values, delta.size))
            if [i] == network.weighted[1:2]:
                a = self._activated[i][-1] if i in self._activated else compiled.output.values
                calls += targets.auxiliary_calls(a, delta)
            if i == network.weighted[0]:
                gradients[:0] = compiled.add_gradients(delta)
                break
            passing, earlier = compiled.backward(delta, before)
            gradients[:0] = compiled.add_gradients(delta)
            calls, delta = calls + passing, earlier
        return Learning(before, calls, gradients)

    def _add(self, i: int, compiled: CompiledLayer) -> None:
        self._layers[i] = compiled
        self.output = compiled.output
        self._buffers += [compiled.output, *compiled.remembers]
        self.before += compiled.before
        self.prepared_layers += [i] * bool(compiled.before)
        self.calls += compiled.forward
        if i < len(self._network.layers) - 1:
            self._activate(i)

    def _activate(self, i: int) -> None:
        name, z = self._network.layers[i].activation, self.output
        if activation := ACTIVATIONS[name]:
            self.output = z.zeros_like() if activation.needs_sum else z
            self._buffers.append(self.output)
            self._activated[i] = (activation.curve, z.values, self.output.values)
            self.calls.append((activate, *self._activated[i], z.size))

    def _weights(self, i: int) -> Weights:
        w, b = self._parameters.of_layer(i)
        if self._gradient is None:
            return Weights(w, b, w, b)
        return Weights(w, b, *self._parameters.of_layer(i, self._gradient))


class OptimizerState:
    """What the optimizer remembers between batches, and the calls that update the parameters."""

    def __init__(
        self, parameters: Parameters, settings: Hyperparameters, strokes: Strokes | None = None
    ) -> None:
        self._parameters, self._settings = parameters, settings
        self._strokes = strokes and StrokeTable(strokes)
        averages = 2 if settings.optimizer == "adam" else 1
        self.averages = [aligned_zeros(parameters.values.size) for _ in range(averages)]
        if self._strokes:
            self._stroke_averages = [
                aligned_zeros(self._strokes.numbers.size) for _ in self.averages
            ]

    def update_calls(self, gradients: Array, span: slice) -> list[Call]:
        """Update that span of the parameters, by the sum of the rows of `gradients`."""
        settings, values, (copies, size) = self._settings, self._parameters.values, gradients.shape
        first_layer, *_, last_layer = [*self._parameters.weight_spans.values()] * 2
        stretches = [
            (0, first_layer.stop, settings.l1, settings.weight_decay),
            (first_layer.stop, last_layer.stop, 0, settings.weight_decay),
            (last_layer.stop, size, 0, 0),  # the biases
        ]
        kernel = optimizers.adam if settings.optimizer == "adam" else optimizers.sgd
        calls = []
        if table := self._strokes:
            del stretches[0]
            if span.start == 0 < span.stop:  # one thread has all the strokes
                factors = np.array([0, 0, settings.momentum], np.float32)
                numbers = (table.numbers, table.numbers.size, table.gradient, 1, 0)
                move = (kernel, *numbers, factors, *self._stroke_averages)
                calls += [table.gradient_call(gradients), move, table.drawing_call(values)]
                calls += [(clear, gradient, first_layer.stop) for gradient in gradients]
        for start, end, l1, decay in stretches:
            low, high = max(start, span.start), min(end, span.stop)
            if low < high:
                factors = np.array([l1, decay, settings.momentum], np.float32)
                averages = [average[low:] for average in self.averages]
                summed = (gradients[0, low:], copies, size)
                calls.append((kernel, values[low:], high - low, *summed, factors, *averages))
        return calls
