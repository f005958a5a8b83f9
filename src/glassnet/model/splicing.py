"""Putting layers in and taking them out, in a network whose shortcuts count layers."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from glassnet.nn import Add, Layer

Kind = TypeVar("Kind", bound=Layer)


def spliced(groups: Iterable[Iterable[Kind]]) -> tuple[Kind, ...]:
    """Each group stands for one layer. A shortcut still starts before the same group."""
    layers: list[Kind] = []
    starts: list[int] = []
    for group in groups:
        starts.append(len(layers))
        for layer in group:
            if isinstance(layer, Add):
                first = len(starts) - 1 - layer.back  # one that is past the input must stay so
                layer = replace(layer, back=len(layers) - (starts[first] if first >= 0 else first))
            layers.append(layer)
    return tuple(layers)
