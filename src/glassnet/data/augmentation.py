"""Random changes to training pictures, drawn afresh for every epoch."""

import numpy as np

from glassnet.data.frozen import Frozen
from glassnet.nn import Examples


class Augmentation(Frozen):
    shift: float = 0.0  # the furthest move, in pixels

    def apply(self, examples: Examples, rng: np.random.Generator) -> Examples:
        raise NotImplementedError
