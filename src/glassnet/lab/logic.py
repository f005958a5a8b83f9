"""The lab as its hosts see it: a message in, a reply out, and training a slice at a time."""

import json
import logging
from contextlib import nullcontext
from functools import cache
from inspect import signature
from pathlib import Path
from time import monotonic
from typing import Any

from pydantic import ConfigDict, ValidationError, validate_call

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import ROUTES, Download, for_page, safe_name
from glassnet.lab.pages import load_page, workspace_named
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import Apart
from glassnet.lab.state.workspace import Workspace

_STRICT = ConfigDict(arbitrary_types_allowed=True, allow_inf_nan=False)
_PEN_SECONDS = 0.25  # after an input, for this long, training leaves most of the time to the next
_PEN_REST = 4  # in multiples of the slice before


class Lab:
    """A host makes one call at a time. It may allow others while `apart` is entered, which is
    around long arithmetic that no message touches. Models of users' data are saved in `folder`.
    """

    def __init__(
        self,
        model: InMemoryFile | None = None,
        store: Path | None = None,
        folder: Path | None = None,
        apart: Apart = nullcontext,
    ) -> None:
        self.project = Project(model, folder)
        self.saves = 0
        self._apart = apart

    def handle(self, route: str, message: str, content: bytes = b"") -> tuple[str, bytes]:
        """The reply is JSON, with a "result" or an "error", and the content of a file to save."""
        try:
            result = self._call(route, json.loads(message), content)
            if not isinstance(result, Download):
                return json.dumps({"result": result}, allow_nan=False), b""
            about = {"name": safe_name(result.name), "notes": [*map(for_page, result.notes)]}
            return json.dumps({"result": about}), result.content
        except Exception as error:
            return json.dumps({"error": _in_words(error)}), b""

    def work(self) -> float | None:
        """Train a little. Gives the seconds until there is more to do, or None if there is not."""
        busy = [each for each in self.project.loaded(Workspace) if each.run.is_busy]
        if not busy:
            return None
        workspace, started = min(busy, key=lambda each: each.run.due), monotonic()
        run = workspace.run
        if started < run.due:
            return run.due - started
        try:
            run.advance(workspace.pace, self._apart)
            if not run.is_busy:
                workspace.on_rest(run, self.project)
        except Exception as error:
            run.status, run.problem = "failed", _in_words(error)
        if monotonic() < workspace.tried_at + _PEN_SECONDS:
            run.due = max(run.due, monotonic() + _PEN_REST * min(monotonic() - started, 0.05))
        return 0

    def close(self) -> None:
        self.project.close()

    def _call(self, route: str, arguments: dict[str, Any], content: bytes) -> Any:
        load_page(route)
        if route not in ROUTES:
            raise GlassnetError(f"The lab has no {route}. Reload the page.")
        wanted = signature(ROUTES[route]).parameters
        if "project" in wanted:
            arguments["project"] = self.project
        if "workspace" in wanted:
            arguments["workspace"] = workspace_named(self.project, str(arguments.get("workspace")))
        if "file" in wanted:
            arguments["file"] = InMemoryFile(safe_name(str(arguments.get("file"))), content)
        return _checking(route)(**arguments)


@cache
def _checking(route: str) -> Any:
    return validate_call(config=_STRICT)(ROUTES[route])


def _in_words(error: Exception) -> str:
    if isinstance(error, GlassnetError):
        return for_page(error.note)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        field = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "message")
        return f"Check the {field.replace('_', ' ')}. {first['msg']}."
    if isinstance(error, MemoryError):
        return "The lab ran out of memory. Try something smaller."
    logging.getLogger(__name__).error("The lab failed.", exc_info=error)
    return "glassnet itself went wrong. Its terminal, or the browser's console, has the details."
