"""The Playground page: coloured points on a square, which the user may change."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar
from weakref import WeakKeyDictionary

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.targets.decoders import BitsDecoder, ClassDecoder, Decoder, NumberDecoder
from glassnet.errors import GlassnetError
from glassnet.kinds.numbers.encoder import NumbersEncoder
from glassnet.lab.messages import Json
from glassnet.lab.state.points import (
    FEATURES,
    GREEN,
    MAX_POINTS,
    PROBLEMS,
    Coordinate,
    Point,
    Setup,
    grid,
    points_for,
)
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Run, Snapshot
from glassnet.lab.state.settings import Settings
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import reports
from glassnet.lab.views.pictures import numbers, pictures, signed_pictures
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Examples
from glassnet.nn.examples import wanted_outputs
from glassnet.tasks.recipes.defaults import recipe_for

_SIDE = 112
_COLOURS = ("red", "blue", "green")
_INKS = np.array([[0.92, 0.28, 0.33], [0.2, 0.53, 0.95], [0.15, 0.7, 0.45]])
_TEST_LOSSES: WeakKeyDictionary[Snapshot, float] = WeakKeyDictionary()


@dataclass(eq=False, kw_only=True)
class PointsWorkspace(Workspace):
    placed: list[Point] | None = None  # once the user has changed the problem's points
    setup: Setup = Setup()  # noqa: RUF009 (immutable)
    probe: tuple[Coordinate, Coordinate] | None = None

    words: ClassVar[dict[str, str]] = {"0": "red", "1": "blue"}

    @property
    def caption(self) -> str:
        names = {"xor": "XOR", "three": "Three colours", "own": "Your own"}
        return f"Playground: {names.get(self.variant, self.variant.capitalize())}"

    @property
    def points(self) -> Array:
        if self.placed is None:
            return points_for(self.variant, self.setup.count, self.setup.noise)
        return np.array([(*point, 0)[:4] for point in self.placed]).reshape(-1, 4)

    @cached_property
    def plane(self) -> Array:
        return self.setup.features(grid(32)).astype(np.float32)

    def first_run(self) -> Run:
        if self.variant != "own":
            self.setup = Setup(count=400, share=0.5)
        return super().first_run()

    def read_dataset(self) -> Dataset:
        points, encoder = self.points, NumbersEncoder(names=self.setup.inputs)
        decoder: Decoder = BitsDecoder(names=("blue",))
        answers = points[:, 2]
        if self.variant == "hills":
            decoder = NumberDecoder(name="height")
        elif not np.isin(answers, range(len(_COLOURS))).all():
            raise GlassnetError("A point is red, blue or green.")
        elif GREEN in answers:
            decoder, answers = ClassDecoder(names=_COLOURS), np.take(_COLOURS, answers.astype(int))
        inputs = encoder.encode(self.setup.features(points))
        examples, is_test = (
            Examples(inputs, decoder.encode(answers)),
            points[:, 3] > self.setup.share,
        )
        train, test = (examples.take(np.flatnonzero(each)) for each in (~is_test, is_test))
        return Dataset(encoder, decoder, train, test or None, name=self.variant, defaults="points")

    def start_over(self, recipe: Recipe | None = None) -> None:
        super().start_over(recipe and replace(recipe, weight_decay=self.setup.decay))

    def show(self, run: Run) -> None:
        """A run that is brought back brings its weight decay."""
        self.setup = self.setup.model_copy(update={"decay": run.model.recipe.weight_decay})
        super().show(run)

    def change(self, placed: list[Point] | None, setup: Setup) -> None:
        """Unless the run was waiting, it starts to learn what is there now."""
        fresh = replace(self, placed=placed, setup=setup)
        dataset, before = fresh.known_dataset, self.run  # nothing changes if this is refused
        is_same_data = placed == self.placed and setup == self.setup.model_copy(
            update={"decay": setup.decay}
        )
        self.placed, self.setup, self.dataset, self.plane = placed, setup, dataset, fresh.plane
        if not is_same_data:
            self.runs, self.tried, self.row = [], None, None  # they learned other points
        self.start_over(before.model.recipe)
        if self.probe:
            self.try_point(*self.probe)
        if dataset.train and (before.is_busy or before.status == "finished"):
            self.train()

    def take_input_of(self, other: Workspace) -> None:
        if isinstance(other, PointsWorkspace) and other.probe:
            self.try_point(*other.probe)

    def try_point(self, x: float, y: float) -> None:
        self.probe = x, y
        self.try_input(self.setup.features(np.array([x, y], np.float32)))

    def details(self, model: Model) -> Json:
        inputs = self.setup.features(grid(_SIDE)).reshape(_SIDE**2, -1).astype(np.float32)
        outputs = model.outputs(inputs).reshape(1, _SIDE, _SIDE, -1)
        signed = outputs if self.variant == "hills" else 2 * outputs - 1
        surface = pictures(outputs @ _INKS) if outputs.shape[3] > 1 else signed_pictures(signed, 1)
        return {
            "surface": surface,
            "points": numbers(self.points),
            "isChanged": self.placed is not None and self.variant != "own",
            "setup": self.setup.model_dump(),
            "probe": self.probe,
            "testLosses": self._test_losses(),
        }

    def _test_losses(self) -> list[tuple[float, float]]:
        test, model = self.known_dataset.test, self.run.model
        if not test:
            return []
        wanted = wanted_outputs(np.asarray(test.targets), model.decoder.size)
        loss, snapshots = model.recipe.loss_for(model.decoder), self.run.snapshots[1:]
        for each in snapshots:
            if each not in _TEST_LOSSES:
                trace = each.network.backpropagate(np.asarray(test.inputs), wanted, loss, 1)
                _TEST_LOSSES[each] = numbers(trace.costs.mean())
        return [(each.epochs, _TEST_LOSSES[each]) for each in snapshots]


WORKSPACE = PointsWorkspace


def problems() -> Json:
    """Some points of each, for its button."""
    samples = {name: numbers(points_for(name, 120)) for name in PROBLEMS}
    return {"samples": samples, "features": [*FEATURES]}


def place(
    project: Project, workspace: PointsWorkspace, points: list[Point] | None, goes_on: bool = False
) -> Json:
    """None is the problem's own points. A drag `goes_on` from the change before it."""
    if len(points or ()) > MAX_POINTS:
        raise GlassnetError(f"The playground holds up to {MAX_POINTS:,} points.")
    if not goes_on:
        project.undoable("change the points", workspace.name)
    workspace.change(points, workspace.setup)
    return reports.state(workspace)


def set_up(
    project: Project, workspace: PointsWorkspace, setup: Setup, settings: Settings | None = None
) -> Json:
    """A link brings the network's `settings` too, and with them the problem's own points."""
    recipe = settings and settings.recipe(dataset := workspace.known_dataset, recipe_for(dataset))
    project.undoable("follow a link" if settings else "change the problem", workspace.name)
    is_drawn_anew = (setup.count, setup.noise) != (workspace.setup.count, workspace.setup.noise)
    keeps_points = workspace.variant == "own" or not (settings or is_drawn_anew)
    workspace.change(workspace.placed if keeps_points else None, setup)
    if recipe:
        workspace.start_over(recipe)
    return reports.state(workspace)


def probe(workspace: PointsWorkspace, x: Coordinate, y: Coordinate) -> Json:
    workspace.try_point(x, y)
    return reports.look(workspace)
