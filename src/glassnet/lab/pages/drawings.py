"""The examples that a user draws, in classes that the user names."""

import io
import itertools
import re
import zipfile
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import NonNegativeInt, StringConstraints

from glassnet.data.tables.cells.spelling import tidy
from glassnet.errors import GlassnetError
from glassnet.files import InMemoryFile
from glassnet.imaging import png
from glassnet.kinds.pictures.encoder import looks_like_mnist
from glassnet.lab.messages import Download, Json, route
from glassnet.lab.state.inputs import Drawing, from_drawing
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.source import DRAWN
from glassnet.lab.views.pictures import pictures
from glassnet.nn import Array

MAX_DRAWINGS = 1_000
MAX_CLASSES = 12
MAX_NAME = 40
# What no folder's name may hold is written as its full-width twin, which looks the same.
_TWINS = {ord(sign): ord(sign) + 0xFEE0 for sign in '<>:"/\\|?*.'}

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_NAME)]


@dataclass(eq=False, kw_only=True)
class Drawings(Part):
    classes: list[str] = field(default_factory=lambda: ["circle", "cross"])
    labels: list[str] = field(default_factory=list)
    pixels: Array = field(default_factory=lambda: np.zeros((0, *DRAWN.shape), np.uint8))

    def report(self) -> Json:
        return {
            "classes": self.classes,
            "mostClasses": MAX_CLASSES,
            "labels": self.labels,
            "pictures": pictures(self.pixels) if self.labels else None,
        }

    def keep(self, rows: list[int]) -> None:
        self.labels, self.pixels = [self.labels[row] for row in rows], self.pixels[rows]


def drawings_of(project: Project, action: str = "") -> Drawings:
    """With an action, they are about to change."""
    drawings = project.part(Drawings, "drawings")
    if action:
        project.undoable(action, drawings.name)
    return drawings


@route
def add(project: Project, label: Label, drawing: Drawing) -> Json:
    pixels = from_drawing(DRAWN, drawing)
    if not pixels.any():
        raise GlassnetError("Draw something on the pad first.")
    return _add(project, "add a drawing", drawings_of(project).classes, [tidy(label)], [pixels])


@route
def add_class(project: Project) -> Json:
    classes = drawings_of(project).classes
    names = (f"class {number}" for number in itertools.count(len(classes) + 1))
    return _add(
        project, "add a class", [*classes, next(n for n in names if n not in classes)], [], []
    )


@route
def remove(project: Project, number: NonNegativeInt) -> Json:
    drawings = drawings_of(project, "remove a drawing")
    drawings.keep([row for row in range(len(drawings.labels)) if row != number])
    return drawings.report()


@route
def remove_class(project: Project, label: Label) -> Json:
    drawings = drawings_of(project, f"remove the class {label}")
    drawings.keep([row for row, each in enumerate(drawings.labels) if each != label])
    drawings.classes = [each for each in drawings.classes if each != label]
    return drawings.report()


@route
def rename(project: Project, old: Label, name: Label) -> Json:
    name = tidy(name)
    if name != old and _folder(name) in map(_folder, drawings_of(project).classes):
        raise GlassnetError("Each class needs a name of its own.")
    drawings = drawings_of(project, "rename a class")
    drawings.classes, drawings.labels = (
        [name if each == old else each for each in names]
        for names in (drawings.classes, drawings.labels)
    )
    return drawings.report()


@route
def save_zip(project: Project) -> Download:
    """A folder for each class, as `glassnet train` takes them."""
    drawings, content = drawings_of(project), io.BytesIO()
    if not drawings.labels:
        raise GlassnetError("There are no drawings yet. Draw one, and add it to its class.")
    with zipfile.ZipFile(content, "w") as archive:
        for row, label in enumerate(drawings.labels):
            picture = png.encode(drawings.pixels[row, ..., 0])
            archive.writestr(f"{_folder(label)}/{row + 1}.png", picture)
    return Download("drawings.zip", content.getvalue())


def take_zip(project: Project, file: InMemoryFile) -> bool:
    """If the zip holds drawings as `save_zip` writes them, add those that are not here yet."""
    from glassnet.data.pictures.folders import find_in_zip

    entries = find_in_zip(file.content, file.name).entries
    if len(entries) > MAX_DRAWINGS or any(entry.is_test for entry in entries):
        return False
    found = []
    for entry in entries:
        with suppress(GlassnetError):
            if (picture := entry.open()).shape != DRAWN.shape[:2] or len(entry.label) > MAX_NAME:
                return False
            found.append((entry.label.translate({b: a for a, b in _TWINS.items()}), picture))
    if len(found) < len(entries) or len(dict(found)) > MAX_CLASSES:
        return False
    if not looks_like_mnist(np.stack([picture for _, picture in found])):
        return False
    drawings = drawings_of(project)
    known = set(zip(drawings.labels, map(np.ndarray.tobytes, drawings.pixels), strict=True))
    new = [(label, each) for label, each in found if (label, each.tobytes()) not in known]
    used = [each for each in drawings.classes if each in drawings.labels]
    _add(project, f"add {file}", used, [label for label, _ in new], [each for _, each in new])
    return True


def _add(
    project: Project, action: str, classes: list[str], labels: list[str], added: list[Array]
) -> Json:
    classes = list(dict.fromkeys([*classes, *labels]))
    if len(drawings_of(project).labels) + len(labels) > MAX_DRAWINGS:
        raise GlassnetError(f"The lab holds up to {MAX_DRAWINGS:,} drawings. Remove some first.")
    if len(classes) > MAX_CLASSES:
        raise GlassnetError(f"Drawings may be in up to {MAX_CLASSES} classes. Remove some first.")
    drawings = drawings_of(project, action)
    drawings.classes, drawings.labels = classes, [*drawings.labels, *labels]
    drawings.pixels = np.concatenate(
        [drawings.pixels, *(p.reshape(1, *DRAWN.shape) for p in added)]
    )
    return drawings.report()


def _folder(label: str) -> str:
    return re.sub(r'[<>:"/\\|?*]|^\.|\.$', lambda sign: sign[0].translate(_TWINS), label)
