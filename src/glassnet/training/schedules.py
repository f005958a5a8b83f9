"""How the learning rate changes over a run."""

import numpy as np

from glassnet.model.recipe import Schedule
from glassnet.nn import Array

_WARM_UP = 0.2  # the part of a one-cycle run in which the rate climbs
_RISE, _DESCENT = 0.04, 0.7  # and the parts of a trapezoid on either side of its level top


def rate_factors(schedule: Schedule, progress: Array) -> Array:
    """What to multiply the learning rate by, where `progress` runs from 0 to 1."""
    match schedule:
        case "constant":
            return np.ones_like(progress)
        case "cosine":
            return _fall(progress)
        case "one-cycle":
            climb = 0.04 + 0.96 * progress / _WARM_UP
            return np.where(
                progress < _WARM_UP, climb, _fall((progress - _WARM_UP) / (1 - _WARM_UP))
            )
        case "trapezoid":
            return np.interp(progress, [0, _RISE, 1 - _DESCENT, 1], [0.04, 1, 1, 0])


def _fall(progress: Array) -> Array:
    factors: Array = (1 + np.cos(np.pi * progress)) / 2
    return factors
