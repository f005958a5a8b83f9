"""Inputs with the outputs wanted for them, as numbers that are ready for a network."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.nn.arrays import Array


@dataclass(frozen=True, eq=False)
class Examples:
    """`inputs` are float32 or uint8. `targets` are one of:

    - class numbers, (n,);
    - the wanted activations, (n, outputs);
    - either of those at each place, where the last layer is a Conv: (n, height, width, ...);
    - for strips, the labels that each one spells, counted from 1.

    `weights` say how much each example counts, if not equally. `hints` are the activations
    wanted of the second hidden layer's first neurons, (n, neurons).
    """

    inputs: Any  # an array, or Ragged for strips
    targets: Any
    weights: Array | None = None
    hints: Array | None = None

    def __post_init__(self) -> None:
        for name in ("targets", "weights", "hints"):
            if (values := getattr(self, name)) is not None and len(values) != len(self):
                raise GlassnetError(f"There are {len(self):,} inputs but {len(values):,} {name}.")

    def __len__(self) -> int:
        return len(self.inputs)

    def take(self, rows: Array) -> "Examples":
        weights, hints = (None if x is None else x[rows] for x in (self.weights, self.hints))
        return Examples(self.inputs[rows], self.targets[rows], weights, hints)


def wanted_outputs(targets: Array, outputs: int, smoothing: float = 0) -> Array:
    """y for some targets. Smoothing moves a little of a class's 1 to all classes evenly."""
    if targets.ndim in (2, 4):
        return targets
    one_hot = (targets[..., None] == np.arange(outputs)).astype(np.float32)
    y: Array = one_hot * (1 - smoothing) + smoothing / outputs
    return y
