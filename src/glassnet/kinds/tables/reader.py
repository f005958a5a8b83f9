"""Datasets from a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from glassnet.data.dataset import Dataset, Decision
from glassnet.data.file_types import other_type
from glassnet.data.tables.roles import pixels
from glassnet.data.tables.roles.inference import SET_ASIDE, used_columns
from glassnet.data.tables.roles.leakage import give_away_together, gives_away
from glassnet.data.tables.roles.private import is_contact
from glassnet.data.tables.roles.several_targets import read_targets
from glassnet.data.tables.roles.target import Target
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Labels, Numbers, Sentences, Values
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures.arrays import pictures_builder, plan_for_pictures
from glassnet.kinds.tables.arrays import table_builder
from glassnet.kinds.tables.columns import asked_group, read_and_plan
from glassnet.kinds.tables.fitting import room_for_categories
from glassnet.kinds.tables.splitting import plan_for_groups
from glassnet.nn import Array
from glassnet.notes import Note, Option
from glassnet.tasks.options import FILE_OPTIONS, DataOptions
from glassnet.tasks.source import DataSource
from glassnet.tasks.tables import inputs_beside, names_in, target_positions
from glassnet.training.splits import Plan, hold_out
from glassnet.wording import listed, quoted


def recognises(source: DataSource) -> bool:
    return other_type(source.file) is None


def read_dataset(source: DataSource) -> Dataset:
    choices = ("target", "ignore", "keep", "task", "split", "group")
    source.allow_only("a table", *choices, *FILE_OPTIONS)
    return table_dataset(source.table, source.options)


def table_dataset(table: Table, options: DataOptions) -> Dataset:
    position, *others = target_positions(table, options.target)
    by_position = any(table.find(name) is None for name in names_in(table, options.target or ""))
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
    notes, remedy = [*table.notes, *target.notes], ""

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
        remedy = _remedy_for_a_log(inputs, target, plan)
        notes += filter(None, [remedy])

    dataset = hold_out(build, target.rows, target.answers.values, options.seed, plan)
    dataset = dataset.with_raw(partial(inputs_beside, table, [position, *ignored]))
    return replace(dataset, notes=tuple(notes), remedy=remedy, columns=tuple(decisions))


def _positions(table: Table, texts: Sequence[str] | None) -> set[int]:
    texts = [texts] if isinstance(texts, str) else texts or []
    return {table.choose(name) for text in texts for name in names_in(table, text) if name.strip()}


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
    if hashed := [quoted(n) for n, v in inputs.items() if isinstance(v, Labels) and v.hashing]:
        said = f"The values in {listed(hashed)} could be people, so the model keeps only hashes"
        notes.append(Note(said, " of them. To keep them as written, use ", Option("keep"), "."))
    count = sum(len(v.common(rows)) for v in inputs.values() if isinstance(v, Labels))
    if count > (room := room_for_categories(len(rows), len(inputs))):
        notes.append(
            Note(
                f"The columns have {count:,} categories. About {room:,}, which tell most about the"
                " target, get an input, and the others count as empty."
            )
        )
    return [*notes]


def _remedy_for_a_log(inputs: dict[str, Values], target: Target, plan: Plan) -> str:
    """Numbers in the order of time, with a class that changes only now and then."""
    is_timed = plan.is_series or plan.moments is not None
    if not (
        is_timed and target.answers.classes and all(isinstance(v, Numbers) for v in inputs.values())
    ):
        return ""
    stretches = 1 + int(np.count_nonzero(np.diff(target.answers.values[target.rows])))
    said = (
        "This looks like a sensor's log, and one reading cannot show a movement or a vibration. To"
        " learn from stretches of ten rows or more, give their length in seconds, as in "
    )
    return Note(said, Option("window", 1), ".") if len(target.rows) >= 50 * stretches else ""


def _leakage_notes(inputs: dict[str, Values], answers: Targets, rows: Array) -> list[str]:
    inputs = {name: values for name, values in inputs.items() if not isinstance(values, Sentences)}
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
