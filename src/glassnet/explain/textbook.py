"""Textbooks say that the first hidden layer finds edges, and the second finds loops and lines.

This measures both claims on a dense network of pictures.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from glassnet import engine
from glassnet.data.pictures.parts import find_parts
from glassnet.explain.passes import responses
from glassnet.nn import Array, Dense, Network

EDGE_LIKE = 0.5  # a neuron counts as an edge or a stroke if one explains this much of its weights
DETECTS = 0.8  # and as a detector if it tells a digit with a part from one without this often

_FOOTPRINT_SHARE = 0.9
_REACH = 10  # pixels from the middle of a template to its side
_ANGLES = 12
_LENGTHS = (1.6, 2.8, 4.5)  # a template's spread along its line, in pixels
_WIDTHS = (0.7, 1.1, 1.8)  # and across it
_OFFSETS = (0, 0.5)  # a line may run through pixels or between them


class Edges(NamedTuple):
    """Each array has one entry for each first-layer neuron."""

    footprints: Array  # the fewest pixels that hold 90% of its squared weight
    fits: Array  # the share of its squared weight that the best single edge or stroke explains
    templates: Array  # that edge or stroke: (neurons, height, width)

    def verdict(self) -> str:
        return (
            f"{(self.fits >= EDGE_LIKE).sum()} of the {len(self.fits)} first-layer neurons are"
            f" mostly one edge or stroke. For the median neuron, the best single one explains"
            f" {np.median(self.fits):.0%} of the squared weight, and 90% of that weight lies in"
            f" {np.median(self.footprints):.0f} of the {self.templates[0].size} pixels."
        )


class Parts(NamedTuple):
    """For each second-layer neuron, the part that it is named for, or comes closest to detecting.

    A score is how often the neuron ranks a digit that has the part and a digit that lacks it the
    same way round: 0.5 is a coin's score. A neuron that merely likes 6s and 8s scores well on
    loops `overall`, but only a real detector tells a looped 2 from a plain 2.
    """

    names: list[str]
    overall: Array
    within_digit: Array  # on pairs that are the same digit
    named: int = 0  # how many neurons, from the first, the model names

    @property
    def detectors(self) -> Array:
        return np.minimum(self.overall, self.within_digit) >= DETECTS

    def verdict(self) -> str:
        hinted = (
            f" {self.named} were hinted by geometry, and {self.detectors[: self.named].sum()} of"
            " those detect the part that they are named for."
        )
        return (
            f"{self.detectors.sum()} of the {len(self.names)} second-layer neurons detect a loop,"
            f" a line or a curve.{hinted * (self.named > 0)} The median neuron tells digits with"
            f" its part from digits without {np.median(self.overall):.0%} of the time, and"
            f" {np.median(self.within_digit):.0%}"
            f" of the time when both are the same digit. A coin scores 50%, and a detector"
            f" {DETECTS:.0%} or more on both."
        )


def weight_pictures(network: Network) -> Array:
    """The weights of a first dense layer over pictures: (neurons, height, width, channels)."""
    position = network.weighted[0]
    picture = next(shape for shape in network.shapes[position::-1] if len(shape) == 3)
    return network.weights[position].T.reshape(-1, *picture)


def measure_edges(pictures: Array) -> Edges:
    """Slide edges and strokes of every angle and several sizes over (n, height, width) weights."""
    count, height, width = pictures.shape
    squares = np.sort(np.square(pictures, dtype=np.float64).reshape(count, -1))[:, ::-1]
    totals = np.maximum(squares.sum(axis=1), 1e-300)
    footprints = (squares.cumsum(axis=1) < _FOOTPRINT_SHARE * totals[:, None]).sum(axis=1) + 1

    shapes, side = np.stack([*_templates()]), 2 * _REACH + 1
    padded = np.pad(pictures.astype(np.float32), [(0, 0), (_REACH, _REACH), (_REACH, _REACH)])
    # A neuron for each template. In a browser, NumPy's own product is far slower than the engine's.
    weights, biases = shapes.reshape(len(shapes), -1).T, np.zeros(len(shapes), np.float32)
    matcher = Network((side * side,), (Dense(len(shapes), "linear"),), [weights.copy()], [biases])
    strengths, templates = np.zeros(count), np.zeros(padded.shape)
    for neuron, patches in enumerate(sliding_window_view(padded, (side, side), axis=(1, 2))):
        matches = engine.predict(matcher, patches.reshape(height * width, -1))
        place, shape = divmod(int(np.abs(matches).argmax()), len(shapes))
        (top, left), best = divmod(place, width), matches[place, shape]
        strengths[neuron] = abs(best)
        templates[neuron, top : top + side, left : left + side] = best * shapes[shape]
    return Edges(footprints, strengths**2 / totals, templates[:, _REACH:-_REACH, _REACH:-_REACH])


def _templates() -> Iterator[Array]:
    """Of length 1, so that a match squared is the squared weight that the template explains."""
    y, x = np.mgrid[-_REACH : _REACH + 1, -_REACH : _REACH + 1]
    angles = np.arange(_ANGLES) * np.pi / _ANGLES
    for angle, length, width, offset in itertools.product(angles, _LENGTHS, _WIDTHS, _OFFSETS):
        along = (x * np.cos(angle) + y * np.sin(angle)) / length
        across = (y * np.cos(angle) - x * np.sin(angle) - offset) / width
        stroke = np.exp(-(along**2 + across**2) / 2)
        for template in (stroke, stroke * across, stroke * (1 - across**2)):  # bare, edge, outlined
            yield (template / np.linalg.norm(template)).astype(np.float32)


def measure_parts(
    sums: Array, parts: dict[str, Array], labels: Array, named: Sequence[str] = ()
) -> Parts:
    """`sums` are the neurons' responses to the digits, (n, neurons).

    A neuron that is `named` has no choice of part, and must fire for it.
    """
    has = np.array([*parts.values()], np.float64)
    overall, within = (_ranking_scores(sums, has, groups) for groups in (0 * labels, labels))
    is_inverted = overall < 0.5  # going quiet for a part detects it just as well
    is_inverted[:, : len(named)] = False
    overall, within = (np.where(is_inverted, 1 - score, score) for score in (overall, within))
    best = np.minimum(overall, within).argmax(axis=0)
    neurons, names = np.arange(sums.shape[1]), list(parts)
    best[: len(named)] = [names.index(name) for name in named]
    return Parts(
        [names[i] for i in best], overall[best, neurons], within[best, neurons], len(named)
    )


def second_layer_parts(
    network: Network, digits: Array, labels: Array, named: Sequence[str] = ()
) -> Parts:
    """`digits` are uint8, (n, height, width, 1)."""
    sums = responses(network, network.weighted[1], digits)
    parts = find_parts(digits[..., 0])
    parts["any loop"] = parts["upper loop"] | parts["lower loop"]
    return measure_parts(sums, parts, labels, named)


def _ranking_scores(sums: Array, has: Array, groups: Array) -> Array:
    """Of the pairs in one group where only one has the part, how often its sum is the larger.

    That is Mann and Whitney's U, for each row of `has` and each neuron.
    """
    wins, pairs = np.zeros((len(has), sums.shape[1])), np.zeros((len(has), 1))
    for group in set(groups.tolist()):
        is_in = groups == group
        present = has[:, is_in].sum(axis=1, keepdims=True)
        beaten = np.array([_smaller_counts(column) for column in sums[is_in].T])
        wins += has[:, is_in] @ beaten.T - present * (present - 1) / 2
        pairs += present * (is_in.sum() - present)
    scores: Array = np.where(pairs, wins / np.maximum(pairs, 1), 0.5)
    return scores


def _smaller_counts(values: Array) -> Array:
    """How many of the others each value beats. A tie counts a half."""
    _, places, counts = np.unique(values, return_inverse=True, return_counts=True)
    smaller: Array = (counts.cumsum() - (counts + 1) / 2)[places]
    return smaller
