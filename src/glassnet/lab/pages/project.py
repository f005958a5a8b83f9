"""The frame around the pages: undo, the project's file, and what the pages' controls remember."""

import re
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field, NonNegativeInt

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Download, Json, route
from glassnet.lab.pages import workspace_named
from glassnet.lab.state.project import Part, Project

SUFFIX = ".glassnet"


@dataclass(eq=False, kw_only=True)
class Memory(Part):
    values: dict[str, str] = field(default_factory=dict)  # in JSON, for static/shell/memory.js


@route
def recall(project: Project) -> dict[str, str]:
    return project.part(Memory, "memory").values


@route
def remember(
    project: Project,
    key: Annotated[str, Field(max_length=100)],
    value: Annotated[str, Field(max_length=1_000_000)],
) -> None:
    recall(project)[key] = value
    project.history.has_work |= key.startswith("learn-")


@route
def undo(project: Project, page: str, redo: bool = False) -> Json:
    step = project.undo(page, redo)
    return {"action": step.action, "hasMoved": step.shown_before != step.shown_after}


@route
def flush(project: Project) -> None:
    project.save(at_once=True)


@route
def save_file(project: Project) -> Download:
    """A network keeps the examples that it learned, and one that was removed must not be shared."""
    names = [name for name in project.names() if re.fullmatch(r"\w+/own", name)]
    learners = [workspace_named(project, name) for name in names if project.peek(name, "learned")]
    left_out = [each.name for each in learners if getattr(each, "holds_removed_examples", False)]
    note = "A network that learned from removed examples was left out. It can learn again."
    return Download(f"my-project{SUFFIX}", project.to_file(left_out), (note,) * bool(left_out))


@route
def open_file(project: Project, file: InMemoryFile) -> None:
    project.open_file(file)


@route
def bring_back(project: Project, number: NonNegativeInt) -> None:
    """It changes places with a project that was replaced."""
    if number >= len(project.history.replaced):
        raise GlassnetError("That project is no longer kept.")
    project.replace_with(project.history.replaced[number], "bringing another back")


@route
def start_afresh(project: Project) -> None:
    project.clear()
