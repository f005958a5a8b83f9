"""A module for each page, which is imported when the page first calls.

Each public function of a page is a route, called as "module/function". The message holds its
arguments, which are checked against their annotations. The lab supplies `project`, the named
`workspace` or page's `classes`, and the uploaded `file`.

Long work is a generator. Other messages are answered where it yields.
"""

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from inspect import isfunction
from types import ModuleType
from typing import Any

from glassnet.errors import GlassnetError
from glassnet.lab.state.project import Project
from glassnet.lab.state.workspace import Workspace


def load_page(name: str) -> ModuleType:
    """The page of a route or of a workspace, such as "piet/run" or "counter/register"."""
    page = name.partition("/")[0]
    try:
        if page.isalpha():
            return import_module(f"{__name__}.{page}")
    except ModuleNotFoundError as error:
        if error.name != f"{__name__}.{page}":
            raise
    raise GlassnetError(f"The lab has no page {page}.")


def route_named(route: str) -> Callable[..., Any]:
    page, name = load_page(route), route.partition("/")[2]
    found = vars(page).get(name)
    if name.startswith("_") or not isfunction(found) or found.__module__ != page.__name__:
        raise GlassnetError(f"The lab has no {route}. Reload the page.")
    return found


def workspace_named(project: Project, name: str, **fields: Any) -> Workspace:
    kind: type[Workspace] = load_page(name).WORKSPACE
    return project.part(kind, name, **fields)


def all_workspaces(project: Project) -> list[Workspace]:
    """It brings each into memory, but for any that is damaged."""
    found = []
    for name in project.names():
        with suppress(GlassnetError):
            if project.peek(name, "runs"):
                found.append(workspace_named(project, name))
    return found
