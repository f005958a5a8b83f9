"""Predictions for a user's files: every row of a table, or pictures."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from glassnet.data import npz
from glassnet.data.pictures.files import open_picture
from glassnet.data.pictures.folders import ENOUGH_PIXELS, TABLE_SUFFIXES, is_picture, pictures_in
from glassnet.data.tables.files.frames import as_table
from glassnet.data.tables.files.writing import to_csv
from glassnet.data.tables.table import Table
from glassnet.errors import GlassnetError
from glassnet.files import suffix_of
from glassnet.kinds.recordings.reader import answer_recordings
from glassnet.kinds.tables.reader import open_table
from glassnet.model import Model
from glassnet.nn import Array
from glassnet.tasks.answers import Answer, answers_to
from glassnet.tasks.options import DataOptions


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
        added = {"prediction": predictions}
        if any("confidence" in answer for answer in self.answers):
            confidences = (answer.get("confidence") for answer in self.answers)
            added["confidence"] = [value and round(value, 4) for value in confidences]
        elif isinstance(predictions[0], float):
            added["prediction"] = [*map(_rounded, predictions)]
        return to_csv(self.table, added, separator)


def _rounded(value: float | None) -> float | None:
    return value and float(f"{value:.8g}")


def predict_table(model: Model, table: Table) -> Predictions:
    inputs, notes = model.encoder.from_table(table)
    return Predictions(table, answers_to(model, inputs), [*table.notes, *notes])


def predict_files(model: Model, paths: Sequence[Path], options: DataOptions) -> Predictions:
    """For one table or .npz file, or for any number of pictures and folders of them."""
    if model.decoder.kind == "sequence":
        if model.encoder.kind == "line":
            raise GlassnetError("This model reads lines of handwriting. Use `glassnet read`.")
        raise GlassnetError("This model reads Piet pictures. Use `glassnet piet translate`.")
    if model.encoder.kind == "recording":
        return _predict_recordings(model, paths, options)
    path, takes_pictures = paths[0], model.encoder.takes_pixels
    if path.is_dir() or is_picture(path) or (takes_pictures and len(paths) > 1):
        return _predict_pictures(model, paths)
    if len(paths) > 1:
        raise GlassnetError(f"Give one table at a time, not {path} and {paths[1]}.")
    if not path.exists():
        raise GlassnetError(f"{path} does not exist.")
    if suffix_of(path) == ".npz":
        return _predict_npz(model, path)
    if takes_pictures and path.suffix.lower() not in TABLE_SUFFIXES:
        return _predict_pictures(model, paths)
    return predict_table(model, open_table(path, options, model.encoder.expected_names))


def _predict_recordings(model: Model, paths: Sequence[Path], options: DataOptions) -> Predictions:
    results = [answer_recordings(model, path, options) for path in paths]
    answers = [answer for found, _ in results for answer in found]
    notes = dict.fromkeys(note for _, said in results for note in said)
    return replace(listing("recording", [a["file"] for a in answers], answers), notes=[*notes])


def _predict_npz(model: Model, path: Path) -> Predictions:
    main, test = npz.read_npz(path, needs_answers=False)
    inputs = model.encoder.from_array((test or main).x)
    numbers = as_table({"example": range(1, len(inputs) + 1)})
    notes = [f"These are the test examples of {path}."] if test else []
    return Predictions(numbers, answers_to(model, inputs), notes)


def predict_picture(model: Model, picture: Array) -> Answer:
    return answers_to(model, model.encoder.from_picture(picture)[None])[0]


def _predict_pictures(model: Model, paths: Sequence[Path]) -> Predictions:
    """For picture files, and all those in folders. One that fails has an "error" instead."""
    if not model.encoder.takes_pixels:
        raise GlassnetError(f"This model does not take pictures or folders, such as {paths[0]}.")
    files = [file for path in paths for file in (pictures_in(path) if path.is_dir() else [path])]
    answers = [{"file": str(file), **_answer_or_error(model, file)} for file in files]
    return listing("file", [answer["file"] for answer in answers], answers)


def _answer_or_error(model: Model, file: Path) -> Answer:
    try:
        picture = open_picture(file, enough=ENOUGH_PIXELS)
    except GlassnetError as error:
        return {"prediction": None, "error": str(error)}
    try:
        return predict_picture(model, picture)
    except GlassnetError as error:
        return {"prediction": None, "error": f"{file}: {error}"}


def listing(heading: str, inputs: Sequence[str], answers: list[Answer]) -> Predictions:
    """Answers beside the file names or typed rows that they are for."""
    return Predictions(
        as_table({heading: [text.encode(errors="replace").decode() for text in inputs]}), answers
    )
