"""A model's answers as plain data, for encoded examples, or a typed row."""

import csv
import math
import os
import re
from typing import Any

from glassnet.data.segments import symbol_for
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Array, Ragged
from glassnet.wording import quoted

Answer = dict[str, Any]  # "prediction", and what else this kind of model can tell


def answers_to(model: Model, inputs: Array | Ragged) -> list[Answer]:
    """One answer for each encoded example."""
    decoder, outputs = model.decoder, model.outputs(inputs)
    fields = {"prediction": decoder.decode(outputs).tolist()}
    if decoder.kind == "class":
        fields["confidence"] = decoder.probabilities(outputs).max(axis=1).tolist()
    elif decoder.kind == "bits":
        fields["outputs"] = outputs.tolist()
        if decoder.seven_segment:
            fields["display"] = [symbol_for(bits) for bits in fields["prediction"]]
    return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]


def answer_typed(model: Model, text: str) -> Answer:
    """For a row such as 1,0,1 or, for a model of a table, size=3,colour=red."""
    if model.encoder.kind == "table":
        row: object = _typed_cells(text, len(model.encoder.columns))
    else:
        try:
            row = [[float(part) for part in text.split(",")]]
        except ValueError:
            raise GlassnetError(
                f"{quoted(text)} is not a file, nor numbers with commas between, like 1,0,1."
            ) from None
        if "," not in text and model.encoder.shape != (1,):
            count = math.prod(model.encoder.shape)
            raise GlassnetError(
                f"{quoted(text)} is one number, but this model takes {count} a row."
                " Put commas between them and no spaces, like 1,0,1."
            )
    return answers_to(model, model.encoder.encode(row))[0]


def names_a_file(text: str) -> bool:
    """Whether an input is a file, or is meant as one, rather than a typed row."""
    has_suffix = re.fullmatch(r"[^,=]*\.[A-Za-z][A-Za-z0-9]{2,3}", text) is not None
    # Path.exists raises for a row that is too long to be a file's name.
    return has_suffix or os.path.exists(text)  # noqa: PTH110


def _typed_cells(text: str, columns: int) -> object:
    cells = next(csv.reader([" ".join(text.splitlines())], skipinitialspace=True), [])
    if cells and all("=" in cell[1:] for cell in cells):
        return dict(cell.split("=", 1) for cell in cells)
    if len(cells) == 1 and columns > 1:
        raise GlassnetError(
            f"{quoted(text)} is not a file, nor a row like 5.1,3.5,red or size=5.1,colour=red."
        )
    return [cells]
