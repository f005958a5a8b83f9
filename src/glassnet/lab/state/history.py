"""What Undo and Redo can bring back. Each page has its own steps, and each of its problems."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import NamedTuple

from glassnet.lab.state.store import Store, blobs_in

FILE = "history.json"
MAX_STEPS, MAX_REPLACED = 100, 5
MAX_BYTES = 50_000_000  # beyond the project's own, since the site loads its whole store


class Step(NamedTuple):
    action: str  # such as "remove a drawing"
    page: str
    parts: dict[str, str | None]  # the blob of each as it was, or None if it was not there
    shown_before: str = ""  # the page's workspace
    shown_after: str = ""  # it is offered only while this is showing
    burst: str = ""


class History:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._blobs: dict[str, set[str]] = {}  # that a part's blob refers to
        self.undos: list[Step] = []
        self.redos: list[Step] = []
        self.replaced: list[Step] = []  # whole projects, by the opening of another
        self.has_work = bool(store.names)
        with suppress(OSError, ValueError, TypeError):  # the project is whole without it
            self.has_work, *lists = json.loads(store.read(FILE))
            self.undos, self.redos, self.replaced = ([Step(*s) for s in each] for each in lists)
        self._saved = self._text() if store.names else ""

    @property
    def has_changed(self) -> bool:
        return self._text() != self._saved

    def offered(self, shown: Mapping[str, str], redo: bool = False) -> dict[str, Step]:
        """The latest step of each page, among those that the page now shows."""
        steps = self.redos if redo else self.undos
        return {each.page: each for each in steps if each.shown_after == shown.get(each.page, "")}

    def add(self, step: Step) -> None:
        places = {(step.page, step.shown_before), (step.page, step.shown_after)}
        self.redos = [
            each
            for each in self.redos
            if (each.page, each.shown_after) not in places and not each.parts.keys() & step.parts
        ]
        self.undos, self.has_work = [*self.undos, step], True

    def start_anew(self, before: Step, other: Step) -> None:
        """The other project has taken the place of the one before."""
        kept = [each for each in self.replaced if each is not other] + [before] * self.has_work
        self.undos, self.redos, self.replaced, self.has_work = [], [], kept[-MAX_REPLACED:], True

    def save(self, in_use: set[str]) -> set[str]:
        """Forget the oldest steps, but never a page's last. Gives the blobs that must stay."""
        needed, size = in_use | self._blobs_of(self.replaced + self.redos), 0
        counts, kept = Counter[str](), []
        for step in reversed(self.undos):
            counts[step.page] += 1
            size += sum(map(self._store.size, blobs := self._blobs_of([step]) - needed))
            if counts[step.page] == 1 or (counts[step.page] <= MAX_STEPS and size <= MAX_BYTES):
                kept.append(step)
                needed |= blobs
        self.undos = kept[::-1]
        self._blobs = {name: blobs for name, blobs in self._blobs.items() if name in needed}
        if self.has_changed and self._store.names:
            self._saved = self._text()
            self._store.write(FILE, self._saved.encode())
        return needed

    def _text(self) -> str:
        return json.dumps([self.has_work, self.undos, self.redos, self.replaced])

    def _blobs_of(self, steps: Iterable[Step]) -> set[str]:
        names = {name for step in steps for name in step.parts.values() if name}
        for name in (names - self._blobs.keys()) & self._store.names:
            self._blobs[name] = blobs_in([self._store.read(name).decode(errors="replace")])
        return names.union(*(self._blobs.get(name, ()) for name in names))
