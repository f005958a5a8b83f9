"""The playground's problems: blue and red points on a square that runs from -2 to 2."""

from typing import Literal

import numpy as np

from glassnet.data.arrays.encoder import NumbersEncoder
from glassnet.data.dataset import Dataset
from glassnet.data.decoders import BitsDecoder
from glassnet.lab import wire
from glassnet.lab.subject import Subject
from glassnet.lab.wire import Json
from glassnet.model import Model
from glassnet.nn import Array, Examples

MAX_POINTS = 2_000

Problem = Literal["xor", "circle", "moons", "spiral", "own"]

REACH = 2
_COUNT = 200
_ENCODER = NumbersEncoder(names=("x", "y"))
_DECODER = BitsDecoder(names=("blue",))


def points_for(problem: Problem) -> Array:
    """Rows of x, y, and 1 for blue or 0 for red."""
    rng = np.random.default_rng(0)
    blue, along = np.arange(_COUNT) % 2, rng.uniform(size=_COUNT)
    side = 2 * blue - 1
    match problem:
        case "xor":  # blue where exactly one of x and y is positive
            flip = rng.choice([-1, 1], _COUNT)
            x, y = rng.uniform(0.12, 0.88, (2, _COUNT)) * [flip, -flip * side]
        case "circle":
            radius = np.where(blue, 0.4 * np.sqrt(along), 0.62 + 0.26 * along)
            x, y = _polar(radius, rng.uniform(0, 2 * np.pi, _COUNT))
        case "moons":
            x, y = side * (_polar(0.55, np.pi * along) - [[0.28], [0.12]])
        case "spiral":
            x, y = side * _polar(0.08 + 0.82 * along**0.7, 2.6 * np.pi * along**0.7)
        case "own":
            return np.zeros((0, 3))
    jitter = rng.normal(0, 0.05 if problem == "moons" else 0.015, (_COUNT, 2))
    return np.column_stack([REACH * np.clip(np.column_stack([x, y]) + jitter, -1, 1), blue])


def subject_for(problem: Problem, points: Array) -> Subject:
    examples = Examples(_ENCODER.encode(points[:, :2]), _DECODER.encode(points[:, 2]))
    fine = _plane(112)

    def details(model: Model) -> Json:
        surface = model.outputs(fine.reshape(-1, 2)).reshape(1, *fine.shape[:2], 1)
        return {"surface": wire.signed_pictures(surface - 0.5, 0.5), "points": wire.numbers(points)}

    dataset = Dataset(_ENCODER, _DECODER, examples, name=problem, defaults="points")
    return Subject(
        name=problem,
        noun="points",
        dataset=dataset,
        plane=_plane(32),
        details=details,
        words={"0": "red", "1": "blue"},
    )


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.array([radius * np.cos(angle), radius * np.sin(angle)])


def _plane(side: int) -> Array:
    """The encoded centres of a grid's cells, with y upward."""
    centres = REACH * ((np.arange(side) + 0.5) / side * 2 - 1)
    grid = np.stack(np.meshgrid(centres, -centres), axis=-1)
    return _ENCODER.encode(grid.reshape(-1, 2)).reshape(grid.shape)
