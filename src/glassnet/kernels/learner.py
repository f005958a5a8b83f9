"""The compiled engine. It checks all that it is given, because its kernels check nothing."""

import math
import threading
from weakref import WeakKeyDictionary

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.kernels.copying import clear
from glassnet.kernels.driver import Call, Driver, Program, available_threads
from glassnet.kernels.feeding import InputFeed, TargetFeed
from glassnet.kernels.memory import Parameters, aligned_zeros, padded
from glassnet.kernels.programs import OptimizerState, Pass
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.nn.activations import ACTIVATIONS
from glassnet.nn.losses import Loss
from glassnet.nn.rule import Rule

_CHUNK_FLOATS = 100_000  # a chunk's activations should stay in a core's own cache
_CHUNK_SIZES = range(12, 133, 6)  # products work on six rows at a time
_SHARD_WORK = 250_000  # multiplications


class CompiledLearner:
    """Does what nn.learner.Learner does. Examples must not be changed while it is using them."""

    def __init__(self, network: Network, loss: Loss, rule: Rule) -> None:
        self._parameters = Parameters(network)
        self._network, self._loss, self._rule = network.copy(), loss, rule
        self._optimizer = OptimizerState(self._parameters, rule)
        self._feeds: WeakKeyDictionary[Examples, InputFeed] = WeakKeyDictionary()
        self._drivers: WeakKeyDictionary[Examples, Driver] = WeakKeyDictionary()
        self._predictors: WeakKeyDictionary[Examples, _Predictor] = WeakKeyDictionary()
        self._steps, self._next_key = 0, rule.first_key
        self._lock = threading.Lock()

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        order, rates = np.array(order), np.array(rates, np.float32)
        with self._lock:
            count = self._feed(examples).count
            is_list = order.ndim == 1 and order.dtype.kind in "iu" and order.size > 0
            if not is_list or not 0 <= order.min() <= order.max() < count:
                raise GlassnetError(f"The order must list rows from 0 to {count - 1}.")
            if rates.shape != (-(-len(order) // self._rule.batch_size),):
                raise GlassnetError("There must be one learning rate for each batch.")
            if examples not in self._drivers:
                self._drivers[examples] = self._driver(examples)
            cost = self._drivers[examples].run(order, rates, self._steps, self._next_key)
            self._steps += len(rates)
            self._next_key += len(order)
            return cost

    def outputs(self, examples: Examples) -> Array | Ragged:
        with self._lock:
            if examples not in self._predictors:
                feed = self._feed(examples)
                self._predictors[examples] = _Predictor(self._network, self._parameters, feed)
            return self._predictors[examples].run()

    def network(self) -> Network:
        with self._lock:
            return self._parameters.network()

    def _feed(self, examples: Examples) -> InputFeed:
        if examples not in self._feeds:
            self._feeds[examples] = InputFeed(self._network, examples.inputs)
        return self._feeds[examples]

    def _driver(self, examples: Examples) -> Driver:
        network, parameters, rule = self._network, self._parameters, self._rule
        inputs = self._feed(examples)
        targets = TargetFeed(network, examples, self._loss, rule.label_smoothing, inputs)
        shards, chunk_size = _divide(network, inputs, min(rule.batch_size, inputs.count))

        # Plain SGD needs no gradient: delta, scaled by the rate, goes straight into the weights.
        is_plain = rule.optimizer == "sgd" and not (rule.momentum or rule.l1 or rule.weight_decay)
        direct = is_plain and shards == 1 and rule.batch_size <= chunk_size
        size = parameters.values.size
        gradients = (parameters.values if direct else aligned_zeros(shards * size)).reshape(
            -1, size
        )
        programs = []
        for shard, gradient in enumerate(gradients):
            before: list[Call] = [] if direct else [(clear, gradient, size)]
            way = Pass(network, parameters, inputs, chunk_size, gradient)
            chunk = way.learning_calls(targets, self._loss, before)
            update = [] if direct else self._optimizer.update_calls(gradients, shard)
            programs.append(Program(before, chunk, update))
        return Driver(programs, min(rule.batch_size, 2**48), chunk_size, inputs.widths, direct)


def predict(network: Network, inputs: Array | Ragged) -> Array | Ragged:
    """The same as network.predict(inputs)."""
    return _Predictor(network, Parameters(network), InputFeed(network, inputs)).run()


class _Predictor:
    def __init__(self, network: Network, parameters: Parameters, inputs: InputFeed) -> None:
        self._inputs, self._activation = inputs, ACTIVATIONS[network.layers[-1].activation]
        if inputs.widths is None and len(network.shapes[-1]) > 1:
            raise GlassnetError("The network must end in a Dense layer.")
        self._sums = np.zeros((len(inputs.values), network.shapes[-1][-1]), np.float32)
        shards, chunk_size = _divide(network, inputs, inputs.count // 20)
        passes = [Pass(network, parameters, inputs, chunk_size) for _ in range(shards)]
        programs = [
            Program([], [*p.calls, inputs.deliver(p.output, self._sums)], []) for p in passes
        ]
        self._driver = Driver(programs, max(inputs.count, 1), chunk_size, inputs.widths)

    def run(self) -> Array | Ragged:
        self._driver.run(np.arange(self._inputs.count), np.zeros(1, np.float32))
        with np.errstate(all="ignore"):
            a = self._activation(self._sums.copy())
        return a if self._inputs.widths is None else Ragged(a, self._inputs.starts.copy())


def _divide(network: Network, inputs: InputFeed, batch_size: int) -> tuple[int, int]:
    """How many shards to cut a batch into, and how many examples make a chunk."""
    shards = _shards(network, inputs, batch_size)
    if inputs.widths is not None:
        return shards, 1
    floats = sum(math.prod(shape[:-1]) * padded(shape[-1]) for shape in network.shapes[1:])
    fitting = [size for size in _CHUNK_SIZES if size * floats <= _CHUNK_FLOATS]
    chunk_size = max(fitting, default=_CHUNK_SIZES[0] if floats < 10 * _CHUNK_FLOATS else 1)
    return shards, max(1, min(chunk_size, -(-batch_size // shards)))


def _shards(network: Network, inputs: InputFeed, batch_size: int) -> int:
    """Each shard must have enough work to repay its waiting, and its copy of the gradient."""
    work = float(network.multiplications)
    if inputs.sparse is not None:  # an input that is visited costs about double
        first = network.weights[network.weighted[0]]
        work -= first.size - 2 * first.shape[1] * inputs.sparse.starts[-1] / max(inputs.count, 1)
    if inputs.widths is not None:
        work *= len(inputs.values) / max(inputs.count, 1)
    worthwhile = work * batch_size // max(_SHARD_WORK, 4 * network.parameters)
    return int(max(1, min(worthwhile, batch_size, available_threads())))
