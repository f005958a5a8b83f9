"""The training control, which is the same on every page. A change answers with the new state."""

from typing import cast

from pydantic import NonNegativeInt

from glassnet.errors import GlassnetError
from glassnet.lab.messages import Download, Json
from glassnet.lab.state.run import Pace
from glassnet.lab.state.settings import Settings
from glassnet.lab.state.workspace import Workspace
from glassnet.lab.views import reports


def state(workspace: Workspace) -> Json:
    return reports.state(workspace)


def status(workspace: Workspace) -> str:
    return workspace.run.status


def train(workspace: Workspace) -> Json:
    workspace = workspace.changing("train the network")
    workspace.train()
    workspace.project.touch(workspace, anew=True)
    return reports.state(workspace)


def pause(workspace: Workspace) -> Json:
    workspace.run.pause()
    return reports.state(workspace)


def reset(workspace: Workspace) -> Json:
    workspace = workspace.changing("start again from random weights")
    workspace.start_over()
    return reports.state(workspace)


def bring_back(workspace: Workspace, number: NonNegativeInt = 0) -> Json:
    """An earlier run, counted back from the latest of them."""
    if number + 2 > len(workspace.runs):
        raise GlassnetError("There is no such run before this one.")
    workspace.project.undoable("bring back a run", workspace.name)
    workspace.show(workspace.runs[-2 - number])
    return reports.state(workspace)


def configure(workspace: Workspace, settings: Settings) -> Json:
    """Start over with these settings. If it was training, it goes on training."""
    was_busy, workspace = workspace.run.is_busy, workspace.changing("change the settings")
    workspace.configure(settings)
    if was_busy:
        workspace.train()
    return reports.state(workspace)


def set_pace(workspace: Workspace, pace: Pace) -> Json:
    workspace.pace = pace
    return reports.state(workspace)


def scrub(workspace: Workspace, number: NonNegativeInt) -> Json:
    workspace.run.pause()
    workspace.frame = number if number < len(workspace.run.snapshots) - 1 else None
    return reports.state(workspace)


def download(workspace: Workspace, format: str) -> Download:
    model, name = workspace.model_to_keep(), workspace.title
    if format == "safetensors":
        return Download(f"{name}.safetensors", model.to_bytes())
    from glassnet.export.formats import Format, export_with_facts, file_name

    to = cast(Format, format)
    content, facts = export_with_facts(model, to, False, True, name)  # which checks the format
    return Download(file_name(name, to), content, tuple(facts.get("usage", ())))
