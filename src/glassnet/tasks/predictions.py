"""Predictions for a user's files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from glassnet.data.tables.files.frames import as_table
from glassnet.data.tables.files.writing import to_csv
from glassnet.data.tables.table import Table
from glassnet.errors import GlassnetError
from glassnet.files import File
from glassnet.model import Model
from glassnet.tasks.answers import Answer, answers_to
from glassnet.tasks.catalog import inputs_in
from glassnet.tasks.options import DataOptions
from glassnet.tasks.takes import timeline


@dataclass(frozen=True, eq=False)
class Predictions:
    table: Table  # the user's own rows and columns
    answers: list[Answer]
    notes: list[str] = field(default_factory=list)

    def to_csv(self, separator: str | None = None) -> bytes:
        """The user's table, with the predictions beside it."""
        if names := next((a["amounts"] for a in self.answers if "amounts" in a), None):
            rows = [answer.get("amounts", {}) for answer in self.answers]
            amounts = {f"predicted {name}": [_rounded(r.get(name)) for r in rows] for name in names}
            return to_csv(self.table, amounts, separator)
        predictions = [answer["prediction"] for answer in self.answers]
        if isinstance(predictions[0], list):
            predictions = [" ".join(map(str, bits)) for bits in predictions]
        times = [name for name in ("start", "end") if any(name in a for a in self.answers)]
        added = {name: [answer.get(name) for answer in self.answers] for name in times}
        added["prediction"] = predictions
        if any("confidence" in answer for answer in self.answers):
            confidences = (answer.get("confidence") for answer in self.answers)
            added["confidence"] = [value and round(value, 4) for value in confidences]
        elif isinstance(predictions[0], float):
            added["prediction"] = [*map(_rounded, predictions)]
        if any("unfamiliar" in answer for answer in self.answers):
            added["unfamiliar"] = [answer.get("unfamiliar") for answer in self.answers]
        return to_csv(self.table, added, separator)


def _rounded(value: float | None) -> float | None:
    return value and float(f"{value:.8g}")


def predict_files(model: Model, files: Sequence[File], options: DataOptions) -> Predictions:
    """For one table, or any number of other files. An example that fails has an "error" instead."""
    answers: list[Answer] = []
    notes: dict[str, None] = {}
    for inputs in (each for file in files for each in inputs_in(model, file, options)):
        if isinstance(inputs.encoded, GlassnetError):
            found: list[Answer] = [{"prediction": None, "error": inputs.encoded.note}]
        else:
            found = answers_to(model, inputs.encoded)
        notes |= dict.fromkeys(inputs.notes)
        if isinstance(inputs.about, Table):
            if len(files) > 1:
                raise GlassnetError(f"Give one table at a time, not {files[0]} and {files[1]}.")
            return Predictions(inputs.about, found, [*notes])
        found = [{"file": place} | a for place, a in zip(inputs.about, found, strict=True)]
        answers += timeline(found, inputs.spans) if inputs.spans else found
    return replace(listing(inputs.heading, [a["file"] for a in answers], answers), notes=[*notes])


def listing(heading: str, inputs: Sequence[str], answers: list[Answer]) -> Predictions:
    """Answers beside the file names or typed rows that they are for."""
    return Predictions(
        as_table({heading: [text.encode(errors="replace").decode() for text in inputs]}), answers
    )


def predict_table(model: Model, table: Table) -> Predictions:
    inputs, notes = model.encoder.from_table(table)
    return Predictions(table, answers_to(model, inputs), [*table.notes, *notes])
