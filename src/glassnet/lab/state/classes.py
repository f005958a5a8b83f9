"""Examples in classes that the user names. A page gives only what is particular to its kind."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.files import File, zipped
from glassnet.lab.messages import Download, Json, for_page
from glassnet.lab.state.project import Part, Project, new_id
from glassnet.lab.state.workspace import Workspace
from glassnet.wording import counted, plural

# What no folder's name may hold is written as its full-width twin, which looks the same.
TWINS = {ord(sign): ord(sign) + 0xFEE0 for sign in '<>:"/\\|?*.'}


def folder_name(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*]|^\.|\.$', lambda sign: sign[0].translate(TWINS), name)


@dataclass(frozen=True, eq=False)
class Example:
    value: Any  # an array, bytes or a text
    take: str = field(default_factory=new_id)  # near copies share it, as a burst's frames do
    id: str = field(default_factory=new_id)

    @cached_property
    def digest(self) -> bytes:
        return hashlib.sha256(np.asarray(self.value).tobytes()).digest()


@dataclass(frozen=True, eq=False)
class Class:
    name: str
    examples: list[Example] = field(default_factory=list)
    icon: str = ""
    id: str = field(default_factory=new_id)


@dataclass(eq=False, kw_only=True)
class Classes(Part):
    """A page subclasses this, and names that CLASSES."""

    classes: list[Class]  # replaced, and never changed in place
    has_sample: bool = False  # for which the page then gives credit

    page: ClassVar[str]
    nouns: ClassVar[tuple[str, str]] = ("example", "class")
    first_names: ClassVar[tuple[str, ...]] = ("class 1", "class 2")
    sample: ClassVar[File | None] = None  # unless its page sends it
    limits: ClassVar[tuple[int, int]] = (1_000, 20)  # of examples and of classes

    def thumbnail(self, value: Any) -> Any:
        """What the page needs to show an example, in JSON's values."""
        return value

    def read_file(self, file: File) -> tuple[list[Class], Sequence[str]]:
        """Its examples, and notes. Those that the file gives no class are in one with no name."""
        raise GlassnetError(f"This page cannot open {file}.")

    def key(self, name: str) -> str:
        """What two names share if they count as one, as they would as folders."""
        return folder_name(name).casefold()

    @classmethod
    def of(cls, project: Project) -> Self:
        return project.part(cls, f"{cls.page}.classes", classes=[*map(Class, cls.first_names)])

    @property
    def examples(self) -> list[Example]:
        return [example for each in self.classes for example in each.examples]

    def holds(self, examples: Iterable[Example]) -> bool:
        return {each.digest for each in examples} <= {each.digest for each in self.examples}

    def named(self, name: str) -> Class | None:
        return next((c for c in self.classes if self.key(c.name) == self.key(name)), None)

    def get(self, id: str) -> Class:
        if found := next((each for each in self.classes if each.id == id), None):
            return found
        raise GlassnetError(f"That {self.nouns[1]} is no longer there.")

    def report(self, *notes: str) -> Json:
        return {
            "classes": [
                vars(each) | {"examples": [{"id": e.id, "take": e.take} for e in each.examples]}
                for each in self.classes
            ],
            "nouns": self.nouns,
            "hasSample": self.has_sample,
            "workspace": f"{self.page}/own" * (f"{self.page}/own" in self.project.names()),
            "notes": [*map(for_page, notes)],
        }

    def add(self, to: str, value: Any, take: str = "") -> Json:
        """To the class with that id. Examples that name the same `take` stay together."""
        added = Class(self.get(to).name, [Example(value, take or new_id())])
        return self.change(f"add a {self.nouns[0]}", [*self.classes, added], burst=take)

    def add_file(self, file: File, to: str = "") -> Json:
        """Add what is not here yet. Only the empty classes of an untouched page make way."""
        (found, notes), known = self.read_file(file), {each.digest for each in self.examples}
        is_named = all(each.name for each in found)
        if not is_named and not to:
            raise GlassnetError(f"Drop {file.name} on the {self.nouns[1]} that it belongs to.")
        is_untouched = not known and self.first_names == tuple(c.name for c in self.classes)
        classes, added = [] if is_untouched and is_named else [*self.classes], 0
        for each in found:
            new = [example for example in each.examples if example.digest not in known]
            classes.append(Class(each.name or self.get(to).name, new, each.icon))
            added += len(new)
        said = f"Added {counted(added, f'new {self.nouns[0]}')} from {file.name}."
        return self.change(f"open {file.name}", classes, said, *notes)

    def as_zip(self, name: str, files_of: Callable[[list[Example]], dict[str, bytes]]) -> Download:
        """A folder of files for each class, as `glassnet train` takes them."""
        if not self.examples:
            raise GlassnetError(f"There are no {self.nouns[0]}s yet.")
        files = {
            f"{folder_name(each.name)}/{path}": content
            for each in self.classes
            for path, content in files_of(each.examples).items()
        }
        return Download(name, zipped(files, level=0))

    def update(self, action: str, id: str, **changes: Any) -> Json:
        new = replace(self.get(id), **changes)
        return self.change(action, [new if each.id == id else each for each in self.classes])

    def change(self, action: str, classes: list[Class], *notes: str, burst: str = "") -> Json:
        """Take those classes in place of these. One that repeats a name joins the first."""
        merged: dict[str, Class] = {}
        for each in classes:
            first = merged.get(self.key(each.name), replace(each, examples=[]))
            merged[self.key(each.name)] = replace(first, examples=first.examples + each.examples)
        if sum(len(c.examples) for c in classes) > self.limits[0] or len(merged) > self.limits[1]:
            most = ", in up to ".join(map(counted, self.limits, self.nouns))
            raise GlassnetError(f"The page holds up to {most}. `glassnet train` takes more.")
        self.project.undoable(action, self.name, burst=burst)
        self.classes = [*merged.values()]
        return self.report(*notes)


@dataclass(eq=False, kw_only=True)
class ClassesWorkspace(Workspace):
    """A network of a page's classes, called "page/own". Its `read_dataset` reads `learned`."""

    learned: list[Class] = field(default_factory=list)  # as they were, which keeps the network
    basis: str = field(default_factory=new_id)

    kind: ClassVar[type[Classes]]

    def __post_init__(self) -> None:
        if not self.learned:  # also when a late question finds it undone
            raise GlassnetError(f"There are no {self.kind.nouns[0]}s to learn from yet.")
        super().__post_init__()

    @property
    def is_stale(self) -> bool:
        return _taught(self.learned) != _taught(self.kind.of(self.project).classes)

    @property
    def taught(self) -> list[Class]:
        """Those that have examples."""
        if len(classes := [each for each in self.learned if each.examples]) < 2:
            examples, kinds = map(plural, self.kind.nouns)
            raise GlassnetError(f"Learning needs {examples} of at least two {kinds}.")
        return classes

    def to_share(self) -> Self | None:
        learned = [example for each in self.learned for example in each.examples]
        return self if self.kind.of(self.project).holds(learned) else None

    def up_to_date(self) -> Workspace:
        if not self.is_stale:
            return self
        vars(self).pop("dataset", None)  # A browser never gives back the memory that two took.
        new = type(self)(name=self.name, learned=self.kind.of(self.project).classes, pace=self.pace)
        new.carry_on_from(self)
        self.project.add(new)
        return new


def _taught(classes: list[Class]) -> object:
    return [(c.name, c.icon, [e.digest for e in c.examples]) for c in classes if c.examples]
