"""Strings the layers' calls together into programs that learn or predict."""

from collections import defaultdict
from typing import NamedTuple

from glassnet.kernels.ops.activations import ACTIVATIONS, Curve, activate, apply_slope
from glassnet.kernels.runtime.driver import Call
from glassnet.kernels.sparse.layers import Share, SparseDense, UnpackedDense
from glassnet.kernels.stages.compiled_layer import CompiledLayer, Place, Weights
from glassnet.kernels.stages.feeding import InputFeed, TargetFeed
from glassnet.kernels.stages.layers import COMPILED_LAYERS, added, fused_pools
from glassnet.kernels.stages.memory import Buffer, Parameters
from glassnet.nn import Add, Array, Network


class Learning(NamedTuple):
    """The calls that learn from a chunk, in the order in which they are made."""

    before: list[Call]  # needed only once a batch
    deltas: list[Call]  # forward, the loss, and back
    gradients: list[Call]  # the first layer's come first


class Pass:
    """One shard's way through the network: `opening`, then `calls`, leave the sums in `output`.

    `gradient` is where learning adds its gradient. Without one, dropout is left out, as it is in
    the first `frozen` layers. With a `share` of sparse inputs, it uses only that `span` of the
    first layer's weights.
    """

    def __init__(
        self,
        network: Network,
        parameters: Parameters,
        inputs: InputFeed,
        examples: int,
        gradient: Array | None = None,
        frozen: int = 0,
        share: Share | None = None,
    ) -> None:
        self._network, self._parameters, self._gradient = network, parameters, gradient
        self._frozen = frozen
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
        pools, layer_inputs = fused_pools(network), {}
        for i, layer in enumerate(network.layers[first:], first):
            if i - 1 in pools:
                continue
            layer_inputs[i] = self.output
            is_learning = gradient is not None and i >= frozen
            place = Place(i, self.output, self._weights(i), is_learning, pools.get(i), layer_inputs)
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
        first = min(i for i in network.weighted if i >= self._frozen)
        hinted = network.weighted[1:2]
        waiting: dict[int, list[Buffer]] = defaultdict(list)  # deltas, at their shortcuts' starts
        for i, layer in reversed([*enumerate(network.layers)][first:]):
            if compiled := self._layers.get(i):
                if i in self._activated:
                    calls.append((apply_slope, *self._activated[i], delta.values, delta.size))
                if i in hinted:
                    a = self._activated[i][-1] if i in self._activated else compiled.output.values
                    calls += targets.auxiliary_calls(a, delta)
                if isinstance(layer, Add):
                    waiting[i - layer.back].append(delta)
                passing, earlier = compiled.backward(delta, before) if i > first else ([], delta)
                gradients[:0] = compiled.add_gradients(delta)
                calls, delta = calls + passing, earlier
            for shortcut in waiting[i] if i > first else ():
                adding, delta = added(delta, shortcut)
                calls += adding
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
