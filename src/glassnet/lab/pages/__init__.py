"""Each page's routes, in a module that is imported when the page first calls."""

from importlib import import_module
from types import ModuleType
from typing import Any

from glassnet.errors import GlassnetError
from glassnet.lab.state.project import Project
from glassnet.lab.state.workspace import Workspace


def load_page(name: str) -> ModuleType:
    """The page of a route or of a workspace, such as "piet/run" or "counter/register"."""
    page = name.partition("/")[0]
    try:
        if page.isidentifier():
            return import_module(f"{__name__}.{page}")
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{page}":
            raise
    raise GlassnetError(f"The lab has no page {page}.")


def workspace_named(project: Project, name: str, **fields: Any) -> Workspace:
    kind: type[Workspace] = load_page(name).WORKSPACE
    return project.part(kind, name, **fields)
