"""What a random walk through the lab must find. It knows only the rules."""

import os
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

IS_LONG = bool(os.environ.get("LONG_WALK"))
SEED = int(os.environ.get("WALK_SEED", 0))
STORED = (Path(__file__).parents[1] / "stored" / "lab" / "1" / "file.glassnet").read_bytes()


@dataclass
class Place:
    """A page, or one problem of a page."""

    content: object = None  # None until it has been seen
    undos: list = field(default_factory=list)
    redos: list = field(default_factory=list)

    def change(self, content, burst=""):
        if content != self.content:
            if not (burst and self.undos and self.undos[-1][1] == burst and not self.redos):
                self.undos.append((self.content, burst))
            self.content, self.redos = content, []

    def go_back(self, redo):
        source, other = (self.redos, self.undos) if redo else (self.undos, self.redos)
        other.append((self.content, ""))
        self.content, _ = source.pop()


def new_project(contents=()):
    return defaultdict(Place, {name: Place(each.content) for name, each in dict(contents).items()})
