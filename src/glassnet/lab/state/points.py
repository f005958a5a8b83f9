"""The Playground's problems: points on a square, and the inputs that a network gets from each."""

from collections.abc import Callable
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field, field_validator

from glassnet.errors import check_choice
from glassnet.nn import Array

MAX_POINTS = 2_000
REACH = 2
PROBLEMS = ("xor", "circle", "moons", "spiral", "three", "hills", "own")
RED, BLUE, GREEN = range(3)

FEATURES: dict[str, Callable[[Array, Array], Array]] = {
    "x": lambda x, y: x,
    "y": lambda x, y: y,
    "x²": lambda x, y: x * x,
    "y²": lambda x, y: y * y,
    "xy": lambda x, y: x * y,
    "sin 3x": lambda x, y: np.sin(3 * x),  # sin x itself would hardly bend on this square
    "sin 3y": lambda x, y: np.sin(3 * y),
}

Coordinate = Annotated[float, Field(ge=-REACH, le=REACH)]
Share = Annotated[float, Field(ge=0, le=1)]
# x, y, and a colour or a height. A fourth number is the least share at which it is trained on.
Point = tuple[Coordinate, Coordinate, Coordinate] | tuple[Coordinate, Coordinate, Coordinate, Share]


class Setup(BaseModel, frozen=True):
    count: Annotated[int, Field(ge=10, le=MAX_POINTS)] = 200
    noise: Annotated[float, Field(ge=0, le=1)] = 0
    share: Annotated[Share, Field(gt=0)] = 1  # of the points, used for training
    decay: Annotated[float, Field(ge=0, le=10)] = 0
    inputs: Annotated[tuple[str, ...], Field(min_length=1)] = ("x", "y")

    @field_validator("inputs")
    @classmethod
    def _known_and_in_order(cls, inputs: tuple[str, ...]) -> tuple[str, ...]:
        for name in inputs:
            check_choice("input", name, FEATURES)
        return tuple(name for name in FEATURES if name in inputs)

    def features(self, places: Array) -> Array:
        return np.stack(
            [FEATURES[name](places[..., 0], places[..., 1]) for name in self.inputs], -1
        )


def points_for(problem: str, count: int, noise: float = 0) -> Array:
    """Rows of a `Point`'s four numbers."""
    check_choice("problem", problem, PROBLEMS)
    rng = np.random.default_rng(0)
    answers: Array = np.arange(count) % (3 if problem == "three" else 2)
    side, along = 2 * answers - 1, rng.uniform(size=count)
    match problem:
        case "xor":  # blue where exactly one of x and y is positive
            flip = rng.choice([-1, 1], count)
            x, y = rng.uniform(0.12, 0.88, (2, count)) * [flip, -flip * side]
        case "circle":
            radius = np.where(answers, 0.4 * np.sqrt(along), 0.62 + 0.26 * along)
            x, y = _polar(radius, rng.uniform(0, 2 * np.pi, count))
        case "moons":
            x, y = side * (_polar(0.55, np.pi * along) - [[0.28], [0.12]])
        case "spiral":
            x, y = side * _polar(0.08 + 0.82 * along**0.7, 2.6 * np.pi * along**0.7)
        case "three":
            turn = answers / 3 + 0.3 * along + rng.uniform(0, 0.17, count)
            x, y = _polar(0.15 + 0.75 * along**0.7, 2 * np.pi * turn)
        case "hills":
            x, y = rng.uniform(-0.95, 0.95, (2, count))
            answers = np.sin(3 * x) * np.cos(2.5 * y)
        case _:
            return np.zeros((0, 4))
    spread = (0.05 if problem == "moons" else 0.015) + 0.4 * noise
    places = np.column_stack([x, y]) + rng.normal(0, spread, (count, 2))
    return np.column_stack([REACH * places.clip(-1, 1), answers, np.arange(1, count + 1) / count])


def grid(side: int) -> Array:
    """The centres of the square's cells, with y upward."""
    centres = REACH * ((np.arange(side) + 0.5) / side * 2 - 1)
    return np.stack(np.meshgrid(centres, -centres), axis=-1)


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.array([radius * np.cos(angle), radius * np.sin(angle)])
