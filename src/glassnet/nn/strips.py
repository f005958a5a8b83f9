"""Learning to spell along strips: pictures one row high and of any width.

A strip's shape is (1, ANY_WIDTH, channels). A batch of them is Ragged, so they pass one at a time.
"""

import numpy as np

from glassnet.nn.arrays import Array
from glassnet.nn.ctc import BLANK
from glassnet.nn.examples import Examples
from glassnet.nn.layer import Gradient
from glassnet.nn.learner import Learner
from glassnet.nn.network import Network
from glassnet.nn.ragged import Ragged

# Most columns are blank. A network that does not start out saying so spends its first, largest
# steps on that alone, and often settles with its symbols in places where it cannot see them.
_FIRST_BLANK_BIAS = 4.5


def favour_blanks(network: Network) -> None:
    network.biases[-1][BLANK] = _FIRST_BLANK_BIAS


def predict_strips(network: Network, strips: Ragged) -> Ragged:
    return Ragged.of(network.forward(strip[None, None])[-1].a[0, 0] for strip in strips)


class StripLearner(Learner):
    def _backpropagate(self, batch: Examples, shares: Array) -> tuple[Array, list[Gradient]]:
        traces = [
            self._with_dropout(1).backpropagate(strip[None, None], labels, self._loss, share)
            for strip, labels, share in zip(batch.inputs, batch.targets, shares, strict=True)
        ]
        gradients = [
            Gradient(np.zeros(0), np.sum([g.w for g in each], 0), np.sum([g.b for g in each], 0))
            for each in zip(*(trace.gradients for trace in traces), strict=True)
        ]
        return np.concatenate([trace.costs for trace in traces]), gradients

    def outputs(self, examples: Examples) -> Ragged:
        return predict_strips(self._network, examples.inputs)
