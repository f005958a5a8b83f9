"""What a user has brought to the My data page, and how it becomes something to train."""

import re
import threading
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

import numpy as np
from PIL import Image

from glassnet.data.encoders import PixelsEncoder
from glassnet.data.frozen import Frozen
from glassnet.errors import GlassnetError
from glassnet.lab import wire
from glassnet.lab.inputs import Drawing, from_picture
from glassnet.lab.run import Run
from glassnet.lab.subject import Subject
from glassnet.lab.transfer import Upload
from glassnet.lab.wire import Json
from glassnet.nn import Array
from glassnet.recipes.job import Job
from glassnet.training.cross_validation import cross_validate

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table

MAX_DRAWINGS = 1_000
MAX_DRAWN_CLASSES = 12

# Drawings are cut out and centred as digits are, so that a handful is enough to learn from.
_DRAWN = PixelsEncoder(height=28, width=28, style="digit")


class Reading(Frozen):
    """How to read a table. What is left out is worked out, and the target is the last column."""

    target: str | None = None
    ignore: tuple[str, ...] = ()
    keep: tuple[str, ...] = ()
    task: Literal["classification", "regression"] | None = None
    decimal: Literal["point", "comma"] | None = None
    dates: Literal["day-first", "month-first"] | None = None
    sheet: str | None = None
    encoding: str | None = None


class OwnData:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.drawings: list[tuple[str, Array]] = []
        self.forget()

    def forget(self) -> None:
        """Drawings stay, since the user has no other copy of them."""
        self.file: Upload | None = None
        self._summary: Json = {"source": None}

    def report(self) -> Json:
        pixels = [drawing for _, drawing in self.drawings]
        drawn = wire.pictures(np.stack(pixels)) if pixels else None
        labels = [label for label, _ in self.drawings]
        blank = {"name": "", "notes": [], "problem": "", "table": None}
        return {**blank, **self._summary, "drawings": {"labels": labels, "pictures": drawn}}

    def read_table(self, file: Upload, reading: Reading) -> Run | None:
        """A table that cannot be learned as it stands still stays, for another choice of target."""
        from glassnet.recipes.own_data import table_job

        shown: Json = {"reading": reading.model_dump(), "names": [], "first": [], "columns": []}
        self.file, self._summary = file, {"source": "table", "name": file.name, "table": shown}
        try:
            table = open_table(file, reading)
            target = reading.target or table.names[-1]
            shown |= {"names": table.names, "first": table.preview(1)[0], "target": target}
            job = table_job(
                table, target, ignore=reading.ignore, keep=reading.keep, task=reading.task
            )
            shown["columns"] = [decision._asdict() for decision in job.columns]
            self._summary["notes"] = [_without_flags(note) for note in job.notes]
            return _untrained(job, "rows")
        except GlassnetError as error:
            self._summary["problem"] = _without_flags(str(error))
            return None

    def read_zip(self, file: Upload) -> Run:
        from glassnet.data.folders import read_zip
        from glassnet.recipes.own_data import pictures_job

        job = pictures_job(read_zip(file.content, file.name))
        run = _untrained(job, "pictures")
        self.file, self._summary = None, {"source": "zip", "name": file.name, "notes": job.notes}
        return run

    def add_drawing(self, label: str, drawing: Drawing) -> None:
        if len(self.drawings) >= MAX_DRAWINGS:
            raise GlassnetError(f"The lab holds up to {MAX_DRAWINGS:,} drawings.")
        if len({label, *(name for name, _ in self.drawings)}) > MAX_DRAWN_CLASSES:
            raise GlassnetError(f"Drawings may be in up to {MAX_DRAWN_CLASSES} classes.")
        if not any(drawing.ink):
            raise GlassnetError("Draw something on the pad first.")
        self.drawings.append((label, from_picture(_DRAWN, drawing.picture())))

    def read_drawings(self) -> Run:
        from glassnet.data.folders import labelled
        from glassnet.recipes.own_data import pictures_job

        pictures = [(label, Image.fromarray(pixels[..., 0])) for label, pixels in self.drawings]
        job = pictures_job(replace(labelled(pictures), name="drawings"))
        job = replace(job, dataset=replace(job.dataset, encoder=_DRAWN))
        run = _untrained(job, "drawings")
        self.file = None
        self._summary = {"source": "drawings", "name": "Your drawings", "notes": job.notes}
        return run


def open_table(file: Upload, reading: Reading, expected: tuple[str, ...] = ()) -> "Table":
    from glassnet.data.tables.reading import read_table

    return read_table(
        file.content,
        file.name,
        encoding=reading.encoding or None,
        sheet=reading.sheet or None,
        decimal=reading.decimal and ("." if reading.decimal == "point" else ","),
        day_first=None if reading.dates is None else reading.dates == "day-first",
        expected=expected,
    )


def _untrained(job: Job, noun: str) -> Run:
    held_out = partial(cross_validate, job.folds) if job.folds else None
    subject = Subject(name=job.name, noun=noun, dataset=job.dataset, held_out=held_out, is_own=True)
    return Run.untrained(subject, job.recipe)


def _without_flags(message: str) -> str:
    """The readers' advice names options as `--dates day-first`. The page has them as fields."""
    return re.sub(
        r"--(target|task|decimal|dates|sheet|encoding)(?: ([\w-]+))?",
        lambda flag: f"“{': '.join(filter(None, (flag[1].title(), flag[2])))}”",
        message,
    )
