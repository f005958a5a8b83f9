"""The Playground page: blue and red points on a square, which the user may change."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field

from glassnet.data.dataset import Dataset
from glassnet.data.targets.decoders import BitsDecoder
from glassnet.errors import GlassnetError, check_choice
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.lab.messages import Json, route
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import reports
from glassnet.lab.views.pictures import numbers, signed_pictures
from glassnet.model import Model
from glassnet.nn import Array, Examples

MAX_POINTS = 2_000
REACH = 2
PROBLEMS = ("xor", "circle", "moons", "spiral", "own")

Coordinate = Annotated[float, Field(ge=-REACH, le=REACH)]
Point = tuple[Coordinate, Coordinate, Literal[0, 1]]

_COUNT = 200
_ENCODER = NumbersEncoder(names=("x", "y"))
_DECODER = BitsDecoder(names=("blue",))


@dataclass(eq=False, kw_only=True)
class PointsWorkspace(Workspace):
    placed: list[Point] | None = None  # once the user has changed the problem's points

    words: ClassVar[dict[str, str]] = {"0": "red", "1": "blue"}

    @property
    def caption(self) -> str:
        names = {"xor": "XOR", "own": "Your own"}
        return f"Playground: {names.get(self.variant, self.variant.capitalize())}"

    @property
    def points(self) -> Array:
        if self.placed is None:
            return points_for(self.variant)
        return np.array(self.placed).reshape(-1, 3)

    @cached_property
    def plane(self) -> Array:
        return _plane(32)

    def read_dataset(self) -> Dataset:
        points = self.points
        examples = Examples(_ENCODER.encode(points[:, :2]), _DECODER.encode(points[:, 2]))
        return Dataset(_ENCODER, _DECODER, examples, name=self.variant, defaults="points")

    def details(self, model: Model) -> Json:
        surface = model.outputs(_plane(112).reshape(-1, 2)).reshape(1, 112, 112, 1)
        is_changed = self.placed is not None and self.variant != "own"
        surface_picture = signed_pictures(surface - 0.5, 0.5)
        return {"surface": surface_picture, "points": numbers(self.points), "isChanged": is_changed}


WORKSPACE = PointsWorkspace


@route
def problems() -> Json:
    """Some points of each, for its button."""
    return {name: numbers(points_for(name)[:120]) for name in PROBLEMS}


@route
def place(
    project: Project, workspace: PointsWorkspace, points: list[Point] | None, goes_on: bool = False
) -> Json:
    """None is the problem's own points. Unless the run was waiting, it starts to learn them.

    A drag `goes_on` from the change before, and is undone with it.
    """
    if len(points or ()) > MAX_POINTS:
        raise GlassnetError(f"The playground holds up to {MAX_POINTS:,} points.")
    if not goes_on:
        project.undoable("change the points", workspace.name)
    before, workspace.placed, workspace.row = workspace.run, points, None
    workspace.dataset = dataset = workspace.read_dataset()
    workspace.runs = []  # they learned other points
    workspace.show(Run.untrained(dataset, before.model.recipe))
    if dataset.train and (before.is_busy or before.status == "finished"):
        workspace.train()
    return reports.state(workspace)


def points_for(problem: str) -> Array:
    """Rows of x, y, and 1 for blue or 0 for red."""
    check_choice("problem", problem, PROBLEMS)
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
        case _:
            return np.zeros((0, 3))
    jitter = rng.normal(0, 0.05 if problem == "moons" else 0.015, (_COUNT, 2))
    return np.column_stack([REACH * np.clip(np.column_stack([x, y]) + jitter, -1, 1), blue])


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.array([radius * np.cos(angle), radius * np.sin(angle)])


def _plane(side: int) -> Array:
    """The encoded centres of a grid's cells, with y upward."""
    centres = REACH * ((np.arange(side) + 0.5) / side * 2 - 1)
    grid = np.stack(np.meshgrid(centres, -centres), axis=-1)
    return _ENCODER.encode(grid.reshape(-1, 2)).reshape(grid.shape)
