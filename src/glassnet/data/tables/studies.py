"""From a table and the name of its target to something that can be learned and scored."""

from collections.abc import Iterable

from glassnet.data.answers import Answers, Task
from glassnet.data.arrays import pictures_builder, table_builder
from glassnet.data.study import Decision, Study, hold_out
from glassnet.data.tables import pixels
from glassnet.data.tables.cells import Cells
from glassnet.data.tables.giveaways import gives_away
from glassnet.data.tables.roles import SET_ASIDE, read_inputs, used_columns
from glassnet.data.tables.table import Table
from glassnet.data.tables.target import Target, read_target
from glassnet.data.tables.values import Values
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.wording import listed, quoted


def study_table(
    table: Table,
    target_name: str | None,
    *,
    ignore: Iterable[str] = (),
    keep: Iterable[str] = (),
    task: Task | None = None,
    seed: int = 0,
) -> Study:
    """`keep` names columns to use although they look like identifiers."""
    position = _target_position(table, target_name)
    ignored, kept = ({table.choose(name) for name in names} for names in (ignore, keep))
    if position in ignored:
        raise GlassnetError(f"{quoted(table.names[position])} is the target, and also ignored.")
    target = read_target(Cells(table, position), task)
    notes = [*table.notes, *target.notes]

    grid = pixels.pixel_positions(table, pixels.PIXELS, {position, *ignored})
    if grid is not None and pixels.has_pixels(table, grid):
        images = pixels.read_pixels(table, grid).reshape(-1, pixels.SIDE, pixels.SIDE)
        build = pictures_builder(images, target.answers)
        decisions = _picture_decisions(table, target, grid, position)
    else:
        readings = read_inputs(table, target.rows, {position, *ignored}, kept)
        inputs = used_columns(readings.values())
        build = table_builder(inputs, target.answers, table.names, table.names[position])
        decided = {i: reading.decision for i, reading in readings.items()}
        decided |= {i: Decision(table.names[i], SET_ASIDE, "as you asked") for i in ignored}
        decisions = [
            decision for _, decision in sorted({**decided, position: target.decision}.items())
        ]
        notes += [reading.note for reading in readings.values() if reading.note]
        notes += _giveaway_notes(inputs, target.answers, target.rows)

    dataset, folds = hold_out(build, target.rows, target.answers.values, seed)
    return Study(dataset, folds, tuple(notes), tuple(decisions))


def _target_position(table: Table, name: str | None) -> int:
    if name is not None:
        return table.choose(name)
    label = pixels.label_position(table, pixels.PIXELS)
    if label is not None:
        return label
    choice = (
        f"Its columns are: {listed(table.names, 30)}."
        if table.has_header
        else f"It has no header, so give a position from 1 to {len(table.names)}."
    )
    raise GlassnetError(f"Say which column of {table.name} to predict, with --target. {choice}")


def _picture_decisions(table: Table, target: Target, grid: list[int], label: int) -> list[Decision]:
    span = f"{table.names[grid[0]]} to {table.names[grid[-1]]}"
    pictures = Decision(span, "pixels", f"pictures of {pixels.SIDE} by {pixels.SIDE}")
    others = sorted(set(range(len(table.names))) - {label, *grid})
    aside = [Decision(table.names[i], SET_ASIDE, "not a pixel") for i in others]
    return [target.decision, pictures, *aside]


def _giveaway_notes(inputs: dict[str, Values], answers: Answers, rows: Array) -> list[str]:
    names = [name for name, values in inputs.items() if gives_away(values, answers, rows)]
    return [
        f"The column {quoted(name)} gives the target away: it tells {quoted(answers.name)} almost"
        " perfectly by itself. If it will not be known when you predict, leave it out with"
        " --ignore."
        for name in names[:5]
    ]
