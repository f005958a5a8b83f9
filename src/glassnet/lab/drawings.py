"""The examples that a user draws, in classes that the user names."""

import io
import zipfile
from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.pictures.encoder import PixelsEncoder
from glassnet.data.pictures.gathering import labelled
from glassnet.errors import GlassnetError
from glassnet.imaging import png
from glassnet.lab import wire
from glassnet.lab.inputs import Drawing, from_drawing
from glassnet.lab.transfer import safe_name
from glassnet.lab.wire import Json
from glassnet.nn import Array
from glassnet.tasks.pictures import pictures_dataset

MAX_DRAWINGS = 1_000
MAX_DRAWN_CLASSES = 12

# Drawings are cut out and centred as digits are, so that a handful is enough to learn from.
_DRAWN = PixelsEncoder(height=28, width=28, style="drawing")


class Drawings:
    def __init__(self) -> None:
        self._drawn: list[tuple[str, Array]] = []

    def report(self) -> Json:
        drawn = list(self._drawn)
        pictures = wire.pictures(np.stack([pixels for _, pixels in drawn])) if drawn else None
        return {"labels": [label for label, _ in drawn], "pictures": pictures}

    def add(self, label: str, drawing: Drawing) -> None:
        if len(self._drawn) >= MAX_DRAWINGS:
            raise GlassnetError(f"The lab holds up to {MAX_DRAWINGS:,} drawings.")
        if len({label, *(name for name, _ in self._drawn)}) > MAX_DRAWN_CLASSES:
            raise GlassnetError(f"Drawings may be in up to {MAX_DRAWN_CLASSES} classes.")
        pixels = from_drawing(_DRAWN, drawing)
        if not pixels.any():
            raise GlassnetError("Draw something on the pad first.")
        self._drawn.append((label, pixels))

    def remove(self, number: int) -> None:
        del self._drawn[number : number + 1]

    def rename(self, old: str, new: str) -> None:
        self._drawn = [(new if label == old else label, pixels) for label, pixels in self._drawn]

    def dataset(self) -> Dataset:
        dataset = pictures_dataset(labelled(self._pictures()), seed=0)
        return replace(dataset, encoder=_DRAWN, name="drawings", source="drawings")

    def to_zip(self) -> bytes:
        """A folder for each class, as `glassnet train` takes them."""
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for number, (label, picture) in enumerate(self._pictures(), 1):
                archive.writestr(f"{safe_name(label)}/{number}.png", png.encode(picture))
        return content.getvalue()

    def _pictures(self) -> list[tuple[str, Array]]:
        if not self._drawn:
            raise GlassnetError("There are no drawings yet. Draw one, and add it to its class.")
        return [(label, pixels[..., 0]) for label, pixels in self._drawn]
