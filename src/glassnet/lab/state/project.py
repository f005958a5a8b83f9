"""Everything that one user has made in the lab."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, cast

from glassnet.files import InMemoryFile


@dataclass(eq=False, kw_only=True)
class Part:
    """What one page remembers."""

    name: str = ""

    def close(self, project: "Project") -> None:
        """Called when it leaves the memory."""


P = TypeVar("P", bound=Part)


class Project:
    def __init__(self, model: InMemoryFile | None, folder: Path | None) -> None:
        self.model = model  # the one that the lab was started with
        self.folder = folder  # where models of the user's own data are saved
        self._parts: dict[str, Part] = {}

    def part(self, kind: type[P], name: str, **fields: Any) -> P:
        """The part of that name, which is made from `fields` on first use."""
        if name not in self._parts:
            self.add(kind(name=name, **fields))
        return cast(P, self._parts[name])

    def add(self, part: Part) -> None:
        self._parts[part.name] = part

    def names(self) -> list[str]:
        return list(self._parts)

    def loaded(self, kind: type[P]) -> list[P]:
        return [part for part in self._parts.values() if isinstance(part, kind)]

    def remove(self, name: str) -> None:
        if part := self._parts.pop(name, None):
            part.close(self)

    def close(self) -> None:
        for part in self._parts.values():
            part.close(self)
