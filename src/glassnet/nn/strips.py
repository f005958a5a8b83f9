"""Learning to spell along strips: pictures of a fixed height and any width.

A strip's shape is (height, ANY_WIDTH, channels), and the layers bring its height down to 1. A batch
of strips is Ragged, so they pass one at a time. There each is (columns, height * channels).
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


def favour_blanks(network: Network) -> Network:
    network.biases[-1][BLANK] = _FIRST_BLANK_BIAS
    return network


def predict_strips(network: Network, strips: Ragged) -> Ragged:
    return Ragged.of(network.forward(_picture(strip, network))[-1].a[0, 0] for strip in strips)


def _picture(strip: Array, network: Network) -> Array:
    """One strip as a batch of one picture."""
    return strip.reshape(1, len(strip), network.input_shape[0], -1).swapaxes(1, 2)


class StripLearner(Learner):
    def _backpropagate(self, batch: Examples, shares: Array) -> tuple[Array, list[Gradient]]:
        pictures = (_picture(strip, self._network) for strip in batch.inputs)
        traces = [
            self._with_dropout(1).backpropagate(picture, labels, self._loss, share, self._frozen)
            for picture, labels, share in zip(pictures, batch.targets, shares, strict=True)
        ]
        gradients = [
            Gradient(np.zeros(0), np.sum([g.w for g in each], 0), np.sum([g.b for g in each], 0))
            for each in zip(*(trace.gradients for trace in traces), strict=True)
        ]
        return np.concatenate([trace.costs for trace in traces]), gradients

    def outputs(self, examples: Examples) -> Ragged:
        return predict_strips(self._network, examples.inputs)
