"""The examples that a user draws, in classes that the user names."""

import io
import zipfile
from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
from pydantic import NonNegativeInt, StringConstraints

from glassnet.errors import GlassnetError
from glassnet.imaging import png
from glassnet.lab.messages import Download, Json, route, safe_name
from glassnet.lab.state.inputs import Drawing, from_drawing
from glassnet.lab.state.project import Part, Project
from glassnet.lab.state.source import DRAWN
from glassnet.lab.views.pictures import pictures
from glassnet.nn import Array

MAX_DRAWINGS = 1_000
MAX_CLASSES = 12

Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=40)]


@dataclass(eq=False, kw_only=True)
class Drawings(Part):
    labels: list[str] = field(default_factory=list)
    pixels: Array = field(default_factory=lambda: np.zeros((0, *DRAWN.shape), np.uint8))

    def report(self) -> Json:
        return {"labels": self.labels, "pictures": pictures(self.pixels) if self.labels else None}


def drawings_of(project: Project) -> Drawings:
    return project.part(Drawings, "drawings")


@route
def add(project: Project, label: Label, drawing: Drawing) -> Json:
    drawings, pixels = drawings_of(project), from_drawing(DRAWN, drawing)
    if len(drawings.labels) >= MAX_DRAWINGS:
        raise GlassnetError(f"The lab holds up to {MAX_DRAWINGS:,} drawings.")
    if len({label, *drawings.labels}) > MAX_CLASSES:
        raise GlassnetError(f"Drawings may be in up to {MAX_CLASSES} classes.")
    if not pixels.any():
        raise GlassnetError("Draw something on the pad first.")
    project.undoable("add a drawing", "drawings")
    drawings.labels = [*drawings.labels, label]
    drawings.pixels = np.concatenate([drawings.pixels, pixels[None]])
    return drawings.report()


@route
def remove(project: Project, number: NonNegativeInt) -> Json:
    drawings = drawings_of(project)
    project.undoable("remove a drawing", "drawings")
    kept = [row for row in range(len(drawings.labels)) if row != number]
    drawings.labels, drawings.pixels = [drawings.labels[row] for row in kept], drawings.pixels[kept]
    return drawings.report()


@route
def rename(project: Project, old: Label, label: Label) -> Json:
    drawings = drawings_of(project)
    drawings.labels = [label if each == old else each for each in drawings.labels]
    return drawings.report()


@route
def save_zip(project: Project) -> Download:
    """A folder for each class, as `glassnet train` takes them."""
    drawings, content = drawings_of(project), io.BytesIO()
    if not drawings.labels:
        raise GlassnetError("There are no drawings yet. Draw one, and add it to its class.")
    with zipfile.ZipFile(content, "w") as archive:
        for row, label in enumerate(drawings.labels):
            archive.writestr(
                f"{safe_name(label)}/{row + 1}.png", png.encode(drawings.pixels[row, ..., 0])
            )
    return Download("drawings.zip", content.getvalue())
