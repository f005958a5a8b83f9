"""What becomes of a table's columns, and how its rows are split."""

from contextlib import suppress
from dataclasses import replace

from glassnet.data.dataset import Decision
from glassnet.data.splitting.autocorrelation import has_trend
from glassnet.data.splitting.groups import Identifier, find_identifier, groups_in
from glassnet.data.splitting.time_order import calendar_unit
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.roles.inference import (
    SET_ASIDE,
    Reading,
    read_column,
    read_inputs,
    used_columns,
)
from glassnet.data.tables.roles.target import Target
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Numbers
from glassnet.errors import GlassnetError
from glassnet.kinds.tables.splitting import plan_for_rows
from glassnet.kinds.tables.transforms import FEWEST_FOR_DETAIL
from glassnet.tasks.options import DataOptions
from glassnet.training.splits import FOLDS, Plan, latest_rows
from glassnet.wording import quoted


def read_and_plan(
    table: Table, target: Target, ignored: set[int], kept: set[int], options: DataOptions
) -> tuple[dict[int, Reading], Plan]:
    """A reading of each column but the target, by its position."""
    rows, answers = target.rows, target.answers
    group = None if options.group is None else table.choose(options.group)
    unused = ignored | ({group} - kept if group is not None else set())
    readings = read_inputs(table, rows, {*target.decisions, *unused}, kept)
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

    calmed = readings | {
        i: _calmed(reading, target, plan)
        for i, reading in readings.items()
        if table.names[i] in plan.clock and i not in kept
    }
    return calmed if used_columns(calmed.values()) else readings, plan


def _calmed(clock: Reading, target: Target, plan: Plan) -> Reading:
    """A network that can tell the very moment learns each episode by heart, and fails later."""
    numbers, name = clock.values, clock.decision.name
    if not isinstance(numbers, Numbers):
        return clock
    if plan.moments is None:
        return clock.set_aside("it only tells which class was being recorded")
    if len(target.rows) < FEWEST_FOR_DETAIL:
        return clock
    if len(plan.clock) > 1 and calendar_unit(name) == "day":
        return clock.set_aside("the day of the month only tells when a row was recorded")
    early = target.rows[~latest_rows(plan.moments, FOLDS)]
    is_rising = len(plan.clock) == 1 or calendar_unit(name) == "year"
    if not is_rising or has_trend(numbers.values[early], target.answers, early):
        return clock
    if numbers.kind == "date":
        return clock._replace(values=replace(numbers, lacks_trend=True))
    return clock.set_aside("it tells the time, with which the target neither rises nor falls")


def asked_group(table: Table, position: int, target: Target) -> Identifier:
    name, groups = table.names[position], groups_in(Cells(table, position), target.rows)
    if position in target.decisions:
        raise GlassnetError(f"{quoted(name)} is the target, so it cannot also group the rows.")
    if groups.min() == groups.max():
        raise GlassnetError(f"The column {quoted(name)} has one value. Splitting by it takes two.")
    return Identifier(name, groups, agreement=1.0)
