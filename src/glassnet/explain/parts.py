"""What a model with named parts finds in one picture, and how that leads to its answer."""

from typing import NamedTuple

import numpy as np

from glassnet.explain.passes import sources
from glassnet.model import Model
from glassnet.nn import Array, Network

FIRES = 0.5

_CLEARLY_DRAWN = 0.33  # of the sum that ink on every positive weight, and no other, would give


class Reading(NamedTuple):
    """A neuron that fires points to the answer if it adds more to that than to the average output.

    One that is quiet points to it if it would have added less.
    """

    answer: str
    levels: dict[str, float]  # each named neuron's activation
    pointing: list[str]  # the parts that fire and point to the answer, the weightiest first
    others: list[str]  # those that fire and do not
    named_share: float  # of all that points to the answer. The rest is from unnamed neurons

    def sentence(self) -> str:
        if self.pointing:
            verb = "point" if len(self.pointing) > 1 else "points"
            text = f"It finds {_listed(self.pointing)}, which {verb} to {self.answer}."
            text += f" It also finds {_listed(self.others)}." if self.others else ""
        elif self.others:
            text = f"It finds {_listed(self.others)}, but says {self.answer} for other reasons."
        else:
            text = f"It finds none of its parts, and says {self.answer}."
        is_mostly_unnamed = self.pointing and self.named_share < 1 / 2
        return text + " Its unnamed neurons count for more." * bool(is_mostly_unnamed)


def read_parts(model: Model, x: Array) -> Reading | None:
    """For one encoded example. None unless named neurons are what the outputs take."""
    network = model.network
    [hidden] = sources(network)[network.weighted[-1]]
    if not (names := model.neuron_names(hidden)):
        return None
    steps, weights = network.forward(x[None]), network.weights[-1]
    levels, answer = steps[hidden].a[0], int(steps[-1].a[0].argmax())
    support = np.maximum((levels - FIRES) * (weights[:, answer] - weights.mean(axis=1)), 0)
    firing = [i for i in np.argsort(-support[: len(names)], kind="stable") if levels[i] >= FIRES]
    return Reading(
        answer=model.decoder.output_names()[answer],
        levels=dict(zip(names, levels.tolist(), strict=False)),
        pointing=[names[i] for i in firing if support[i] > 0],
        others=[names[i] for i in firing if support[i] == 0],
        named_share=float(support[: len(names)].sum() / max(support.sum(), 1e-30)),
    )


def stroke_ranges(network: Network) -> Array:
    """(neurons, 2): each first-layer activation for a blank picture, and with its stroke drawn.

    Strokes differ tenfold in strength, so each can be judged only against its own range.
    """
    first = network.weighted[0]
    drawn = _CLEARLY_DRAWN * np.maximum(network.weights[first], 0).sum(axis=0)
    blank, lit = map(network.layers[first].f.function, network.biases[first] + [0 * drawn, drawn])
    return np.column_stack([blank, np.maximum(lit, blank + 0.1 * drawn + 1e-6)])


def stroke_levels(network: Network, x: Array) -> Array:
    """How far through its range each first-layer neuron is, for one encoded example."""
    low, high = stroke_ranges(network).T
    activations = network.forward(x[None])[network.weighted[0]].a[0]
    levels: Array = np.clip((activations - low) / (high - low), 0, 1)
    return levels


def firing_strokes(network: Network, x: Array) -> Array:
    """The first layer's positive weights as one picture, each neuron's as bright as it fires."""
    levels = stroke_levels(network, x)
    strokes = np.maximum(network.weights[network.weighted[0]], 0)
    cores = np.square(strokes / np.maximum(strokes.max(axis=0), 1e-30))  # without their long tails
    picture: Array = (levels * cores).max(axis=1)
    return picture.reshape(network.input_shape)


def _listed(parts: list[str]) -> str:
    *some, last = (f"{'an' if part[0] in 'aeiou' else 'a'} {part}" for part in parts)
    return f"{', '.join(some)} and {last}" if some else last
