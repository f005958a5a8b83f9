"""Trying inputs on a page's network and looking inside it, which is the same on every page."""

import random
from typing import Annotated

from pydantic import Field

from glassnet.explain.neurons import Neuron, has_neuron, switched_off
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json
from glassnet.lab.state import inputs
from glassnet.lab.state.inputs import Drawing
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import backprop, inspection, reports
from glassnet.training.slices import Steps


def try_drawing(workspace: Workspace, drawing: Drawing) -> Json:
    workspace.try_input(inputs.from_drawing(workspace.run.model.encoder, drawing))
    return reports.look(workspace)


def try_picture(workspace: Workspace, file: InMemoryFile) -> Json:
    from glassnet.data.pictures.files import ENOUGH_TO_READ, open_picture

    picture = open_picture(file.content, file.name, enough=ENOUGH_TO_READ)
    workspace.try_input(workspace.run.model.encoder.from_picture(picture))
    return reports.look(workspace)


def try_recording(workspace: Workspace, readings: inputs.Readings) -> Json:
    workspace.try_input(inputs.from_readings(workspace.run.model.encoder, readings))
    return reports.look(workspace)


def try_values(workspace: Workspace, values: list[str | float]) -> Json:
    model = workspace.model()
    encoded = inputs.from_values(model.encoder, values)
    model.outputs(encoded.inputs)  # numbers that overflow are refused, and the input before stays
    workspace.try_input(encoded.inputs[0], encoded.notes, values)
    return reports.look(workspace)


def try_example(workspace: Workspace, row: int | None = None) -> Json:
    """Without a row, one at random."""
    workspace.try_example(random.randrange(len(workspace.examples or [0])) if row is None else row)
    return reports.look(workspace)


def switch_off(workspace: Workspace, neurons: list[Neuron]) -> Json:
    switched_off(workspace.snapshot.network, neurons)  # refuses a neuron that is not there
    workspace.off = frozenset(neurons)
    return reports.state(workspace)


def portrait(workspace: Workspace, neuron: Neuron) -> Steps[Json] | None:
    return inspection.portrait(workspace, neuron) if _is_there(workspace, neuron) else None


def sums(workspace: Workspace, neuron: Neuron) -> Json | None:
    return inspection.sums(workspace, neuron) if _is_there(workspace, neuron) else None


def lesson(
    workspace: Workspace, rate: Annotated[float, Field(gt=0, le=100)], wanted: int | None = None
) -> Json:
    return backprop.lesson(workspace, wanted, rate)


def evidence(workspace: Workspace, output: int | None = None) -> Steps[Json]:
    return inspection.evidence(workspace, output)


def score(workspace: Workspace) -> Steps[None]:
    """It ends when the state has its scores."""
    while workspace.is_scoring(workspace.scores()):
        yield


def mistakes(workspace: Workspace, cell: tuple[str, str] | None = None) -> Steps[Json]:
    return inspection.mistakes(workspace, cell)


def _is_there(workspace: Workspace, neuron: Neuron) -> bool:
    """The layers may have changed while the question was on its way, which is no error."""
    return has_neuron(workspace.snapshot.network, neuron)
