"""What a user has brought to the My data page, and how it becomes something to train."""

import re
import threading
from functools import partial
from typing import TYPE_CHECKING, Literal

from glassnet.data.folders import read_zip
from glassnet.errors import GlassnetError
from glassnet.lab.run import Run
from glassnet.lab.subject import Subject
from glassnet.lab.transfer import Upload
from glassnet.lab.wire import Json, Message
from glassnet.recipes.job import Job
from glassnet.training.cross_validation import cross_validate

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table


class Reading(Message):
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
        self.forget()

    def forget(self) -> None:
        self.file: Upload | None = None
        self.reading = Reading()
        self.notes_on_answers: list[str] = []  # about the last table that the model answered
        self._summary: Json = {"source": None}

    def report(self) -> Json:
        return {"name": "", "notes": [], "problem": "", "table": None, **self._summary}

    def read_table(self, file: Upload, reading: Reading) -> Run | None:
        """A table that cannot be learned as it stands still stays, if a choice could mend it.

        Any other new file is refused, and leaves the work before it as it was.
        """
        from glassnet.data.tables import pixels
        from glassnet.recipes.own_data import table_job

        shown: Json = {"reading": reading.model_dump(), "names": [], "columns": []}
        summary: Json = {"source": "table", "name": file.name, "table": shown}
        run = None
        try:
            table = open_table(file, reading)
            label = pixels.label_position(table, pixels.PIXELS)
            target = reading.target or table.names[-1 if label is None else label]
            shown |= {"names": table.names, "target": target}
            job = table_job(
                table, target, ignore=reading.ignore, keep=reading.keep, task=reading.task
            )
            shown["columns"] = [decision._asdict() for decision in job.columns]
            summary["notes"] = [without_flags(note) for note in job.notes]
            run = _untrained(job, "rows")
        except GlassnetError as error:
            summary["problem"] = without_flags(str(error))
            names_a_field = summary["problem"] != str(error)
            if not (file is self.file or names_a_field or len(shown["names"]) > 1):
                raise
        self.file, self.reading, self._summary = file, reading, summary
        return run

    def read_zip(self, file: Upload) -> Run:
        from glassnet.recipes.own_data import pictures_job

        job = pictures_job(read_zip(file.content, file.name))
        run = _untrained(job, "pictures")
        self.file, self._summary = None, {"source": "zip", "name": file.name, "notes": job.notes}
        return run

    def read_drawings(self, job: Job) -> Run:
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


def without_flags(message: str) -> str:
    """The readers' advice names options as `--dates day-first`. The page has them as fields."""
    message = re.sub(r"(with )?--(ignore|keep)\b", r"\1its checkbox", message)
    return re.sub(
        r"--(target|task|decimal|dates|sheet|encoding)(?:(?<!target)(?<!sheet) ([\w-]+))?",
        lambda flag: f"“{': '.join(filter(None, (flag[1].title(), flag[2])))}”",
        message,
    )
