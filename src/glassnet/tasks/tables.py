"""A table or an .npz file for a trained model, of any kind whose encoder takes them."""

from collections.abc import Collection, Iterator
from pathlib import Path

import numpy as np

from glassnet.data.encoder import Encoded, Encoder
from glassnet.data.npz import read_npz
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.files.frames import as_table
from glassnet.data.tables.roles import pixels
from glassnet.data.tables.roles.target import read_known_target
from glassnet.data.tables.table import Table
from glassnet.data.targets.arrays import encode_answers
from glassnet.data.targets.decoders import ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.errors import GlassnetError
from glassnet.model import Model
from glassnet.nn import Examples
from glassnet.notes import Option
from glassnet.tasks.answers import Inputs
from glassnet.tasks.source import DataSource
from glassnet.wording import listed


def read_examples(model: Model, source: DataSource) -> tuple[Examples, list[str]]:
    encoder, decoder, target = model.encoder, model.decoder, source.options.target
    if source.suffix == ".npz":
        source.allow_only("an .npz file", "target")
        main, test = read_npz(source.file, target, needs_answers=True)
        found = test or main
        return Examples(encoder.from_array(found.x), encode_answers(decoder, found.y)), []
    if not isinstance(decoder, ClassDecoder | NumberDecoder | NumbersDecoder):
        raise GlassnetError(f"{source} would be read as a table, which this model did not learn.")
    table = source.table
    answered = target_positions(table, target) if target else []
    inputs, notes = inputs_beside(table, answered, encoder)
    if not answered and isinstance(decoder, NumbersDecoder):
        answered = table.choose_all(decoder.output_names())
    elif not answered:
        if (position := encoder.target_position(table)) is None:
            said = f"{source} needs a column of right answers. Name it with "
            raise GlassnetError(said, Option("target"), ".")
        answered = [position]
    rows, targets, left_out = read_known_target(table, answered, decoder)
    return Examples(inputs[rows], targets), [*table.notes, *notes, *left_out]


def read_inputs(model: Model, source: DataSource) -> Iterator[Inputs]:
    if isinstance(source.file, Path) and not source.file.exists():
        raise GlassnetError(f"{source} does not exist.")
    if source.suffix == ".npz":
        main, test = read_npz(source.file, needs_answers=False)
        inputs = model.encoder.from_array((test or main).x)
        numbers = as_table({"example": range(1, len(inputs) + 1)})
        yield Inputs(inputs, numbers, [f"These are the test examples of {source}."] if test else [])
    else:
        inputs, notes = model.encoder.from_table(source.table)
        yield Inputs(inputs, source.table, [*source.table.notes, *notes])


def inputs_beside(table: Table, others: Collection[int], encoder: Encoder) -> Encoded:
    """The table's inputs, where the columns at `others` are known not to be any.

    A model from an import or a bare matrix has no names for them, and takes the rest in order.
    """
    names, fields = table.names, encoder.fields
    positions = [position for position in range(len(names)) if position not in others]
    is_nameless = all(f.name == f"x{i}" and f.kind == "number" for i, f in enumerate(fields, 1))
    is_found = all(table.find(field.name) is not None for field in fields)
    if not others or not is_nameless or is_found or len(positions) != len(fields):
        return encoder.from_table(table)
    columns = [Cells(table, position).numbers().values for position in positions]
    note = "The model's inputs have no names, so the other columns are taken in order."
    return Encoded(encoder.encode(np.column_stack(columns)), (note,))


def target_positions(table: Table, text: str | None) -> list[int]:
    if text is not None:
        return table.choose_all(text) or [table.choose(text)]
    label = pixels.label_position(table, pixels.PIXELS)
    if label is not None:
        return [label]
    choice = (
        f"Its columns are: {listed(table.names, 30)}."
        if table.has_header
        else f"It has no header, so give a position from 1 to {len(table.names)}."
    )
    as_text = (" To learn to write text like it, use ", Option("read_as", "text"), ".")
    raise GlassnetError(
        f"Say which column of {table.name} to predict, with ",
        Option("target"),
        f". {choice}",
        *as_text * table.name.lower().endswith(".txt"),
    )
