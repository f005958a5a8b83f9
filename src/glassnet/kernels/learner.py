"""The compiled engine. It checks all that it is given, because its kernels check nothing."""

import threading
from weakref import WeakKeyDictionary

import numpy as np

from glassnet.errors import GlassnetError, entry_for
from glassnet.kernels import sharing
from glassnet.kernels.copying import clear, take_back
from glassnet.kernels.driver import Call, Driver, Program
from glassnet.kernels.feeding import LOSSES, InputFeed, TargetFeed
from glassnet.kernels.layers import NAME, check_parts
from glassnet.kernels.memory import Parameters, aligned_zeros
from glassnet.kernels.prediction import Forward
from glassnet.kernels.programs import OptimizerState, Pass
from glassnet.kernels.threads import Crew
from glassnet.kernels.vectors import LANES
from glassnet.nn import Array, Examples, Network, Ragged
from glassnet.nn.dropout import first_key
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.strokes import Strokes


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
        self._drivers: WeakKeyDictionary[Examples, Driver] = WeakKeyDictionary()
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
            cost = self._drivers[examples].run(
                order, rates, self._steps, self._next_key, self._crew
            )
            self._steps += len(rates)
            self._next_key += len(order)
            return cost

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

    def _driver(self, examples: Examples) -> Driver:
        network, settings, inputs = self._network, self._settings, self._feed(examples)
        targets = TargetFeed(network, examples, self._loss, settings, inputs)
        # An order may repeat rows, so a batch can be larger than the dataset.
        parts = sharing.column_shards(network, inputs, settings.batch_size)
        if parts > 1 and not settings.strokes:  # a stroke needs the gradient of all its pixels
            chunk_size, direct = settings.batch_size, _is_plain(settings)
            programs = self._by_columns(inputs, targets, parts, direct)
        else:
            usual_batch = min(settings.batch_size, inputs.count)
            shards, chunk_size = sharing.by_examples(network, inputs, usual_batch)
            direct = _is_plain(settings) and shards == 1 and settings.batch_size <= chunk_size
            programs = self._by_examples(inputs, targets, shards, chunk_size, direct)
        return Driver(programs, min(settings.batch_size, 2**48), chunk_size, inputs.widths, direct)

    def _by_examples(
        self, inputs: InputFeed, targets: TargetFeed, shards: int, chunk_size: int, direct: bool
    ) -> list[Program]:
        """Each shard sums the gradient of its examples, and then updates a span of the weights."""
        gradients, programs = self._gradients(shards, direct), []
        size = gradients.shape[1]
        cuts = [size // LANES * shard // shards * LANES for shard in range(shards + 1)]
        for shard, gradient in enumerate(gradients):
            way = Pass(self._network, self._parameters, inputs, chunk_size, gradient)
            before, deltas, sums, _ = way.learning(targets, self._loss)
            update: list[Call] = []
            if not direct:
                before.append((clear, gradient, size))
                update = self._optimizer.update_calls(gradients, slice(*cuts[shard : shard + 2]))
            programs.append(Program([], before, way.openers + deltas + sums, update))
        return programs

    def _by_columns(
        self, inputs: InputFeed, targets: TargetFeed, parts: int, direct: bool
    ) -> list[Program]:
        """Each shard keeps its part of the first layer. The first also has the other layers."""
        gradients, batch_size = self._gradients(1, direct), self._settings.batch_size
        way = Pass(self._network, self._parameters, inputs, batch_size, gradients[0], parts)
        before, deltas, sums, delta = way.learning(targets, self._loss)
        deltas.insert(0, (take_back, delta, delta.size))

        def closing(calls: list[Call], span: slice) -> list[Call]:
            if direct:
                return calls
            update = self._optimizer.update_calls(gradients, span)
            return [(clear, gradients[0, span], span.stop - span.start), *calls, *update]

        first, *others = (
            Program(opening=[opener], closing=closing([(take_back, z, z.size), product], span))
            for opener, z, product, span in zip(
                way.openers, way.parts_sums, sums[:parts], way.spans, strict=True
            )
        )
        rest = closing(sums[parts:], slice(way.spans[-1].stop, gradients.shape[1]))
        return [Program([*before, *first.opening], [], deltas, [*rest, *first.closing]), *others]

    def _gradients(self, copies: int, direct: bool) -> Array:
        values = self._parameters.values
        return (values if direct else aligned_zeros(copies * values.size)).reshape(copies, -1)


def _is_plain(settings: Hyperparameters) -> bool:
    """Plain SGD needs no gradient: delta, scaled by the rate, can go straight into the weights."""
    return settings.optimizer == "sgd" and not (
        settings.momentum or settings.l1 or settings.weight_decay or settings.strokes
    )
