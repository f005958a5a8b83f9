"""Datasets from a table."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from glassnet.data.dataset import Dataset, Decision
from glassnet.data.pictures.folders import is_picture
from glassnet.data.pictures.idx import is_idx_name
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.files.reading import read_table
from glassnet.data.tables.roles import pixels
from glassnet.data.tables.roles.inference import SET_ASIDE, used_columns
from glassnet.data.tables.roles.leakage import give_away_together, gives_away
from glassnet.data.tables.roles.private import is_contact
from glassnet.data.tables.roles.several_targets import read_known_targets, read_targets
from glassnet.data.tables.roles.target import Target, read_known_target
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Labels, Numbers, Values
from glassnet.data.targets.answers import Targets
from glassnet.data.targets.arrays import pictures_builder, table_builder
from glassnet.data.targets.decoders import ClassDecoder, NumberDecoder, NumbersDecoder
from glassnet.errors import GlassnetError
from glassnet.files import File, suffix_of
from glassnet.kinds.tables.columns import asked_group, read_and_plan
from glassnet.kinds.tables.fitting import room_for_categories
from glassnet.model import Model
from glassnet.nn import Array, Examples
from glassnet.notes import Note, Option
from glassnet.tasks.options import FILE_OPTIONS, DataOptions
from glassnet.tasks.splitting import plan_for_groups, plan_for_pictures
from glassnet.tasks.tables import inputs_beside
from glassnet.training.splits import hold_out
from glassnet.wording import listed, quoted

_NOT_TABLES = {
    ".npy": "a single array. Save an .npz file, with numpy.savez(FILE, x=x, y=y)",
    ".safetensors": "a model, where data is needed",
    ".json": "not a table that glassnet reads. Save it as CSV",
    **dict.fromkeys((".tgz", ".tar", ".7z", ".rar"), "an archive. Unpack it first"),
}


def open_table(file: File, options: DataOptions, expected: Collection[str] = ()) -> Table:
    if is_picture(file):
        raise GlassnetError(
            f"{file} is one picture, where a table is needed, or a folder with a subfolder of"
            " pictures for each class."
        )
    if is_idx_name(file.name):
        raise GlassnetError(f"{file} is one IDX file of a set. Name the folder that holds them.")
    if problem := _NOT_TABLES.get(".tgz" if file.name.endswith(".tar.gz") else suffix_of(file)):
        raise GlassnetError(f"{file} is {problem}.")
    return read_table(
        file if isinstance(file, Path) else file.content,
        file.name,
        encoding=options.encoding,
        sheet=options.sheet,
        decimal=None if options.decimal is None else "." if options.decimal == "point" else ",",
        day_first=None if options.dates is None else options.dates == "day-first",
        header=options.header,
        expected=expected,
    )


def read_dataset(file: File, options: DataOptions) -> Dataset:
    options.allow_only(
        "a table", "target", "ignore", "keep", "task", "split", "group", *FILE_OPTIONS
    )
    return table_dataset(
        open_table(
            file, options, [options.target, *options.target.split(",")] if options.target else []
        ),
        options,
    )


def read_examples(model: Model, file: File, options: DataOptions) -> tuple[Examples, list[str]]:
    encoder, decoder = model.encoder, model.decoder
    if not isinstance(decoder, ClassDecoder | NumberDecoder | NumbersDecoder):
        raise GlassnetError(f"{file} would be read as a table, which this model did not learn.")
    table = open_table(file, options, encoder.expected_names)
    answered = _target_positions(table, options.target) if options.target else []
    inputs, notes = inputs_beside(table, answered, encoder)
    if isinstance(decoder, NumbersDecoder):
        positions = answered or [table.choose(name) for name in decoder.output_names()]
        rows, targets, left_out = read_known_targets(table, positions, decoder)
        return Examples(inputs[rows], targets), [*table.notes, *notes, *left_out]
    position = table.choose(options.target) if options.target else encoder.target_position(table)
    if position is None:
        raise GlassnetError(
            f"{file} needs a column of right answers. Name it with ", Option("target"), "."
        )
    rows, targets, left_out = read_known_target(Cells(table, position), decoder)
    return Examples(inputs[rows], targets), [*table.notes, *notes, *left_out]


def table_dataset(table: Table, options: DataOptions) -> Dataset:
    position, *others = _target_positions(table, options.target)
    by_position = any(table.find(name) is None for name in _names(table, options.target or ""))
    if table.header_is_guess and (by_position or any(map(is_contact, table.names))):
        # The names go into the model, so a person's row must not be taken for them.
        raise GlassnetError(
            f"The first row of {table.name} ({listed(table.names, 3)}) could be the columns' names,"
            " or data. Say whether it is a header, with ",
            Option("header", True),
            " or ",
            Option("header", False),
            ".",
        )
    ignored, kept = _positions(table, options.ignore), _positions(table, options.keep)
    for both in ignored & {position, *others}:
        raise GlassnetError(f"{quoted(table.names[both])} is the target, and also ignored.")
    target, targets = read_targets(table, [position, *others], options.task)
    ignored |= {*others}
    notes = [*table.notes, *target.notes]

    grid = pixels.pixel_positions(table, pixels.PIXELS, {position, *ignored})
    if grid is not None and pixels.has_pixels(table, grid):
        images = pixels.read_pixels(table, grid).reshape(-1, pixels.SIDE, pixels.SIDE)
        build = pictures_builder(images, target.answers)
        decisions = _picture_decisions(table, target, grid, position)
        plan = plan_for_pictures(images, target.rows, options.split)
        if options.group is not None:
            plan = plan_for_groups(asked_group(table, table.choose(options.group), target))
    else:
        readings, plan = read_and_plan(table, target, ignored, kept, options)
        inputs = used_columns(readings.values())
        build = table_builder(inputs, target.answers, table.names, table.names[position])
        decided = {i: reading.decision for i, reading in readings.items()}
        decisions = [decision for _, decision in sorted((decided | targets).items())]
        notes += [reading.note for reading in readings.values() if reading.note]
        notes += _encoding_notes(inputs, target.rows)
        for answers in getattr(target.answers, "parts", [target.answers]):
            notes += _leakage_notes(inputs, answers, target.rows)

    dataset = hold_out(build, target.rows, target.answers.values, options.seed, plan)
    dataset = dataset.with_raw(partial(inputs_beside, table, [position, *ignored]))
    return replace(dataset, notes=tuple(notes), columns=tuple(decisions))


def _positions(table: Table, texts: Sequence[str] | None) -> set[int]:
    texts = [texts] if isinstance(texts, str) else texts or []
    return {table.choose(name) for text in texts for name in _names(table, text) if name.strip()}


def _names(table: Table, text: str) -> list[str]:
    """Commas part names, unless the whole text is one column's name."""
    return [text] if table.find(text) is not None else text.split(",")


def _target_positions(table: Table, text: str | None) -> list[int]:
    if text is not None:
        return [*dict.fromkeys(table.choose(name) for name in _names(table, text))]
    label = pixels.label_position(table, pixels.PIXELS)
    if label is not None:
        return [label]
    choice = (
        f"Its columns are: {listed(table.names, 30)}."
        if table.has_header
        else f"It has no header, so give a position from 1 to {len(table.names)}."
    )
    raise GlassnetError(
        f"Say which column of {table.name} to predict, with ", Option("target"), f". {choice}"
    )


def _picture_decisions(table: Table, target: Target, grid: list[int], label: int) -> list[Decision]:
    span = f"{table.names[grid[0]]} to {table.names[grid[-1]]}"
    pictures = Decision(span, "pixels", f"pictures of {pixels.SIDE} by {pixels.SIDE}")
    others = sorted(set(range(len(table.names))) - {label, *grid})
    aside = [Decision(table.names[i], SET_ASIDE, "not a pixel") for i in others]
    return [target.decision, pictures, *aside]


def _encoding_notes(inputs: dict[str, Values], rows: Array) -> list[str]:
    notes = []
    codes = {n: v.missing for n, v in inputs.items() if isinstance(v, Numbers) and v.missing}
    for code in dict.fromkeys(codes.values()):
        names = listed([quoted(name) for name in codes if codes[name] == code])
        said = f"{code:g} is taken for a missing value in {names}. If it is a true one, use "
        notes.append(Note(said, Option("keep"), "."))
    count = sum(len(v.common(rows)) for v in inputs.values() if isinstance(v, Labels))
    if count > (room := room_for_categories(len(rows), len(inputs))):
        notes.append(
            Note(
                f"The columns have {count:,} categories. About {room:,}, which tell most about the"
                " target, get an input, and the others count as empty."
            )
        )
    return [*notes]


def _leakage_notes(inputs: dict[str, Values], answers: Targets, rows: Array) -> list[str]:
    names = [name for name, values in inputs.items() if gives_away(values, answers, rows)]
    if together := give_away_together(inputs, answers, rows):
        return [
            Note(
                f"The columns {listed([quoted(name) for name in together])} together give the"
                f" target away: {quoted(answers.name)} can be worked out exactly from them. If"
                " they will not be known when you predict, leave them out with ",
                Option("ignore"),
                ".",
            )
        ]
    return [
        Note(
            f"The column {quoted(name)} gives the target away: it tells {quoted(answers.name)}"
            " almost perfectly by itself. If it will not be known when you predict, leave it out"
            " with ",
            Option("ignore"),
            ".",
        )
        for name in names[:5]
    ]
