"""Choosing how to split a table's rows, so that the score is the one that new rows would get."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Split, SplitKind
from glassnet.data.splitting.autocorrelation import are_runs, cut_runs, persistence
from glassnet.data.splitting.duplicates import copied_rows, count_repeats, joined
from glassnet.data.splitting.groups import Identifier
from glassnet.data.splitting.time_order import Clock, clocks
from glassnet.data.tables.values import Labels, Numbers, Sentences, Values
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.notes import Option
from glassnet.tasks.splitting import AS_ASKED, around_copies
from glassnet.training.splits import FOLDS, Plan, latest_rows
from glassnet.wording import listed, quoted


def plan_for_groups(identifier: Identifier) -> Plan:
    reason = (
        f"Split by {quoted(identifier.name)}: the rows of each of its"
        f" {len(np.unique(identifier.groups)):,} values stay together, so that the score is for"
        " ones that the model has not met."
    )
    return Plan(Split("group", reason), identifier.groups)


def plan_for_rows(
    inputs: Mapping[str, Values],
    answers: Targets,
    rows: Array,
    kind: SplitKind | None = None,
    identifier: Identifier | None = None,
    unused: Mapping[str, Numbers] | None = None,
) -> Plan:
    """`kind` is the user's choice, if any. An `unused` column may still tell the time."""
    if kind == "random":
        return AS_ASKED
    numbers = {name: values for name, values in inputs.items() if isinstance(values, Numbers)}
    found = list(clocks({**numbers, **(unused or {})}, rows))
    if kind == "time":
        by = f"by {_names(found[0])}" if found else "taking the table to be in order"
        reason = f"Scored on the latest fifth of the rows, {by}, as you asked."
        moments, names = (found[0].moments[rows], found[0].names) if found else (rows, ())
        return Plan(Split("time", reason), moments=moments, clock=names)

    clock, why = _ruling_clock(found, answers, rows)
    is_logged_by_class = clock is not None and _comes_class_by_class(clock, answers, rows)
    # The latest rows would be no test of a person who gives the same answer each time.
    must_group = identifier is not None and identifier.agreement > 0.5
    if clock and not (kind or must_group or is_logged_by_class):
        reason = f"Scored on the latest fifth of the rows, because {why}."
        return Plan(Split("time", reason), moments=clock.moments[rows], clock=clock.names)

    cells = [v.codes if isinstance(v, Labels) else v.values for v in inputs.values()]
    copies = copied_rows(
        [c if len(c) == len(rows) else c[rows] for c in cells], answers.first[rows]
    )
    for codes in (v.codes[rows] for v in inputs.values() if isinstance(v, Sentences)):
        # A sentence does not recur by chance.
        copies = _with_copies(copies, np.where(codes < 0, codes.max() + 1 + rows, codes))
    if identifier:
        return replace(plan_for_groups(identifier), groups=_with_copies(identifier.groups, copies))
    readings = [values.values for values in numbers.values()]
    originals = rows[copies == np.arange(len(rows))]
    if are_runs(readings, answers, originals) or (is_logged_by_class and len(rows) >= 50):
        reason = (
            "Split into long stretches of rows, because neighbouring rows are nearly alike, as a"
            " sensor's readings are."
        )
        stretches = cut_runs(readings, answers, rows, FOLDS)[copies]
        plan = Plan(Split("group", reason), stretches, is_series=True)
        return replace(plan, clock=clock.names) if clock and is_logged_by_class else plan
    if kind == "group" and not count_repeats(copies):
        raise GlassnetError(
            "Nothing shows which rows belong together. Name the column that does, with ",
            Option("group"),
            ".",
        )
    return around_copies(copies, "row")


def _ruling_clock(found: list[Clock], answers: Targets, rows: Array) -> tuple[Clock | None, str]:
    for clock in found:
        if clock.is_in_order(rows):
            return clock, f"the table is in order of time ({_names(clock)})"
    for clock in found:
        shuffled = np.random.default_rng(0).permutation(rows)
        in_order = shuffled[np.argsort(clock.moments[shuffled], kind="stable")]
        if clock.is_dated and persistence(answers, in_order) > 0.5:
            return clock, f"rows that are close in time ({_names(clock)}) have like answers"
    return None, ""


def _comes_class_by_class(clock: Clock, answers: Targets, rows: Array) -> bool:
    """Whether one class was recorded after another, so that the latest rows lack most of them."""
    if not answers.classes:
        return False
    codes, count = answers.values[rows], len(answers.classes)
    is_late = latest_rows(clock.moments[rows], FOLDS)
    early, late = (np.bincount(codes[part], minlength=count) for part in (~is_late, is_late))
    unseen, untested = late[early == 0].sum() / late.sum(), early[late == 0].sum() / early.sum()
    return bool(persistence(answers, rows) > 0.5 and max(unseen, untested) > 0.25)


def _with_copies(groups: Array, copies: Array) -> Array:
    """Unless the copies chain most of the groups into one."""
    both = joined(groups, copies)
    return both if np.bincount(both).max() <= len(both) / 2 else groups


def _names(clock: Clock) -> str:
    return listed([quoted(name) for name in clock.names])
