"""What the server remembers for each browser tab. A tab keeps its name across reloads."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Annotated, Protocol, TypeVar, cast, runtime_checkable

from fastapi import Depends, Header, Request

from glassnet.errors import GlassnetError
from glassnet.model import Model

MAX_TABS = 32
_ABANDONED_SECONDS = 180  # an open tab calls at least once a minute

State = TypeVar("State")


@runtime_checkable
class Closable(Protocol):
    def close(self) -> None: ...


@dataclass(frozen=True)
class Setup:
    """How the lab was started."""

    folder: Path  # where models of the user's own data are kept
    model: Model | None = None  # the one to open with
    model_name: str = ""


class Tab:
    def __init__(self, setup: Setup) -> None:
        self.setup = setup
        self.last_seen = monotonic()
        self._states: dict[type, object] = {}

    def state(self, kind: type[State]) -> State:
        """This tab's one instance of a class, made on first use. It may have a `close` method."""
        if kind not in self._states:
            self._states.setdefault(kind, kind())
        return cast(State, self._states[kind])

    def close(self) -> None:
        for state in list(self._states.values()):
            if isinstance(state, Closable):
                state.close()


class Tabs:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._tabs: dict[str, Tab] = {}
        self._lock = threading.Lock()

    def __iter__(self) -> Iterator[Tab]:
        with self._lock:
            return iter(list(self._tabs.values()))

    def find(self, name: str) -> Tab:
        with self._lock:
            if name not in self._tabs:
                self._make_room()
                self._tabs[name] = Tab(self._setup)
            self._tabs[name].last_seen = monotonic()
            return self._tabs[name]

    def _make_room(self) -> None:
        if len(self._tabs) < MAX_TABS:
            return
        oldest = min(self._tabs, key=lambda name: self._tabs[name].last_seen)
        if monotonic() - self._tabs[oldest].last_seen < _ABANDONED_SECONDS:
            raise GlassnetError(
                f"The lab is open in {MAX_TABS} tabs, which is the limit."
                " Close some, and reload this one in three minutes."
            )
        self._tabs.pop(oldest).close()


async def _current_tab(
    request: Request, x_lab_tab: Annotated[str, Header(pattern=r"^[\w-]{1,64}$")]
) -> Tab:
    """Another site cannot send this header: a browser would first ask the lab's permission."""
    tabs: Tabs = request.app.state.tabs
    return tabs.find(x_lab_tab)


CurrentTab = Annotated[Tab, Depends(_current_tab)]
