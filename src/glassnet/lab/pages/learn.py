"""The Learn page's networks. They are its own, so a lesson changes nothing on another page."""

import random
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.lab.lessons import experiments
from glassnet.lab.lessons.experiments import experiment
from glassnet.lab.lessons.lesson import Row
from glassnet.lab.messages import Json
from glassnet.lab.pages import workspace_named
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Run
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import reports
from glassnet.lab.views.pictures import pictures
from glassnet.model import Model, shipped
from glassnet.training.slices import finished

_SHIPPED = {"parts": "parts", "ordinary": "textbook"}
_WIRED = "wired"
_EXAMPLES_SHOWN = 40


class LessonWorkspace(Workspace):
    def first_run(self) -> Run:
        if self.variant in _SHIPPED:
            return Run(shipped(_SHIPPED[self.variant]))
        if self.variant == _WIRED:
            return Run(experiments.wired_model(np.zeros((3, 3))))
        dataset, recipe = experiment(self.variant)
        self.pace = "full" if dataset.test else "steady"  # a truth table is slowed, to be watched
        return Run.untrained(dataset, recipe)

    def read_dataset(self) -> Dataset | None:
        return None if self.variant in (*_SHIPPED, _WIRED) else experiment(self.variant).dataset

    def changing(self, action: str) -> Workspace:
        """A lesson's network is no work to keep."""
        return self

    @property
    def title(self) -> str:
        return "my XOR" if self.variant == _WIRED else f"lesson {self.variant.replace('_', ' ')}"

    def details(self, model: Model) -> Json | None:
        if self.dataset is None:
            return None
        train, decoder = self.dataset.train, model.decoder
        if not self.dataset.test:
            rows = zip(train.inputs, train.targets, finished(self.outputs(model)), strict=True)
            return {
                "rows": [
                    ("".join(model.encoder.show(x)), decoder.show_target(y), decoder.show(output))
                    for x, y, output in rows
                ]
            }
        groups = experiments.groups(self.variant) if self.run.status == "finished" else {}
        return {
            "scores": {name: experiments.percent_right(model, x) for name, x in groups.items()},
            "count": len(train),
            "pictures": pictures(train.inputs[:_EXAMPLES_SHOWN]),
        }


WORKSPACE = LessonWorkspace


def fares(weight: Annotated[float, Field(ge=-1e30, le=1e30)]) -> Json:
    cost, gradient = experiments.fare_cost(weight)
    return {"cost": cost, "gradient": gradient, "rides": experiments.RIDES.tolist()}


def wire(project: Project, wiring: tuple[Row, Row, Row]) -> str:
    """Make a model of three neurons that were set by hand, and give its workspace's name."""
    workspace = workspace_named(project, f"learn/{_WIRED}")
    workspace.runs = [Run(experiments.wired_model(np.array(wiring)))]
    return workspace.name


def test_digit(workspace: LessonWorkspace, row: int | None = None, marked: bool = False) -> Json:
    """Try that digit of the test set, or else one at random."""
    examples: Any = workspace.examples
    if not workspace.run.model.encoder.is_drawable or not examples:
        raise GlassnetError("This network has no test set of digits.")
    workspace.try_example(random.randrange(len(examples)) if row is None else row)
    if marked:
        workspace.tried = experiments.with_mark(workspace.x)
    return reports.state(workspace)


def example(digit: Annotated[int, Field(ge=0, le=9)]) -> Json:
    """For a learner who cannot draw one."""
    return pictures(experiments.clear_example(digit)[None])


def printed(facts: list[str], figures: list[str]) -> Json:
    """What a lesson's worksheet and teacher's page take from its models."""
    from glassnet.lab.lessons.facts import measure
    from glassnet.lab.lessons.figures import FIGURES

    drawn = {name: FIGURES[name]() for name in figures if name in FIGURES}
    return {"facts": measure(facts), "figures": drawn}
