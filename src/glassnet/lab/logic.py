"""The lab as its hosts see it: a message in, a reply out, and training a slice at a time."""

import json
import logging
import sys
from collections.abc import Callable, Generator
from contextlib import nullcontext
from functools import cache
from inspect import Parameter, signature
from itertools import count
from pathlib import Path
from time import monotonic
from typing import Any, get_type_hints

from pydantic import BaseModel, ConfigDict, ValidationError, create_model

from glassnet.engine import lend_product
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Download, for_page, safe_name
from glassnet.lab.pages import load_page, route_named, workspace_named
from glassnet.lab.state.project import Project
from glassnet.lab.state.run import SLICE_SECONDS, Apart
from glassnet.lab.state.workspace import Workspace
from glassnet.training.slices import Steps

_STRICT = ConfigDict(allow_inf_nan=False, extra="forbid")
_SUPPLIED = ("project", "workspace", "classes", "file")
_ADVICE = {
    **dict.fromkeys(("int_parsing", "int_from_float", "int_type"), "It takes a whole number."),
    **dict.fromkeys(("float_parsing", "float_type", "finite_number"), "It takes a number."),
    "greater_than": "It must be above {gt:g}.",
    "greater_than_equal": "The least is {ge:g}.",
    "less_than_equal": "The most is {le:g}.",
    "string_too_short": "It cannot be empty.",
    "string_too_long": "It takes up to {max_length:,} characters.",
}
_ELSEWHERE, _MAX_WINDOWS = "The lab is now open in another window.", 1_000
_MAX_UNFINISHED = 32  # a page that closes leaves its own behind
_PEN_SECONDS = 0.25  # after an input, for this long, training leaves most of the time to the next
_PEN_REST = 4  # in multiples of the slice before


class Lab:
    """A host makes one call at a time. It may allow others while `apart` is entered, which is
    around long arithmetic that no message touches. The project is kept in `store`, and models of
    users' data are also saved in `folder`.
    """

    def __init__(
        self,
        model: InMemoryFile | None = None,
        store: Path | None = None,
        folder: Path | None = None,
        apart: Apart = nullcontext,
    ) -> None:
        self.project = Project(model, store, folder)
        self._apart = apart
        self._windows = [""]  # the last to arrive has the project
        self._unfinished: dict[int, Steps[Any]] = {}
        self._tickets = count(1)
        if sys.platform == "emscripten":
            lend_product()

    def handle(self, route: str, message: str, content: bytes = b"") -> tuple[str, bytes]:
        """The reply is JSON, with a "result" or an "error", and the content of a file to save.

        Or it has a "ticket", which the page sends back to have more of the work done.
        """
        try:
            arguments = json.loads(message)
            if (window := str(arguments.pop("window", ""))) not in self._windows:
                self._windows = [*self._windows[-_MAX_WINDOWS:], window]
            if window != self._windows[-1]:
                return json.dumps({"error": _ELSEWHERE, "isElsewhere": True}), b""
            try:
                result, content = self._slice(route, arguments, content), b""
            finally:
                self.project.end_step()
            if isinstance(result, Generator):
                self._unfinished[ticket := next(self._tickets)] = result
                if len(self._unfinished) > _MAX_UNFINISHED:
                    del self._unfinished[min(self._unfinished)]
                return json.dumps({"ticket": ticket}), b""
            if isinstance(result, Download):
                content, notes = result.content, [*map(for_page, result.notes)]
                result = {"name": safe_name(result.name), "notes": notes}
            reply = {"result": result, "project": self.project.report()}
            return json.dumps(reply, allow_nan=False), content
        except Exception as error:
            return json.dumps({"error": _in_words(error), "project": self.project.report()}), b""

    def work(self) -> float | None:
        """Save, or train a little. Gives the seconds until there is more to do, if there is."""
        saves, to_save = self.project.saves, self.project.save()
        if self.project.saves > saves:
            return 0
        return min((wait for wait in (self._train(), to_save) if wait is not None), default=None)

    def status_of(self, workspace: str) -> str | None:
        """Of its run, if it is in memory."""
        loaded = self.project.loaded(Workspace)
        return next((each.run.status for each in loaded if each.name == workspace), None)

    def close(self) -> None:
        self.project.close()

    def _train(self) -> float | None:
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
        self.project.touch(workspace)
        return 0

    def _slice(self, route: str, message: dict[str, Any], content: bytes) -> Any:
        """The route's result, or its generator if time is up."""
        end = monotonic() + SLICE_SECONDS
        if "ticket" not in message:
            work = self._call(route, message, content)
        elif (work := self._unfinished.pop(message["ticket"], None)) is None:
            raise GlassnetError("The lab had too much to do at once. Try again.")
        try:
            while isinstance(work, Generator):
                next(work)
                if monotonic() > end:
                    break
        except StopIteration as stop:
            return stop.value
        return work

    def _call(self, route: str, message: dict[str, Any], content: bytes) -> Any:
        function = route_named(route)
        wanted = signature(function).parameters
        workspace, classes, file = (str(message.pop(name, "")) for name in _SUPPLIED[1:])
        arguments = dict(_arguments_of(function)(**message))
        if "project" in wanted:
            arguments["project"] = self.project
        if "workspace" in wanted:
            arguments["workspace"] = workspace_named(self.project, workspace)
        if "classes" in wanted:
            arguments["classes"] = load_page(classes).CLASSES.of(self.project)
        if "file" in wanted:
            arguments["file"] = InMemoryFile(safe_name(file), content)
        return function(**arguments)


@cache
def _arguments_of(function: Callable[..., Any]) -> type[BaseModel]:
    hints = get_type_hints(function, include_extras=True)
    fields: dict[str, Any] = {
        name: (hints[name], ... if each.default is Parameter.empty else each.default)
        for name, each in signature(function).parameters.items()
        if name not in _SUPPLIED
    }
    return create_model("Arguments", __config__=_STRICT, **fields)


def _in_words(error: Exception) -> str:
    if isinstance(error, GlassnetError):
        return for_page(error.note)
    if isinstance(error, ValidationError):
        first = error.errors()[0]
        if isinstance(cause := first.get("ctx", {}).get("error"), GlassnetError):
            return for_page(cause.note)
        field = next((part for part in reversed(first["loc"]) if isinstance(part, str)), "message")
        advice = _ADVICE.get(first["type"], "").format(**first.get("ctx", {}))
        return f"Check the {field.replace('_', ' ')}. {advice}".strip()
    if isinstance(error, ModuleNotFoundError) and sys.platform == "emscripten":
        return f"That needs the installed glassnet: a browser cannot run {error.name}."
    if isinstance(error, MemoryError):
        return "The lab ran out of memory. Try something smaller."
    logging.getLogger(__name__).error("The lab failed.", exc_info=error)
    return "glassnet itself went wrong. Its terminal, or the browser's console, has the details."
