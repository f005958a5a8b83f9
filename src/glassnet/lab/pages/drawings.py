"""The examples that a user draws on the My data page."""

from contextlib import suppress

import numpy as np

from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.imaging import png
from glassnet.kinds.pictures.encoder import looks_like_mnist
from glassnet.lab.messages import Download, Json
from glassnet.lab.state.classes import TWINS, Class, Classes, Example, folder_name
from glassnet.lab.state.inputs import Drawing, from_drawing
from glassnet.lab.state.source import DRAWN, Source
from glassnet.lab.views.pictures import pictures
from glassnet.nn import Array


class Drawings(Classes):
    page, nouns, first_names = "data", ("drawing", "class"), ("circle", "cross")
    limits = (1_000, 12)

    def thumbnail(self, value: Array) -> Json:
        return pictures(value[None])

    def read_file(self, file: File) -> tuple[list[Class], tuple[str, ...]]:
        from glassnet.data.pictures.files import open_picture

        if suffix_of(file) == ".zip" and (found := self.saved_in(file)):
            return found, ()
        picture = open_picture(file.read_bytes(), file.name)
        return [Class("", [Example(DRAWN.from_picture(picture))])], ()

    @classmethod
    def saved_in(cls, file: File) -> list[Class]:
        """A class for each drawing, if the zip holds them as `save_zip` writes them."""
        from glassnet.data.folders import list_files
        from glassnet.data.pictures.files import open_picture
        from glassnet.data.pictures.folders import find_pictures

        with suppress(GlassnetError):  # as for a zip of sounds
            entries, found = find_pictures(file.name, list_files(file)).entries, []
            if len(entries) > cls.limits[0] or len({e.label for e in entries}) > cls.limits[1]:
                return []
            for entry in entries:
                picture = open_picture(entry.file())
                if entry.is_test or picture.shape != DRAWN.shape[:2]:
                    return []
                name = entry.label.translate({twin: sign for sign, twin in TWINS.items()})
                found.append(Class(name, [Example(picture.reshape(DRAWN.shape))]))
            if looks_like_mnist(np.stack([each.examples[0].value[..., 0] for each in found])):
                return found
        return []

    def key(self, name: str) -> str:
        """A drawn A is not a drawn a."""
        return folder_name(name)

    def source(self) -> Source:
        labels = [each.name for each in self.classes for _ in each.examples]
        return Source("drawings", labels=labels, pixels=np.array([e.value for e in self.examples]))


def add(classes: Drawings, to: str, drawing: Drawing) -> Json:
    if not (pixels := from_drawing(DRAWN, drawing)).any():
        raise GlassnetError("Draw something on the pad first.")
    return classes.add(to, pixels)


def save_zip(classes: Drawings) -> Download:
    return classes.as_zip("drawings.zip", _png_files)


def _png_files(examples: list[Example]) -> dict[str, bytes]:
    return {f"{n}.png": png.encode(each.value[..., 0]) for n, each in enumerate(examples, 1)}
