"""The frame around the pages: undo, the project's file, and what the pages' controls remember."""

from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, NonNegativeInt

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Download, Json
from glassnet.lab.pages import all_workspaces
from glassnet.lab.state.project import Part, Project
from glassnet.training.slices import Steps

SUFFIX = ".glassnet"
_LEFT_OUT = "A network that learned from removed examples was left out. It can learn again."
_WITHOUT_EXAMPLES = "A model that learned from removed drawings was saved without its drawings."


@dataclass(eq=False, kw_only=True)
class Memory(Part):
    values: dict[str, str] = field(default_factory=dict)  # in JSON, for static/shell/memory.js


def recall(project: Project) -> dict[str, str]:
    return project.part(Memory, "memory").values


def remember(
    project: Project,
    key: Annotated[str, Field(max_length=100)],
    value: Annotated[str, Field(max_length=1_000_000)],
) -> None:
    recall(project)[key] = value
    project.history.has_work |= key.startswith("learn-")


def undo(project: Project, page: str, redo: bool = False) -> Json:
    step = project.undo(page, redo)
    return {"action": step.action, "hasMoved": step.shown_before != step.shown_after}


def flush(project: Project) -> None:
    project.save(at_once=True)


def save_file(project: Project) -> Steps[Download]:
    cut = [part for each in all_workspaces(project) if (part := each.to_share()) is not each]
    notes = {_WITHOUT_EXAMPLES if part else _LEFT_OUT for part in cut}
    return Download(f"my-project{SUFFIX}", (yield from project.to_file()), tuple(sorted(notes)))


def open_file(project: Project, file: InMemoryFile) -> None:
    project.open_file(file)


def bring_back(project: Project, number: NonNegativeInt) -> None:
    """It changes places with a project that was replaced."""
    if number >= len(project.history.replaced):
        raise GlassnetError("That project is no longer kept.")
    project.replace_with(project.history.replaced[number], "bringing another back")


def start_afresh(project: Project) -> None:
    project.clear()
