"""A model's answers as plain data, for encoded examples, or a typed row."""

import os
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Array, Ragged

if TYPE_CHECKING:
    from glassnet.data.tables.table import Table

Answer = dict[str, Any]  # "prediction", and what else this kind of model can tell


class Inputs(NamedTuple):
    """Some of what a file gives a model to answer."""

    encoded: Array | GlassnetError  # an error is for one example, and does not stop the others
    about: "Table | Sequence[str]"  # the user's own rows, or where each example is
    notes: Sequence[str] = ()
    heading: str = "file"  # for those places
    spans: Sequence[tuple[float, float]] = ()  # in seconds, if they are windows of a take


def answers_to(model: Model, inputs: Array | Ragged) -> list[Answer]:
    """One answer for each encoded example."""
    outputs = model.outputs(inputs)
    fields = {
        "prediction": model.decoder.decode(outputs).tolist(),
        **model.decoder.details(outputs),
    }
    if model.familiar and not isinstance(inputs, Ragged):
        fields["unfamiliar"] = model.familiar.lacks(inputs).tolist()
    return [dict(zip(fields, row, strict=True)) for row in zip(*fields.values(), strict=True)]


def answer_typed(model: Model, texts: Sequence[str]) -> tuple[list[Answer], list[str]]:
    """For rows such as 1,0,1 or, for a model of a table, size=3,colour=red. Also gives notes."""
    rows = [model.encoder.from_text(text) for text in texts]
    return [answers_to(model, row.inputs)[0] for row in rows], [
        n for row in rows for n in row.notes
    ]


def names_a_file(text: str) -> bool:
    """Whether an input is a file, or is meant as one, rather than a typed row."""
    has_suffix = re.fullmatch(r"[^,=]*\.[A-Za-z][A-Za-z0-9]{2,3}", text) is not None
    # Path.exists raises for a row that is too long to be a file's name.
    return has_suffix or os.path.exists(text)  # noqa: PTH110
