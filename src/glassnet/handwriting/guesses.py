"""Asking the network what some ink is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from glassnet.ink.digit import as_mnist
from glassnet.ink.marks import Mark
from glassnet.model import Model
from glassnet.nn import Array


@dataclass(frozen=True, eq=False)
class Guess:
    mark: Mark
    pixels: Array  # what the network saw
    probabilities: Array

    @property
    def confidence(self) -> float:
        """Low for two digits at once and for scribbles, which the shipped model met in training."""
        return float(self.probabilities.max())


def guess_all(model: Model, marks: Sequence[Mark]) -> list[Guess]:
    if not marks:
        return []
    pixels = np.stack([as_mnist(mark) for mark in marks])
    return list(map(Guess, marks, pixels, model.predict_proba(pixels)))
