"""What becomes of a table's columns, and how its rows are split."""

from contextlib import suppress

from glassnet.data.dataset import Decision
from glassnet.data.tables.cells import Cells
from glassnet.data.tables.identifiers import Identifier, find_identifier, groups_in
from glassnet.data.tables.roles import SET_ASIDE, Reading, read_column, read_inputs, used_columns
from glassnet.data.tables.table import Table
from glassnet.data.tables.target import Target
from glassnet.data.tables.values import Numbers
from glassnet.errors import GlassnetError
from glassnet.tasks.options import DataOptions
from glassnet.tasks.splitting import plan_for_rows
from glassnet.training.splits import Plan
from glassnet.wording import quoted


def read_and_plan(
    table: Table, target: Target, ignored: set[int], kept: set[int], options: DataOptions
) -> tuple[dict[int, Reading], Plan]:
    """A reading of each column but the target, by its position."""
    rows, answers = target.rows, target.answers
    group = None if options.group is None else table.choose(options.group)
    unused = ignored | ({group} - kept if group is not None else set())
    readings = read_inputs(table, rows, {target.position, *unused}, kept)
    # A column that is left out still tells whose a row is, or when it was recorded.
    for position in unused:
        cells = Cells(table, position)
        why = "as you asked" if position in ignored else "it groups the rows"
        readings[position] = Reading(Decision(cells.name, SET_ASIDE, why))
        with suppress(GlassnetError):
            found = read_column(cells, rows, keep=False)
            readings[position] = found.set_aside(why)

    if options.split == "random":
        identifier = None
    elif group is None:
        identifier = find_identifier(table, readings, answers, rows)
    else:
        identifier = asked_group(table, group, target)
    aside = {r.decision.name: r.unused for r in readings.values() if isinstance(r.unused, Numbers)}
    kind = "group" if group is not None else options.split
    plan = plan_for_rows(used_columns(readings.values()), answers, rows, kind, identifier, aside)

    spoilers = {i for i in readings if table.names[i] in plan.spoilers} - kept
    if used_columns(reading for i, reading in readings.items() if i not in spoilers):
        why = "it only tells which class was being recorded"
        readings |= {i: readings[i].set_aside(why) for i in spoilers}
    return readings, plan


def asked_group(table: Table, position: int, target: Target) -> Identifier:
    name, groups = table.names[position], groups_in(Cells(table, position), target.rows)
    if position == target.position:
        raise GlassnetError(f"{quoted(name)} is the target, so it cannot also group the rows.")
    if groups.min() == groups.max():
        raise GlassnetError(f"The column {quoted(name)} has one value. Splitting by it takes two.")
    return Identifier(name, groups, agreement=1.0)
