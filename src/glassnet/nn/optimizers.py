"""How a gradient becomes a change in the weights. An optimizer looks after one array."""

from typing import Any, Literal, NamedTuple

import numpy as np

from glassnet.nn.arrays import Array

Optimizer = Literal["sgd", "adam", "muon"]

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8
MUON_MOMENTUM, MUON_STEPS, MUON_POLYNOMIAL = 0.92, 5, (3.4445, -4.775, 2.0315)
MUON_SCALE = 0.2  # Adam's usual step for each weight. Matching it lets both share a learning rate


class UpdateRule(NamedTuple):
    """How one array learns."""

    optimizer: Optimizer
    l1: float
    decay: float
    momentum: float


class SGD:
    """Go downhill. With momentum, keep a part of the last step's speed, as a ball would."""

    def __init__(self, momentum: float) -> None:
        self.momentum = momentum
        self.velocity: Any = 0

    def direction(self, gradient: Array) -> Array:
        self.velocity = self.momentum * self.velocity + gradient
        return np.asarray(self.velocity)


class Adam:
    """Divide each weight's average gradient by its usual size, so that all move at a like pace."""

    mean: Any = 0
    mean_square: Any = 0
    steps = 0

    def direction(self, gradient: Array) -> Array:
        self.steps += 1
        self.mean = BETA_1 * self.mean + (1 - BETA_1) * gradient
        self.mean_square = BETA_2 * self.mean_square + (1 - BETA_2) * gradient**2
        # Both averages began at zero, which makes them too small at first.
        mean = self.mean / (1 - BETA_1**self.steps)
        mean_square = self.mean_square / (1 - BETA_2**self.steps)
        direction: Array = mean / (np.sqrt(mean_square) + EPSILON)
        return direction


class Muon(SGD):
    """A few directions dominate a matrix's gradient. Give all of them the same length.

    It is from Jordan and others, "Muon: an optimizer for hidden layers in neural networks", 2024.
    """

    def direction(self, gradient: Array) -> Array:
        ahead = gradient + self.momentum * super().direction(gradient)  # Nesterov's momentum
        matrix = ahead.reshape(-1, gradient.shape[-1])
        direction: Array = orthogonalised(matrix).reshape(gradient.shape)
        direction *= MUON_SCALE * max(matrix.shape) ** 0.5
        return direction


def orthogonalised(x: Array) -> Array:
    """Newton-Schulz iteration: each step takes a singular value s to a s + b s³ + c s⁵, near 1."""
    if len(x) < x.shape[1]:
        return orthogonalised(x.T).T
    a, b, c = MUON_POLYNOMIAL
    x = x / float(np.linalg.norm(x) + EPSILON)
    for _ in range(MUON_STEPS):
        gram = x.T @ x
        x = a * x + x @ (b * gram + c * gram @ gram)
    return x


def new_optimizer(rule: UpdateRule) -> SGD | Adam:
    if rule.optimizer == "adam":
        return Adam()
    return Muon(MUON_MOMENTUM) if rule.optimizer == "muon" else SGD(rule.momentum)
