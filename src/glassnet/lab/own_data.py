"""What a user has brought to the My data page, and how it becomes something to train."""

import threading
from dataclasses import replace
from pathlib import Path
from typing import Literal

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.lab.run import Run
from glassnet.lab.subject import Subject
from glassnet.lab.transfer import Upload
from glassnet.lab.wire import Json, Message, for_page
from glassnet.tasks.options import DataOptions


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

    def options(self) -> DataOptions:
        chosen: Json = {name: value for name, value in self if value}
        return DataOptions(**chosen)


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
        from glassnet.tasks.tables import open_table, table_dataset

        shown: Json = {"reading": reading.model_dump(), "names": [], "columns": []}
        summary: Json = {"source": "table", "name": file.name, "table": shown}
        run, options = None, reading.options()
        try:
            table = open_table(file, options)
            label = pixels.label_position(table, pixels.PIXELS)
            target = reading.target or table.names[-1 if label is None else label]
            shown |= {"names": table.names, "target": target}
            dataset = table_dataset(table, replace(options, target=target))
            shown["columns"] = [decision._asdict() for decision in dataset.columns]
            summary["notes"] = [for_page(note) for note in dataset.notes]
            run = _untrained(replace(dataset, name=Path(file.name).stem, source=file.name), "rows")
        except GlassnetError as error:
            summary["problem"] = for_page(error.note)
            names_a_field = summary["problem"] != str(error)
            if not (file is self.file or names_a_field or len(shown["names"]) > 1):
                raise
        self.file, self.reading, self._summary = file, reading, summary
        return run

    def read_pictures(self, dataset: Dataset, source: str, name: str) -> Run:
        run = _untrained(dataset, "drawings" if source == "drawings" else "pictures")
        self.file, self._summary = None, {"source": source, "name": name, "notes": dataset.notes}
        return run


def _untrained(dataset: Dataset, noun: str) -> Run:
    subject = Subject(name=dataset.name, noun=noun, dataset=dataset, is_own=True)
    return Run.untrained(subject)
