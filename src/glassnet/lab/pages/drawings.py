"""The examples that a user draws on the My data page."""

import io
import re
import zipfile
from contextlib import suppress

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.imaging import png
from glassnet.kinds.pictures.encoder import looks_like_mnist
from glassnet.lab.messages import Download, Json, route
from glassnet.lab.state.classes import Class, Classes, Example
from glassnet.lab.state.inputs import Drawing, from_drawing
from glassnet.lab.state.source import DRAWN, Source
from glassnet.lab.views.pictures import pictures
from glassnet.nn import Array

# What no folder's name may hold is written as its full-width twin, which looks the same.
_TWINS = {ord(sign): ord(sign) + 0xFEE0 for sign in '<>:"/\\|?*.'}


def folder_name(name: str) -> str:
    return re.sub(r'[<>:"/\\|?*]|^\.|\.$', lambda sign: sign[0].translate(_TWINS), name)


class Drawings(Classes):
    page, nouns, first_names = "data", ("drawing", "class"), ("circle", "cross")
    limits = (1_000, 12)

    def thumbnail(self, value: Array) -> Json:
        return pictures(value[None])

    def read_file(self, file: File) -> tuple[list[Class], tuple[str, ...]]:
        from glassnet.data.pictures.files import open_picture

        if suffix_of(file) == ".zip" and (found := saved_drawings(file)):
            return found, ()
        picture = open_picture(file.read_bytes(), file.name)
        return [Class("", [Example(DRAWN.from_picture(picture))])], ()

    def key(self, name: str) -> str:
        return folder_name(name)

    def source(self) -> Source:
        labels = [each.name for each in self.classes for _ in each.examples]
        return Source("drawings", labels=labels, pixels=np.array([e.value for e in self.examples]))


@route
def add(classes: Drawings, to: str, drawing: Drawing) -> Json:
    if not (pixels := from_drawing(DRAWN, drawing)).any():
        raise GlassnetError("Draw something on the pad first.")
    return classes.add(to, pixels)


@route
def save_zip(classes: Drawings) -> Download:
    """A folder for each class, as `glassnet train` takes them."""
    if not classes.examples:
        raise GlassnetError("There are no drawings yet. Draw one, and add it to its class.")
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for each in classes.classes:
            for number, example in enumerate(each.examples, 1):
                picture = png.encode(example.value[..., 0])
                archive.writestr(f"{classes.key(each.name)}/{number}.png", picture)
    return Download("drawings.zip", content.getvalue())


def saved_drawings(file: File) -> list[Class]:
    """A class for each drawing, if the zip holds them as `save_zip` writes them."""
    from glassnet.data.pictures.folders import find_in_zip

    entries, found = find_in_zip(file.read_bytes(), file.name).entries, []
    if len(entries) > Drawings.limits[0] or len({e.label for e in entries}) > Drawings.limits[1]:
        return []
    with suppress(GlassnetError):
        for entry in entries:
            if entry.is_test or (picture := entry.open()).shape != DRAWN.shape[:2]:
                return []
            name = entry.label.translate({twin: sign for sign, twin in _TWINS.items()})
            found.append(Class(name, [Example(picture.reshape(DRAWN.shape))]))
        if looks_like_mnist(np.stack([each.examples[0].value[..., 0] for each in found])):
            return found
    return []
