"""The compiled engine. It checks all that it is given, because its kernels check nothing."""

import threading
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from glassnet.errors import GlassnetError, entry_for
from glassnet.kernels import sharing
from glassnet.kernels.driver import DIRECT, EVENLY, Driver, Program
from glassnet.kernels.feeding import LOSSES, InputFeed, TargetFeed
from glassnet.kernels.layers import NAME, Part, check_parts
from glassnet.kernels.memory import Parameters, padded
from glassnet.kernels.prediction import Forward
from glassnet.kernels.programs import OptimizerState, Pass
from glassnet.kernels.sparse import await_parts
from glassnet.kernels.threads import Crew
from glassnet.kernels.vectors import LANES
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.dropout import first_key
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.strokes import Strokes


class _Replica(NamedTuple):
    """A shard's own copies of the parameters and of the optimizer's averages."""

    pairs: list[tuple[Array, Array]]  # each original, and its copy
    span: slice  # which only this shard learns
    rest: slice  # which every shard learns alike

    def take_in(self) -> None:
        for original, own in self.pairs:
            own[self.span], own[self.rest] = original[self.span], original[self.rest]

    def hand_back(self) -> None:
        for original, own in self.pairs:
            original[self.span] = own[self.span]


_Team = tuple[Driver, list[_Replica]]


class CompiledLearner:
    """Does what nn.learner.Learner does. Examples must not be changed while it is using them."""

    def __init__(self, network: Network, loss: str, settings: Hyperparameters) -> None:
        check_parts(network)
        entry_for(LOSSES, loss, NAME)
        self._network, self._loss, self._settings = network.copy(), loss, settings
        self._parameters = Parameters(network)
        strokes = Strokes(network) if settings.strokes else None
        self._optimizer = OptimizerState(self._parameters, settings, strokes)
        self._feeds: WeakKeyDictionary[Examples, InputFeed] = WeakKeyDictionary()
        self._drivers: WeakKeyDictionary[Examples, _Team] = WeakKeyDictionary()
        self._forwards: WeakKeyDictionary[Examples, Forward] = WeakKeyDictionary()
        self._steps, self._next_key = 0, first_key(settings.seed)
        self._lock, self._crew = threading.Lock(), Crew()

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        order, rates = np.array(order), np.array(rates, np.float32)
        with self._lock:
            count = self._feed(examples).count
            is_list = order.ndim == 1 and order.dtype.kind in "iu"
            if not is_list or (order.size and not 0 <= order.min() <= order.max() < count):
                raise GlassnetError(f"The order must list rows from 0 to {count - 1}.")
            if rates.shape != (-(-len(order) // self._settings.batch_size),):
                raise GlassnetError("There must be one learning rate for each batch.")
            if examples not in self._drivers:
                self._drivers[examples] = self._driver(examples)
            driver, replicas = self._drivers[examples]
            for replica in replicas:
                replica.take_in()
            cost = driver.run(order, rates, self._steps, self._next_key, self._crew)
            for replica in replicas:
                replica.hand_back()
            self._steps += len(rates)
            self._next_key += len(order)
            return cost / (1 + len(replicas))  # each has counted all of it

    def outputs(self, examples: Examples) -> Array | Ragged:
        with self._lock:
            if examples not in self._forwards:
                network, feed = self._network, self._feed(examples)
                division = sharing.for_predicting(network, feed, feed.count)
                self._forwards[examples] = Forward(network, self._parameters, feed, division)
            self._forwards[examples].prepare()
            return self._forwards[examples].run()

    def network(self) -> Network:
        with self._lock:
            return self._parameters.network()

    def load(self, network: Network) -> None:
        with self._lock:
            self._parameters.load(network)

    def _feed(self, examples: Examples) -> InputFeed:
        if examples not in self._feeds:
            self._feeds[examples] = InputFeed(self._network, examples.inputs)
        return self._feeds[examples]

    def _driver(self, examples: Examples) -> _Team:
        network, settings, inputs = self._network, self._settings, self._feed(examples)
        targets = TargetFeed(network, examples, self._loss, settings, inputs)
        # An order may repeat rows, so a batch can be larger than the dataset.
        parts = sharing.column_shards(network, inputs, settings.batch_size)
        if parts > 1 and not settings.strokes:  # a stroke needs the gradient of all its pixels
            chunk_size, direct = settings.batch_size, _is_plain(settings)
            programs, replicas = self._by_columns(inputs, targets, parts, direct)
        else:
            usual_batch = min(settings.batch_size, inputs.count)
            shards, chunk_size = sharing.by_examples(network, inputs, usual_batch)
            direct = _is_plain(settings) and shards == 1 and settings.batch_size <= chunk_size
            programs, replicas = self._by_examples(inputs, targets, shards, chunk_size, direct), []
        sizes = min(settings.batch_size, 2**48), chunk_size
        return Driver(programs, *sizes, inputs.widths, DIRECT if direct else EVENLY), replicas

    def _by_examples(
        self, inputs: InputFeed, targets: TargetFeed, shards: int, chunk_size: int, direct: bool
    ) -> list[Program]:
        """Each shard sums the gradient of its examples, and then updates a span of the weights."""
        gradients, programs = _gradients(self._parameters, shards, direct), []
        size = gradients.shape[1]
        cuts = [size // LANES * shard // shards * LANES for shard in range(shards + 1)]
        for shard, gradient in enumerate(gradients):
            way = Pass(self._network, self._parameters, inputs, chunk_size, gradient)
            before, deltas, sums = way.learning(targets, self._loss)
            span = slice(*cuts[shard : shard + 2])
            update = [] if direct else self._optimizer.update_calls(gradients, span)
            programs.append(Program(update, before=before, chunk=[way.opener, *deltas, *sums]))
        return programs

    def _by_columns(
        self, inputs: InputFeed, targets: TargetFeed, parts: int, direct: bool
    ) -> tuple[list[Program], list[_Replica]]:
        """Each shard has its span of the first layer, and does all of the other layers itself.

        That repeats a little work, but the shards then meet only once a batch.
        """
        network, settings = self._network, self._settings
        first = self._parameters.weight_spans[network.weighted[0]]
        size = settings.batch_size * padded(len(network.biases[network.weighted[0]]))
        shared = aligned_zeros(parts * 2 * size).reshape(parts, 2, size)
        rest, programs, replicas = slice(first.stop, self._parameters.values.size), [], []
        for number, x in enumerate(inputs.packed(parts)):
            parameters = Parameters(network) if number else self._parameters
            optimizer = OptimizerState(parameters, settings) if number else self._optimizer
            gradients, part = _gradients(parameters, 1, direct), Part(x, number, shared)
            way = Pass(network, parameters, inputs, settings.batch_size, gradients[0], part)
            before, deltas, (product, *late) = way.learning(targets, self._loss)
            closing = [product]
            if not direct:
                closing += optimizer.update_calls(gradients, way.span)
                late += optimizer.update_calls(gradients, rest)
            late.append((await_parts, shared, parts, number, size))
            programs.append(Program([*before, *deltas, *closing], [way.opener], late))
            if number:
                state = [self._parameters.values, *self._optimizer.averages]
                own = [parameters.values, *optimizer.averages]
                replicas.append(_Replica([*zip(state, own, strict=True)], way.span, rest))
        return programs, replicas


def _gradients(parameters: Parameters, copies: int, direct: bool) -> Array:
    values = parameters.values
    return (values if direct else aligned_zeros(copies * values.size)).reshape(copies, -1)


def _is_plain(settings: Hyperparameters) -> bool:
    """Plain SGD needs no gradient: delta, scaled by the rate, can go straight into the weights."""
    return settings.optimizer == "sgd" and not (
        settings.momentum or settings.l1 or settings.weight_decay or settings.strokes
    )
