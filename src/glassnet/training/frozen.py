"""Frozen layers give the same outputs in every epoch, so those are found once and kept."""

import math
from dataclasses import replace
from typing import Any
from weakref import WeakKeyDictionary

from glassnet.engine import AnyLearner, Engine, predict
from glassnet.nn import Add, Array, Examples, Network

_LEAST_ROOM = 256_000_000  # bytes


def base_length(network: Network, frozen: int, inputs: Array) -> int:
    """How many frozen layers to run once. The learner runs the others for each batch.

    No shortcut may leave them, and their outputs must fit in the room of the inputs as floats.
    """
    shortcuts = [(i - x.back, i) for i, x in enumerate(network.layers) if isinstance(x, Add)]
    shapes, room = network.shapes, max(_LEAST_ROOM / 4, inputs.size)
    for length in range(frozen, network.weighted[0], -1):
        is_crossed = any(start < length <= end for start, end in shortcuts)
        if not is_crossed and len(inputs) * math.prod(shapes[length]) <= room:
            return length
    return 0


class HeadLearner:
    """Trains the layers after a base, on that base's outputs."""

    def __init__(self, base: Network, head: AnyLearner, engine: Engine) -> None:
        self._base, self._head = base, head
        self._predict = predict if engine == "compiled" else Network.predict
        self._features: WeakKeyDictionary[Examples, Examples] = WeakKeyDictionary()

    def learn(self, examples: Examples, order: Array, rates: Array) -> float:
        return self._head.learn(self._through_base(examples), order, rates)

    def outputs(self, examples: Examples) -> Any:
        return self._head.outputs(self._through_base(examples))

    def network(self) -> Network:
        return self._base.copy().followed_by(self._head.network())

    def load(self, network: Network) -> None:
        self._head.load(network.part(len(self._base.layers)))

    def _through_base(self, examples: Examples) -> Examples:
        if examples not in self._features:
            features = self._predict(self._base, examples.inputs)
            self._features[examples] = replace(examples, inputs=features)
        return self._features[examples]
