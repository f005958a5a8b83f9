"""Datasets from a table."""

from dataclasses import replace
from functools import partial

import numpy as np

from glassnet.data.dataset import Dataset, Decision
from glassnet.data.file_types import other_type
from glassnet.data.tables.cells.spelling import name_key
from glassnet.data.tables.roles import pixels
from glassnet.data.tables.roles.inference import SET_ASIDE, used_columns
from glassnet.data.tables.roles.leakage import give_away_together, gives_away
from glassnet.data.tables.roles.private import is_contact
from glassnet.data.tables.roles.target import Target, read_target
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
from glassnet.tasks.tables import inputs_beside, target_positions
from glassnet.training.splits import Plan, hold_out
from glassnet.wording import listed, quoted

_IGNORE, _KEEP = Option("ignore"), Option("keep")


def recognises(source: DataSource) -> bool:
    return other_type(source.file) is None


def read_dataset(source: DataSource) -> Dataset:
    choices = ("target", "ignore", "keep", "task", "split", "group")
    source.allow_only("a table", *choices, *FILE_OPTIONS)
    return table_dataset(source.table, source.options)


def table_dataset(table: Table, options: DataOptions) -> Dataset:
    positions = target_positions(table, options.target)
    by_position = any(
        name_key(table.names[i]) not in name_key(options.target or "") for i in positions
    )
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
    ignored, kept = {*table.choose_all(options.ignore)}, {*table.choose_all(options.keep)}
    for both in ignored.intersection(positions):
        raise GlassnetError(f"{quoted(table.names[both])} is the target, and also ignored.")
    target = read_target(table, positions, options.task)
    notes, remedy = [*table.notes, *target.notes], ""

    grid = pixels.pixel_positions(table, pixels.PIXELS, {*positions, *ignored})
    if grid is not None and pixels.has_pixels(table, grid):
        images = pixels.read_pixels(table, grid).reshape(-1, pixels.SIDE, pixels.SIDE)
        build = pictures_builder(images, target.answers)
        decisions = _picture_decisions(table, target, grid)
        plan = plan_for_pictures(images, target.rows, options.split)
        if options.group is not None:
            plan = plan_for_groups(asked_group(table, table.choose(options.group), target))
    else:
        readings, plan = read_and_plan(table, target, ignored, kept, options)
        inputs = used_columns(readings.values())
        build = table_builder(inputs, target.answers, table.names, table.names[positions[0]])
        decided = {i: reading.decision for i, reading in readings.items()}
        decisions = [decision for _, decision in sorted((decided | target.decisions).items())]
        notes += [reading.note for reading in readings.values() if reading.note]
        notes += _encoding_notes(inputs, target.rows)
        for answers in getattr(target.answers, "parts", [target.answers]):
            notes += _leakage_notes(inputs, answers, target.rows)
        remedy = _remedy_for_a_log(inputs, target, plan)
        notes += filter(None, [remedy])

    dataset = hold_out(build, target.rows, target.answers.values, options.seed, plan)
    dataset = dataset.with_raw(partial(inputs_beside, table, [*positions, *ignored]))
    return replace(dataset, notes=tuple(notes), remedy=remedy, columns=tuple(decisions))


def _picture_decisions(table: Table, target: Target, grid: list[int]) -> list[Decision]:
    span = f"{table.names[grid[0]]} to {table.names[grid[-1]]}"
    pictures = Decision(span, "pixels", f"pictures of {pixels.SIDE} by {pixels.SIDE}")
    others = sorted(set(range(len(table.names))) - {*target.decisions, *grid})
    aside = [Decision(table.names[i], SET_ASIDE, "not a pixel") for i in others]
    return [*target.decisions.values(), pictures, *aside]


def _encoding_notes(inputs: dict[str, Values], rows: Array) -> list[str]:
    notes = []
    codes = {n: v.missing for n, v in inputs.items() if isinstance(v, Numbers) and v.missing}
    for code in dict.fromkeys(codes.values()):
        names = listed([quoted(name) for name in codes if codes[name] == code])
        said = f"{code:g} is taken for a missing value in {names}. If it is a true one, use "
        notes.append(Note(said, _KEEP, "."))
    count = sum(len(v.common(rows)) for v in inputs.values() if isinstance(v, Labels))
    if count > (room := room_for_categories(len(rows), len(inputs))):
        said = f"The columns have {count:,} categories. About {room:,}, which tell most about the"
        notes.append(Note(f"{said} target, get an input, and the others count as empty."))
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
    target, advice = quoted(answers.name), " not be known when you predict, leave "
    if together := listed([*map(quoted, give_away_together(inputs, answers, rows))]):
        said = f"The columns {together} together give the target away: {target} can be worked out"
        return [Note(f"{said} exactly from them. If they will{advice}them out with ", _IGNORE, ".")]
    names = [quoted(name) for name, values in inputs.items() if gives_away(values, answers, rows)]
    said = (
        f"gives the target away: it tells {target} almost perfectly by itself. If it will{advice}"
    )
    return [Note(f"The column {name} {said}it out with ", _IGNORE, ".") for name in names[:5]]
