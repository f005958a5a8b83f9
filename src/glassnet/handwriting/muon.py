"""The Muon optimizer (Jordan and others, 2024), with which the line reader learns.

A few directions dominate a layer's gradient, and the rest are learned slowly. Muon gives every
direction the same length, by putting the nearest orthogonal matrix in the gradient's place.
"""

import numpy as np

from glassnet import engine
from glassnet.nn import Array, Examples, Network
from glassnet.nn.hyperparameters import Hyperparameters
from glassnet.nn.optimizers import Adam

_MOMENTUM = 0.92
_USUAL_STEP = 0.2  # of Adam, for each weight at a rate of 1. Matching it lets both share a rate


class MuonLearner:
    """The engine finds the gradients. Biases and the outer two layers are left to Adam."""

    def __init__(self, network: Network, loss: str, batch_size: int, weight_decay: float) -> None:
        self.network, self._weight_decay = network.copy(), weight_decay
        plain = Hyperparameters(optimizer="sgd", batch_size=batch_size)
        self._engine = engine.new_learner(network, loss, plain, "compiled").learner
        self._weights = {
            i: (_Muon if i in network.weighted[1:-1] else Adam)(network.weights[i])
            for i in network.weighted
        }
        self._biases = {i: Adam(network.biases[i]) for i in network.weighted}

    def step(self, examples: Examples, batch: Array, rate: float) -> float:
        """Learn from those rows. Returns their summed cost."""
        # One step of plain descent, at a rate of 1, moves the weights by just their gradient.
        self._engine.load(self.network)
        cost = self._engine.learn(examples, batch, np.ones(1))
        moved = self._engine.network()
        for i in self._weights:
            w, b = self.network.weights[i], self.network.biases[i]
            w -= rate * (self._weights[i].direction(w - moved.weights[i]) + self._weight_decay * w)
            b -= rate * self._biases[i].direction(b - moved.biases[i])
        return cost


class _Muon:
    def __init__(self, parameters: Array) -> None:
        self._velocity = np.zeros_like(parameters)

    def direction(self, gradient: Array) -> Array:
        self._velocity = _MOMENTUM * self._velocity + gradient
        matrix = (gradient + _MOMENTUM * self._velocity).reshape(-1, gradient.shape[-1])
        scale = _USUAL_STEP * max(matrix.shape) ** 0.5
        direction: Array = orthogonalised(matrix).reshape(gradient.shape) * scale
        return direction


def orthogonalised(matrix: Array) -> Array:
    """With its singular values all near 1, by way of the eigenvectors of its small side."""
    values, vectors = np.linalg.eigh(matrix.T @ matrix)
    shrinking = 1 / np.sqrt(values.clip(0) + 1e-5 * values[-1] + 1e-20)
    result: Array = matrix @ ((vectors * shrinking) @ vectors.T)
    return result
