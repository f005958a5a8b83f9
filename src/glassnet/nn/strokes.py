"""A first layer in which each neuron's weights are a picture of one short, straight stroke.

The layer is an ordinary dense one, but its weights are drawn and not learned one by one. What is
learned is each stroke's place, direction, length, width and strength, by the chain rule.
"""

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import Array
from glassnet.nn.network import Network

X, Y, COS, SIN, LENGTH, WIDTH, STRENGTH = range(7)  # the rows of `Strokes.numbers`
STRIDE = 4  # X and Y count this many pixels, so that a stroke moves faster than it grows

_MARGIN = 0.125  # of the picture. A stroke's middle stays this far from the edges
# Lengths and widths are spreads, in pixels. Every stroke is longer than it is wide.
_LENGTHS, _WIDTHS, _STRENGTHS = (2, 5), (0.8, 1.8), (0.1, 3)
_FIRST_SIZES = (3.4, 1.25, 0.5)
# The variance of a stroke's squared positive weights, for each squared length and width.
_VARIANCE_ALONG, _VARIANCE_ACROSS = 0.5, 0.118


class Strokes:
    """The strokes that are most like the weights of a network's first layer.

    `numbers` has a column for each neuron, and each of its rows stays between two `limits`.
    """

    def __init__(self, network: Network) -> None:
        shape, weights = network.input_shape, network.weights[network.weighted[0]]
        if len(shape) != 3 or weights.shape[:-1] != (shape[0] * shape[1],):
            raise GlassnetError("Strokes need grey pictures, and a first layer that is dense.")
        height, width = shape[:2]
        rows, columns = np.indices((height, width), np.float32).reshape(2, -1, 1)
        self.x, self.y = columns - (width - 1) / 2, rows - (height - 1) / 2
        places = np.outer([width, height], [-1, 1]) * (0.5 - _MARGIN) / STRIDE
        self.limits = np.array([*places, (-2, 2), (-2, 2), _LENGTHS, _WIDTHS, _STRENGTHS], "f4")
        self.numbers = self._fitted(weights)
        self.move(np.zeros_like(self.numbers))

    def scatter(self, seed: int) -> None:
        """Put them in random places, at random angles."""
        rng, count = np.random.default_rng([seed, 2]), self.numbers.shape[1]
        x, y = (0.75 * rng.uniform(low, high, count) for low, high in self.limits[:2])
        angle, sizes = rng.uniform(0, np.pi, count), np.full((count, 3), _FIRST_SIZES).T
        self.numbers = np.array([x, y, np.cos(angle), np.sin(angle), *sizes], np.float32)

    def weights(self) -> Array:
        """(pixels, neurons): positive along the stroke, and negative on both sides of it."""
        _, across, bell = self._measures()
        drawn: Array = self.numbers[STRENGTH] * bell * (1 - across**2)
        return drawn

    def gradient(self, by_weight: Array) -> Array:
        """How the cost changes with `numbers`, given how it changes with the weights."""
        _, _, cos, sin, length, width, strength = self.numbers
        along, across, bell = self._measures()
        by_strength = by_weight * bell * (1 - across**2)
        by_along = -strength * by_strength * along / length  # for each pixel moved
        by_across = strength * by_weight * bell * across * (across**2 - 3) / width
        by_angle = by_along * across * width - by_across * along * length
        changes = (
            STRIDE * (sin * by_across - cos * by_along),
            STRIDE * (-cos * by_across - sin * by_along),
            -sin * by_angle,
            cos * by_angle,
            -by_along * along,
            -by_across * across,
            by_strength,
        )
        return np.array([change.sum(axis=0) for change in changes])

    def move(self, step: Array) -> None:
        self.numbers = np.clip(self.numbers + step, self.limits[:, :1], self.limits[:, 1:])
        self.numbers[[COS, SIN]] /= np.hypot(self.numbers[COS], self.numbers[SIN])

    def _measures(self) -> tuple[Array, Array, Array]:
        """How far each pixel is along and across each stroke, and so how much it counts."""
        x, y, cos, sin, length, width, _ = self.numbers
        right, down = self.x - STRIDE * x, self.y - STRIDE * y
        along, across = (right * cos + down * sin) / length, (down * cos - right * sin) / width
        # The floor keeps numbers from getting so small that they slow the processor.
        return along, across, np.exp(np.maximum(-(along**2 + across**2) / 2, -40))

    def _fitted(self, weights: Array) -> Array:
        """Take the positive weights as a cloud: its middle, its long axis and its two spreads."""
        mass = np.maximum(weights, 0).astype(np.float64) ** 2 + 1e-30
        mass /= mass.sum(axis=0)
        x, y = (mass * self.x).sum(axis=0), (mass * self.y).sum(axis=0)
        right, down = self.x - x, self.y - y
        xx, yy, xy = ((mass * both).sum(axis=0) for both in (right**2, down**2, right * down))
        angle, excess = np.arctan2(2 * xy, xx - yy) / 2, np.hypot(2 * xy, xx - yy)
        length = np.sqrt((xx + yy + excess) / 2 / _VARIANCE_ALONG)
        width = np.sqrt(np.abs(xx + yy - excess) / 2 / _VARIANCE_ACROSS)
        place = (x / STRIDE, y / STRIDE, np.cos(angle), np.sin(angle))
        return np.array([*place, length, width, weights.max(axis=0)], np.float32)


def start_with_strokes(network: Network, seed: int) -> None:
    strokes = Strokes(network)
    strokes.scatter(seed)
    network.weights[network.weighted[0]] = strokes.weights()
