"""Everything that one user has made in the lab. It saves itself, and can go back a step."""

import json
import logging
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar, NamedTuple, TypeVar, cast
from urllib.parse import quote, unquote

from pydantic import ConfigDict

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json
from glassnet.lab.state.packing import Memo, pack, unpack
from glassnet.lab.state.store import Store, blobs_in, from_archive, to_archive
from glassnet.lab.state.upgrading import is_old, upgraded

MAX_UNDOS = 100
_MAX_NAME = 100


@dataclass(eq=False, kw_only=True)
class Part:
    """What one page remembers. Its fields are saved, and its other attributes are not.

    A field holds JSON's values, arrays, bytes, files, networks, models, and dataclasses of these.
    An array is replaced, and never changed in place.
    """

    name: str = ""

    __pydantic_config__: ClassVar[ConfigDict] = ConfigDict(arbitrary_types_allowed=True)

    def join(self, project: "Project") -> None:
        self.project = project

    @property
    def save_delay(self) -> float:
        """In seconds. Closing a tab ends the site's lab without warning, so this is short."""
        return 0.2

    def close(self, project: "Project") -> None:
        """Called when it leaves the memory."""


P = TypeVar("P", bound=Part)
T = TypeVar("T")


def new_id() -> str:
    return secrets.token_hex(6)


class Step(NamedTuple):
    action: str  # such as "remove a drawing"
    page: str
    parts: dict[str, str | None]  # packed, or None for one that was not there


class Project:
    def __init__(self, model: InMemoryFile | None, store: Path | None, folder: Path | None) -> None:
        self.model = model  # the one that the lab was started with
        self.folder = folder  # where models of the user's own data are saved
        self.page = ""  # the one that the user is on
        self.saves = 0  # how often the store's folder has changed
        self.undos: list[Step] = []
        self.redos: list[Step] = []
        self._store = Store(store)
        self._parts: dict[str, Part] = {}
        self._texts: dict[str, str | None] = {}
        self._memos: dict[str, Memo] = {}
        self._due: dict[str, float] = {}
        self._problem = self._loss = ""
        for file in [*self._store.names]:
            if file.endswith(".json"):
                self._texts[_name_of(file)] = self._store.read(file).decode(errors="replace")
        self._upgrade()

    def part(self, kind: type[P], name: str, **fields: Any) -> P:
        """The part of that name, which is made from `fields` on first use."""
        if name not in self._parts:
            self.add(self._restored(kind, name) or kind(name=name, **fields))
        self.touch(self._parts[name])
        return cast(P, self._parts[name])

    def add(self, part: Part) -> None:
        if len(quote(part.name, safe="")) > _MAX_NAME:
            raise GlassnetError(f"The lab has no {part.name[:_MAX_NAME]}.")
        self._parts[part.name] = part
        part.join(self)
        self.touch(part)

    def remove(self, name: str) -> None:
        self._put(name, None)

    def unload(self, name: str) -> None:
        """Free its memory. It is restored when next used."""
        self._put(name, self._packed(name))

    def peek(self, name: str, field: str) -> Any:
        """One plain field of a part, without the work of restoring it."""
        if name in self._parts:
            return getattr(self._parts[name], field, None)
        try:
            return json.loads(self._texts[name] or "")[field]
        except (ValueError, LookupError, TypeError):
            return None

    def names(self) -> list[str]:
        return sorted({*self._parts, *filter(self._texts.get, self._texts)})

    def loaded(self, kind: type[P]) -> list[P]:
        return [part for part in self._parts.values() if isinstance(part, kind)]

    def touch(self, part: Part) -> None:
        """It may have changed, so save it soon."""
        due = monotonic() + part.save_delay
        self._due[part.name] = min(self._due.get(part.name, due), due)

    def save(self, at_once: bool = False) -> float | None:
        """Save what is due. Gives the seconds until more is, or None if nothing waits."""
        due = [name for name, time in self._due.items() if at_once or time <= monotonic()]
        if due or at_once:
            for name in due:
                del self._due[name]
            self._flush(due)
        return max(min(self._due.values()) - monotonic(), 0) if self._due else None

    def undoable(self, action: str, *names: str) -> None:
        """Call this before changing or removing those parts."""
        self.undos = [*self.undos, self._step(action, self.page, names)][-MAX_UNDOS:]
        self.redos = []

    def undo(self, redo: bool = False) -> str:
        """Gives the page where that happened. What it takes back is kept, to go forward again."""
        source, other = (self.redos, self.undos) if redo else (self.undos, self.redos)
        if not source:
            raise GlassnetError(f"There is nothing to {'redo' if redo else 'undo'}.")
        step = source.pop()
        other.append(self._step(step.action, step.page, tuple(step.parts)))
        for name, text in step.parts.items():
            self._put(name, text)
        return step.page

    def report(self) -> Json:
        """What the page's frame shows, with every reply."""
        undo, redo = (steps[-1].action if steps else "" for steps in (self.undos, self.redos))
        return {"undo": undo, "redo": redo, "problem": self._problem or self._loss}

    def to_file(self) -> bytes:
        texts = {_file_of(name): text for name in self.names() if (text := self._packed(name))}
        blobs = {name: self._store.read(name) for name in blobs_in(texts.values())}
        return to_archive({name: text.encode() for name, text in texts.items()} | blobs)

    def open_file(self, file: InMemoryFile) -> None:
        files = from_archive(file)
        texts = {_name_of(n): each.decode() for n, each in files.items() if n.endswith(".json")}
        names = {*self.names(), *texts, "data.classes", "gestures.classes"}
        self.undoable("open a project", *names)
        for name in files.keys() - map(_file_of, texts):
            self._store.add_blob(files[name])
        for name in self.undos[-1].parts:
            self._put(name, texts.get(name))
        self._upgrade()

    def clear(self) -> None:
        """For the next person at this device, so nothing is left to undo."""
        self.undos, self.redos, self._loss = [], [], ""
        for name in self.names():
            self.remove(name)
        self._store.drop_blobs_unused_by([])
        self.save(at_once=True)

    def close(self) -> None:
        for part in self._parts.values():
            part.close(self)
        self.save(at_once=True)

    def _upgrade(self) -> None:
        for name in self.names():
            if is_old(name, self._texts[name] or "") and (old := self._restored(dict, name)):
                self._put(name, None)
                self._put((new := upgraded(name, old))["name"], pack(new, self._store, {}))

    def _restored(self, kind: type[T], name: str) -> T | None:
        if not (text := self._texts.get(name)):
            return None
        try:
            return unpack(kind, text, self._store, self._memos.setdefault(name, {}))
        except (ValueError, TypeError, LookupError, OSError):
            logging.getLogger(__name__).warning("Could not restore %s.", name, exc_info=True)
            self._loss = "Some saved work was damaged, and its page has started again."
            self._put(f"damaged-{name}", text)  # another version of glassnet may still read it
            self._put(name, None)
            return None

    def _step(self, action: str, page: str, names: tuple[str, ...]) -> Step:
        return Step(action, page, {name: self._packed(name) for name in names})

    def _packed(self, name: str) -> str | None:
        if name in self._parts:
            self._set_text(
                name, pack(self._parts[name], self._store, self._memos.setdefault(name, {}))
            )
        return self._texts.get(name)

    def _put(self, name: str, text: str | None) -> None:
        if part := self._parts.pop(name, None):
            part.close(self)
        self._memos.pop(name, None)
        self._set_text(name, text)
        self._due[name] = 0

    def _set_text(self, name: str, text: str | None) -> None:
        if text != self._texts.get(name):
            self._store.write(_file_of(name), None if text is None else text.encode())
            self._texts[name] = text

    def _flush(self, names: list[str]) -> None:
        self._problem = ""
        for name in names:
            with self._reporting_failure():
                self._packed(name)
        with self._reporting_failure():
            if self._store.has_changed:
                steps = [text for step in self.undos + self.redos for text in step.parts.values()]
                self._store.drop_blobs_unused_by(filter(None, [*self._texts.values(), *steps]))
            self.saves += self._store.flush()

    @contextmanager
    def _reporting_failure(self) -> Iterator[None]:
        """Whatever goes wrong with saving, the lab goes on."""
        try:
            yield
        except Exception as error:
            logging.getLogger(__name__).debug("Could not save.", exc_info=error)
            self._problem = f"Your work cannot be kept on this device, so save the project. {error}"


def _file_of(name: str) -> str:
    return f"{quote(name, safe='')}.json"


def _name_of(file: str) -> str:
    return unquote(file.removesuffix(".json"))
