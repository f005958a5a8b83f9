"""How a gradient becomes a change in the weights. An optimizer looks after one array."""

from typing import Literal

import numpy as np

from glassnet.nn.arrays import Array

Optimizer = Literal["sgd", "adam"]

BETA_1, BETA_2, EPSILON = 0.9, 0.999, 1e-8


class SGD:
    """Go downhill. With momentum, keep a part of the last step's speed, as a ball would."""

    def __init__(self, parameters: Array, momentum: float) -> None:
        self.momentum = momentum
        self.velocity = np.zeros_like(parameters)

    def direction(self, gradient: Array) -> Array:
        self.velocity = self.momentum * self.velocity + gradient
        return self.velocity


class Adam:
    """Divide each weight's average gradient by its usual size, so that all move at a like pace."""

    def __init__(self, parameters: Array) -> None:
        self.mean = np.zeros_like(parameters)
        self.mean_square = np.zeros_like(parameters)
        self.steps = 0

    def direction(self, gradient: Array) -> Array:
        self.steps += 1
        self.mean = BETA_1 * self.mean + (1 - BETA_1) * gradient
        self.mean_square = BETA_2 * self.mean_square + (1 - BETA_2) * gradient**2
        # Both averages began at zero, which makes them too small at first.
        mean = self.mean / (1 - BETA_1**self.steps)
        mean_square = self.mean_square / (1 - BETA_2**self.steps)
        direction: Array = mean / (np.sqrt(mean_square) + EPSILON)
        return direction
