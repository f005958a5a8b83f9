"""Whether an input is like any that a model learned. A softmax cannot tell: it must pick a class.

It is judged on the network's inputs, before any layer, so it is the same whatever the weights.
"""

import numpy as np
from pydantic import NonNegativeFloat

from glassnet.data.dataset import Dataset
from glassnet.data.frozen import Frozen, Tensor
from glassnet.nn import Array

_PASSED = 0.92  # the share of the examples that the reach takes in
_MARGIN = 8  # standard deviations more, divided by the count, as few examples say little


class Familiar(Frozen):
    """An input is unfamiliar if it is further than `reach` from every one of the `centres`."""

    centres: Tensor  # a row for each class that has examples: their mean
    reach: NonNegativeFloat

    def lacks(self, inputs: Array) -> Array:
        """Whether each of these encoded examples is unfamiliar."""
        is_near = _distances(inputs, self.centres.array) <= self.reach
        return np.asarray(~is_near.any(axis=1))


def familiar_in(dataset: Dataset) -> Familiar | None:
    """The reach is measured as for a new example: from centres that its own take is left out of."""
    least, examples = dataset.encoder.least_reach, dataset.train
    if least is None or dataset.decoder.kind != "class":
        return None
    x = np.asarray(examples.inputs).reshape(len(examples), -1)
    labels = np.unique(np.asarray(examples.targets), return_inverse=True)[1]
    takes = np.arange(len(x)) if dataset.groups is None else dataset.groups
    members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
    centres = np.stack([x[rows].mean(axis=0) for rows in members])
    distances, count = _distances(x, centres), 0
    for label, rows in enumerate(members):
        order = rows[np.argsort(takes[rows], kind="stable")]
        own = np.split(order, np.flatnonzero(np.diff(takes[order])) + 1)
        count += len(own)
        for take in own if len(own) > 1 else ():
            others = (len(rows) * centres[label] - x[take].sum(axis=0)) / (len(rows) - len(take))
            distances[take, label] = np.linalg.norm(x[take] - others, axis=1)
    nearest = distances.min(axis=1)
    reach = np.quantile(nearest, _PASSED) + _MARGIN * nearest.std() / count
    return Familiar(centres=Tensor(centres), reach=max(float(reach), least))


def _distances(inputs: Array, centres: Array) -> Array:
    x = inputs.reshape(len(inputs), centres.shape[1])
    squares = np.vecdot(x, x)[:, None] - 2 * x @ centres.T + np.vecdot(centres, centres)
    distances: Array = np.sqrt(squares.clip(0))
    return distances
