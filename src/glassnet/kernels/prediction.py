"""The forward pass alone, kept ready between calls."""

import operator
import threading
from typing import Any

import numpy as np

from glassnet.kernels.chains import Chains, is_chain
from glassnet.kernels.ops.losses import softmax
from glassnet.kernels.programs import Pass
from glassnet.kernels.runtime.driver import AS_THEY_COME, Driver, Program
from glassnet.kernels.stages import partitioning
from glassnet.kernels.stages.feeding import InputFeed
from glassnet.kernels.stages.layers import check_parts
from glassnet.kernels.stages.memory import Parameters
from glassnet.nn import Array, Network, Ragged
from glassnet.nn.checks import check_inputs

_SAMPLE = 8  # examples, which show whether most inputs are zero
_MANY = 64  # examples, which repay a padded copy of the weights


class Forward:
    """Programs for one feed, or for any other array that is like the one in it."""

    def __init__(
        self,
        network: Network,
        parameters: Parameters,
        feed: InputFeed,
        partition: partitioning.Partition,
    ) -> None:
        last, self._shape = network.layers[-1], network.shapes[-1]
        self._activation = None if last.activation in ("softmax", "linear") else last.f.function
        self._feed, outputs, programs = feed, np.zeros(1, np.float32), []
        ways = [
            Pass(network, parameters, feed, partition.chunk_size) for _ in range(partition.shards)
        ]
        for way in ways:
            z, calls = way.output, [*way.opening, *way.calls]
            if last.activation == "softmax":
                real = (np.arange(z.pitch) < z.channels).astype(np.float32)
                calls.append((softmax, z.values, z.pitch, z.pixels, real))
            programs.append(Program(chunk=[*calls, feed.deliver(z, outputs)]))
        self._driver = Driver(programs, 2**48, partition.chunk_size, feed.widths, AS_THEY_COME)
        self._inputs, self._outputs = map(self._driver.uses_of, (feed.values, outputs))
        self.prepared_layers = ways[0].prepared_layers
        preparing = Program(before=[call for way in ways for call in way.before])
        self._preparing = Driver([preparing], 1, 1, None) if preparing.before else None

    def prepare(self) -> None:
        """Call it whenever the weights have changed."""
        if self._preparing:
            self._preparing.run_in_order(1)

    def run(self, inputs: Array | None = None) -> Array | Ragged:
        feed = self._feed
        count = feed.count if inputs is None else len(inputs)
        shape = (count, *self._shape) if feed.widths is None else (feed.starts[-1], self._shape[-1])
        a = np.empty(shape, np.float32)
        if inputs is not None:
            self._driver.redirect(self._inputs, inputs)
        self._driver.redirect(self._outputs, a)
        self._driver.run_in_order(count)
        if self._activation:
            with np.errstate(all="ignore"):
                a = self._activation(a)
        return a if feed.widths is None else Ragged(a, feed.starts.copy())


class Predictor:
    """Does what network.predict does, with the weights as they are at each call.

    Most are read where they lie. Biases, and weights that are laid out, are compared with a copy.
    """

    def __init__(self, network: Network) -> None:
        if not is_chain(network):
            check_parts(network)
        self._network = network.part(0)
        self._parts = _parts(network)
        self._by_count: dict[object, _Kept] = {}
        self._by_partition: dict[object, _Kept] = {}
        self._lock = threading.Lock()

    def suits(self, network: Network) -> bool:
        """Whether the network still has the very layers and arrays that this was made of."""
        parts = _parts(network)
        return len(parts) == len(self._parts) and all(map(operator.is_, parts, self._parts))

    def __call__(self, inputs: Array | Ragged) -> Array | Ragged:
        network = self._network
        with self._lock:
            if isinstance(inputs, Ragged):  # the tables depend on the widest strip
                feed = InputFeed(network, inputs)
                partition = partitioning.for_predicting(network, feed, feed.count)
                forward = Forward(network, Parameters(network, borrows=True), feed, partition)
                forward.prepare()
                return forward.run()
            key = len(inputs).bit_length(), inputs.shape[1:], inputs.dtype
            kept = self._by_count.get(key)
            # Bytes of a shape seen before cannot be wrong, unless they are tokens.
            if not kept or inputs.itemsize > 1 or network.layers[0].takes_tokens:
                check_inputs(inputs, network)
                kept = kept or self._by_count.setdefault(key, self._kept(inputs))
            if kept.seen != kept.watched:
                kept.parameters.load(network)
                kept.forward.prepare()
                kept.seen = [*map(bytearray, kept.watched)]
            return kept.forward.run(np.ascontiguousarray(inputs))

    def _kept(self, inputs: Array) -> "_Kept":
        network = self._network
        feed = InputFeed(network, inputs[:_SAMPLE].copy(), is_sample=True)
        partition = partitioning.for_predicting(network, feed, 2 ** len(inputs).bit_length() - 1)
        few = len(inputs) < _MANY
        key = partition, inputs.dtype, few
        if key not in self._by_partition:
            self._by_partition[key] = _Kept(network, feed, partition, few)
        return self._by_partition[key]


class _Kept:
    """A forward pass, with its own copies of the weights that it cannot read where they lie."""

    def __init__(
        self, network: Network, feed: InputFeed, partition: partitioning.Partition, few: bool
    ) -> None:
        self.parameters = Parameters(network, borrows=True, few=few)
        self.forward = (
            Chains(network, self.parameters, partition.shards)
            if is_chain(network)
            else Forward(network, self.parameters, feed, partition)
        )
        layers = {*self.forward.prepared_layers, *self.parameters.copied_layers}
        arrays = [network.weights[i] for i in layers] + [
            network.biases[i] for i in network.weighted
        ]
        self.watched = [array.data for array in arrays]
        # A bytearray compares itself with memory without copying that.
        self.seen: list[Any] | None = None


def _parts(network: Network) -> list[object]:
    return [network.input_shape, *network.layers, *network.weights, *network.biases]
