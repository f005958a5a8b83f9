"""The compiled engine. It checks all that it is given, because its kernels check nothing."""

import threading
from collections.abc import Callable, Generator
from dataclasses import fields
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from glassnet.errors import GlassnetError, entry_for
from glassnet.kernels.prediction import Forward
from glassnet.kernels.programs import Pass
from glassnet.kernels.runtime.driver import DIRECT, EVENLY, PIECE, Driver, Program
from glassnet.kernels.runtime.threads import ThreadTuner, available
from glassnet.kernels.runtime.vectors import LANES
from glassnet.kernels.sparse.layers import Share
from glassnet.kernels.stages import partitioning
from glassnet.kernels.stages.feeding import LOSSES, InputFeed, TargetFeed
from glassnet.kernels.stages.layers import NAME, check_parts
from glassnet.kernels.stages.memory import Parameters, padded
from glassnet.kernels.stages.updates import Optimizer
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.nn.arrays import aligned_zeros
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.layers.dropout import first_key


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


class _Pieces(NamedTuple):
    """A batch as several calls: one for each `size` examples, and then one for the update."""

    summing: Driver
    updating: Driver
    size: int


class _Runner(NamedTuple):
    driver: Driver
    replicas: list[_Replica]
    pieces: Callable[[], _Pieces] | None = None  # made on first use, so in another slice

    def learn(self, order: Array, rates: Array, steps_done: int, key: int, threads: int) -> float:
        for replica in self.replicas:
            replica.take_in()
        cost = self.driver.run(order, rates, steps_done, key, threads)
        for replica in self.replicas:
            replica.hand_back()
        return cost / (1 + len(self.replicas))  # each has counted all of it


_Runners = tuple[_Runner, _Runner]  # for several threads and for one. Both give the very same


class CompiledLearner:
    """Does what nn.learner.Learner does. Examples must not be changed while it is using them."""

    def __init__(
        self, network: Network, loss: str, settings: Hyperparameters, frozen: int = 0
    ) -> None:
        check_parts(network)
        entry_for(LOSSES, loss, NAME)
        self._network, self._loss, self._settings = network.copy(), loss, settings
        self._optimizer, self._frozen = Optimizer(network, settings, frozen), frozen
        self._parameters = self._optimizer.parameters
        self._feeds: WeakKeyDictionary[Examples, InputFeed] = WeakKeyDictionary()
        self._runners: WeakKeyDictionary[Examples, _Runners] = WeakKeyDictionary()
        self._forwards: WeakKeyDictionary[Examples, Forward] = WeakKeyDictionary()
        self._steps, self._next_key = 0, first_key(settings.seed)
        self._lock, self._tuner = threading.Lock(), ThreadTuner()

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        order, rates = np.array(order), np.array(rates, np.float32)
        with self._lock:
            together, alone = self._checked_runners(examples, order, rates)
            with self._tuner.timed(together.driver.shards, len(order)) as threads:
                runner = together if threads > 1 else alone
                cost = runner.learn(order, rates, self._steps, self._next_key, threads)
            self._steps += len(rates)
            self._next_key += len(order)
            return cost

    def learn_in_steps(
        self, examples: Examples, order: Array, rates: Array
    ) -> Generator[None, None, float]:
        """The same, with pauses in what takes one thread long: packing, and a single large batch.

        Nothing else may be learned until it has ended.
        """
        order, rates = np.array(order), np.array(rates, np.float32)
        if available() == 1:
            yield from self._feed(examples).pack_in_steps()
        runner = self._checked_runners(examples, order, rates)[0]
        if not runner.pieces or len(rates) != 1:
            return self.learn(examples, order, rates)
        pieces, cost, share = runner.pieces(), 0.0, np.array([1 / len(order)])
        for at in range(0, len(order), pieces.size):
            if at:
                yield
            cost += pieces.summing.run(
                order[at : at + pieces.size], share, 0, self._next_key + at, 1
            )
        with self._lock:
            pieces.updating.run(order, rates, self._steps, 0, 1)
        self._steps, self._next_key = self._steps + 1, self._next_key + len(order)
        return cost

    def outputs(self, examples: Examples) -> Array | Ragged:
        with self._lock:
            if examples not in self._forwards:
                network, feed = self._network, self._feed(examples)
                partition = partitioning.for_predicting(network, feed, feed.count)
                self._forwards[examples] = Forward(network, self._parameters, feed, partition)
            self._forwards[examples].prepare()
            return self._forwards[examples].run()

    def network(self) -> Network:
        with self._lock:
            return self._parameters.network()

    def load(self, network: Network) -> None:
        with self._lock:
            self._parameters.load(network)

    def restart(self, network: Network, settings: Hyperparameters) -> bool:
        """Begin again with other weights, L1 and decay, if the same programs can do that."""
        is_alike = _built_in(settings) == _built_in(self._settings)
        if not is_alike or settings.strokes or _is_plain(self._settings) or _is_plain(settings):
            return False
        with self._lock:
            self._parameters.load(network)
            self._optimizer.averages[:] = 0
            self._optimizer.set_factors(settings, self._frozen)
            self._settings, self._steps, self._next_key = settings, 0, first_key(settings.seed)
        return True

    def _feed(self, examples: Examples) -> InputFeed:
        if examples not in self._feeds:
            self._feeds[examples] = InputFeed(self._network, examples.inputs)
        return self._feeds[examples]

    def _checked_runners(self, examples: Examples, order: Array, rates: Array) -> _Runners:
        count = self._feed(examples).count
        is_list = order.ndim == 1 and order.dtype.kind in "iu"
        if not is_list or (order.size and not 0 <= order.min() <= order.max() < count):
            raise GlassnetError(f"The order must list rows from 0 to {count - 1}.")
        if rates.shape != (-(-len(order) // self._settings.batch_size),):
            raise GlassnetError("There must be one learning rate for each batch.")
        if examples not in self._runners:
            self._runners[examples] = self._new_runners(examples)
        return self._runners[examples]

    def _new_runners(self, examples: Examples) -> _Runners:
        network, settings, inputs = self._network, self._settings, self._feed(examples)
        targets = TargetFeed(network, examples, self._loss, settings, inputs)
        parts = partitioning.column_shards(network, inputs, settings.batch_size)
        if parts > 1 and not (settings.strokes or self._frozen):  # a stroke needs all its pixels
            together, alone = (self._by_columns(inputs, targets, parts, n) for n in (parts, 1))
            return together, alone
        runner = self._by_examples(inputs, targets)
        return runner, runner

    def _by_examples(self, inputs: InputFeed, targets: TargetFeed) -> _Runner:
        """Each shard sums the gradient of its examples, and then updates a span of the weights."""
        batch_size = self._settings.batch_size
        usual_batch = min(batch_size, inputs.count)  # only an order that repeats rows exceeds it
        shards, chunk_size = partitioning.by_examples(self._network, inputs, usual_batch)
        direct = _is_plain(self._settings) and shards == 1 and batch_size <= chunk_size
        direct &= not self._network.layers[0].takes_tokens  # each letter would round the weights
        gradients, programs = _gradients(self._parameters, shards, direct), []
        start = min(
            span.start for i, span in self._parameters.weight_spans.items() if i >= self._frozen
        )
        cuts = np.linspace(start, gradients.shape[1], shards + 1, dtype=int) // LANES * LANES
        for shard, gradient in enumerate(gradients):
            way = Pass(self._network, self._parameters, inputs, chunk_size, gradient, self._frozen)
            before, deltas, sums = way.learning(targets, self._loss)
            span = slice(*cuts[shard : shard + 2])
            update = [] if direct else self._optimizer.calls(gradients, span)
            programs.append(Program(update, before=before, chunk=[*way.opening, *deltas, *sums]))
        sizes = min(batch_size, 2**48), chunk_size
        driver = Driver(programs, *sizes, inputs.widths, DIRECT if direct else EVENLY)
        size = partitioning.piece_size(self._network, inputs, chunk_size)
        if direct or shards > 1 or size >= usual_batch:
            return _Runner(driver, [])

        def pieces() -> _Pieces:
            summing = Driver([programs[0]._replace(closing=())], *sizes, inputs.widths, PIECE)
            return _Pieces(summing, Driver([Program(before=update)], *sizes, None), size)

        return _Runner(driver, [], cache(pieces))

    def _by_columns(
        self, inputs: InputFeed, targets: TargetFeed, parts: int, shards: int
    ) -> _Runner:
        """Each shard has its span of the first layer, and does all of the other layers itself.

        That repeats a little work, but the shards then meet only once a batch.
        """
        network, settings, each = self._network, self._settings, parts // shards
        batch_size, direct = settings.batch_size, _is_plain(settings)
        first_layer = self._parameters.weight_spans[network.weighted[0]]
        size = batch_size * padded(len(network.biases[network.weighted[0]]))
        sums = aligned_zeros(parts * 2 * size).reshape(parts, 2, size)
        rest, programs, replicas = slice(first_layer.stop, self._parameters.values.size), [], []
        for first in range(0, parts, each):
            optimizer = Optimizer(network, settings, 0) if first else self._optimizer
            parameters, optimizer.factors = optimizer.parameters, self._optimizer.factors
            gradients = _gradients(parameters, 1, direct)
            share = Share(inputs.packed(parts)[first : first + each], first, sums)
            way = Pass(network, parameters, inputs, batch_size, gradients[0], share=share)
            before, deltas, products = way.learning(targets, self._loss)
            closing, late = products[:each], products[each:]
            if not direct:
                closing += optimizer.calls(gradients, way.span)
                late += optimizer.calls(gradients, rest)
            programs.append(Program([*before, *deltas, *closing], way.opening, late))
            if first:
                state = [self._parameters.values, *self._optimizer.averages]
                own = [parameters.values, *optimizer.averages]
                replicas.append(_Replica([*zip(state, own, strict=True)], way.span, rest))
        driver = Driver(programs, batch_size, batch_size, None, DIRECT if direct else EVENLY)
        return _Runner(driver, replicas)


def _gradients(parameters: Parameters, copies: int, direct: bool) -> Array:
    values = parameters.values
    return (values if direct else aligned_zeros(copies * values.size)).reshape(copies, -1)


def _built_in(settings: Hyperparameters) -> list[object]:
    """Those that programs are built for."""
    names = {field.name for field in fields(Hyperparameters)} - {"l1", "weight_decay", "seed"}
    return [getattr(settings, name) for name in sorted(names)]


def _is_plain(settings: Hyperparameters) -> bool:
    """Plain SGD needs no gradient: delta, scaled by the rate, can go straight into the weights."""
    return settings.optimizer == "sgd" and not (
        settings.momentum or settings.l1 or settings.weight_decay or settings.strokes
    )
