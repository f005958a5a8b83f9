"""Everything that one user has made in the lab. It saves itself, and can go back a step."""

import json
import logging
import re
import secrets
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any, ClassVar, Self, TypeVar, cast
from urllib.parse import quote, unquote

from pydantic import ConfigDict

from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.lab.messages import Json
from glassnet.lab.state.history import FILE, History, Step
from glassnet.lab.state.packing import Memo, pack, unpack
from glassnet.lab.state.store import Store, blobs_in, from_archive, to_archive
from glassnet.lab.state.upgrading import is_old, upgraded
from glassnet.training.slices import Steps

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

    def to_share(self) -> Self | None:
        """What a project's file takes of it, which must hold no example that was removed."""
        return self

    def keep_place(self, before: Self) -> None:
        """Called when Undo has put it back, to take over what the user was only looking at."""


@dataclass(eq=False, kw_only=True)
class Places(Part):
    shown: dict[str, str] = field(default_factory=dict)  # each page's workspace
    opened: tuple[str, str] = ("", "")  # the digest and workspace of the lab's own model


P = TypeVar("P", bound=Part)
T = TypeVar("T")


def new_id() -> str:
    return secrets.token_hex(6)


class Project:
    def __init__(self, model: InMemoryFile | None, store: Path | None, folder: Path | None) -> None:
        self.model = model  # the one that the lab was started with
        self.folder = folder  # where models of the user's own data are saved
        self.saves = 0  # how often the store's folder has changed
        # Wraps the steps that read one of glassnet's large files, which the site must first fetch.
        self.borrowing: Callable[[Path, Iterator[Any]], Iterator[Any]] = lambda file, steps: steps
        self._store = Store(store)
        self.history = History(self._store)
        self._begun: Step | None = None  # in the message that is being answered
        self._parts: dict[str, Part] = {}
        self._texts: dict[str, str | None] = {}
        self._memos: dict[str, Memo] = {}
        self._due: dict[str, float] = {}
        self._problem = self._loss = ""
        for file in self._store.names - {FILE}:
            if file.endswith(".json"):
                self._texts[_name_of(file)] = self._store.read(file).decode(errors="replace")
        self._upgrade()

    def part(self, kind: type[P], name: str, **fields: Any) -> P:
        """The part of that name, which is made from `fields` on first use."""
        if name not in self._parts:
            self.add(self._restored(kind, name) or kind(name=name, **fields))
        self.touch(self._parts[name])
        return cast(P, self._parts[name])

    @property
    def places(self) -> Places:
        return self.part(Places, "places")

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

    def peek(self, name: str, key: str) -> Any:
        """One plain field of a part, without the work of restoring it."""
        if name in self._parts:
            return getattr(self._parts[name], key, None)
        try:
            return json.loads(self._texts[name] or "")[key]
        except (ValueError, LookupError, TypeError, RecursionError):
            return None

    def names(self) -> list[str]:
        return sorted({*self._parts, *filter(self._texts.get, self._texts)})

    def loaded(self, kind: type[P]) -> list[P]:
        return [part for part in self._parts.values() if isinstance(part, kind)]

    def touch(self, part: Part, anew: bool = False) -> None:
        """It may have changed, so save it soon. Its delay may begin `anew`, if that has grown."""
        due = monotonic() + part.save_delay
        self._due[part.name] = due if anew else min(self._due.get(part.name, due), due)

    def save(self, at_once: bool = False) -> float | None:
        """Save what is due. Gives the seconds until more is, or None if nothing waits."""
        due = [name for name, time in self._due.items() if at_once or time <= monotonic()]
        if due or at_once:
            for name in due:
                del self._due[name]
            self._flush(due)
        return max(min(self._due.values()) - monotonic(), 0) if self._due else None

    def undoable(self, action: str, *names: str, burst: str = "") -> None:
        """Call this before changing or removing those parts. The first name begins with its page.

        One message makes one step. So does a row of them that give the same `burst`.
        """
        page = re.split("[./]", names[0])[0]
        last = self.history.offered(self._shown).get(page)
        if burst and last and last.burst == burst and page not in self._offered(redo=True):
            return
        begun = self._begun or Step(action, page, {}, self._shown.get(page, ""), burst=burst)
        self._begun = begun._replace(parts=self._kept(names) | begun.parts)

    def end_step(self) -> None:
        """After each message. What it did not change needs no undoing."""
        step, self._begun = self._begun, None
        if step:
            now, shown = self._kept(step.parts), self._shown.get(step.page, "")
            parts = {name: blob for name, blob in step.parts.items() if blob != now[name]}
            if parts or shown != step.shown_before:
                self.history.add(step._replace(parts=parts, shown_after=shown))

    def undo(self, page: str, redo: bool = False) -> Step:
        """What it takes back is kept, to go forward again."""
        if not (step := self.history.offered(self._shown, redo).get(page)):
            raise GlassnetError(f"There is nothing to {'redo' if redo else 'undo'} on this page.")
        before = [self._parts[name] for name in step.parts if name in self._parts]
        undone = Step(step.action, page, self._swap(step), step.shown_after, step.shown_before)
        source, other = (self.history.undos, self.history.redos)[:: -1 if redo else 1]
        source[:] = [each for each in source if each is not step]
        other.append(undone)
        if step.shown_before != step.shown_after:
            self.places.shown[page] = step.shown_before
        for old in before:
            if new := self._restored(type(old), old.name):
                self.add(new)
                new.keep_place(old)
        return step

    def report(self) -> Json:
        """What the page's frame shows, with every reply."""
        return {
            "undo": self._offered(),
            "redo": self._offered(redo=True),
            "replaced": [each.action for each in self.history.replaced],
            "hasWork": self.history.has_work,
            "problem": self._problem or self._loss,
        }

    def to_file(self) -> Steps[bytes]:
        """As it is now, whatever changes between the steps. Each loaded part says what goes in."""
        packed = {name: self._packed(name) for name in self.names()}
        for name, part in [*self._parts.items()]:
            if (shared := part.to_share()) is not part:
                packed[name] = pack(shared, self._store, {}) if shared else None
        texts = {_file_of(name): text for name, text in packed.items() if text}
        blobs = {name: self._store.read(name) for name in blobs_in(texts.values())}
        return to_archive({name: text.encode() for name, text in texts.items()} | blobs)

    def open_file(self, file: InMemoryFile) -> None:
        blobs = {name: self._store.add_blob(each) for name, each in from_archive(file).items()}
        parts = {_name_of(n): blobs[n] for n in blobs.keys() - {FILE} if n.endswith(".json")}
        self.replace_with(Step("", "", {**parts}), f"opening {file.name}")

    def replace_with(self, other: Step, action: str) -> None:
        """A whole project. This one is kept, under the action that replaced it."""
        before = self._swap(other._replace(parts=dict.fromkeys(self.names()) | other.parts))
        self.history.start_anew(Step(action, "", before), other)
        self._loss = ""
        self._upgrade()

    def clear(self) -> None:
        """For the next person at this device, so nothing is left to undo."""
        for name in self.names():
            self.remove(name)
        self._store.write(FILE, None)
        self._store.keep_blobs(set())
        self.history, self._loss = History(self._store), ""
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
        except (ValueError, TypeError, LookupError, OSError, RecursionError):
            logging.getLogger(__name__).warning("Could not restore %s.", name, exc_info=True)
            self._loss = "Some saved work was damaged, and its page has started again."
            self._put(f"damaged-{name}", text)  # another version of glassnet may still read it
            self._put(name, None)
            return None

    @property
    def _shown(self) -> dict[str, str]:
        shown = self.peek("places", "shown")
        return shown if isinstance(shown, dict) else {}

    def _offered(self, redo: bool = False) -> dict[str, str]:
        return {page: step.action for page, step in self.history.offered(self._shown, redo).items()}

    def _kept(self, names: Iterable[str]) -> dict[str, str | None]:
        texts = {name: self._packed(name) for name in names}
        return {name: text and self._store.add_blob(text.encode()) for name, text in texts.items()}

    def _swap(self, step: Step) -> dict[str, str | None]:
        """Put the step's parts in place, and give those that were there."""
        texts = {n: blob and self._store.read(blob).decode() for n, blob in step.parts.items()}
        before = self._kept(texts)
        for name, text in texts.items():
            self._put(name, text)
        return before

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
            if self._store.has_changed or self.history.has_changed:
                in_use = blobs_in(filter(None, self._texts.values()))
                self._store.keep_blobs(self.history.save(in_use))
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
