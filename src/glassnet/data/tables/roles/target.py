"""The columns to predict: whether they hold classes or amounts, and which rows have an answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from glassnet.data.dataset import Decision
from glassnet.data.tables.cells.gaps import is_plainly_a_code, missing_code, without
from glassnet.data.tables.cells.numbers import LONG_CLOCK, SHORT_CLOCK
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.cells.spelling import words_of
from glassnet.data.tables.roles.inference import conversions, describe_range, respellings
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Labels, Numbers, Values
from glassnet.data.targets.answers import FEWEST, Amounts, Targets, Task, looks_like_classes
from glassnet.data.targets.decoders import ClassDecoder, ClassName, NumberDecoder, NumbersDecoder
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.notes import Option
from glassnet.wording import counted, listed, quoted

MAX_CLASSES = 1_000
_MOST_MIXED_CLASSES = 50
_CLASS_WORDS = {"class", "label", "category", "type", "code", "id", "group", "cluster", "sku"}
_PLAIN_NUMBER = re.compile(r"-?(?!0[0-9])([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)([eE][-+]?0?[0-9])?")


@dataclass(frozen=True, eq=False)
class Target:
    answers: Targets
    rows: Array  # those that have an answer
    decisions: dict[int, Decision]  # by the position of each of its columns
    notes: list[str]


def read_target(table: Table, positions: Sequence[int], task: Task | None) -> Target:
    if len(positions) == 1:
        return _read_column(Cells(table, positions[0]), task)
    names, columns = (
        listed([table.names[i] for i in positions]),
        [Cells(table, i) for i in positions],
    )
    if task == "classification" or not all(cells.quantities() for cells in columns):
        raise GlassnetError(
            f"Several targets ({names}) must all be amounts. For classes, name one."
        )
    parts = [_read_column(cells, "regression") for cells in columns]
    rows = reduce(np.intersect1d, [part.rows for part in parts])
    if len(rows) < FEWEST:
        raise GlassnetError(f"Only {len(rows)} rows have all of {names}. It takes {FEWEST}.")
    decisions = {i: decision for part in parts for i, decision in part.decisions.items()}
    notes = [note for part in parts for note in part.notes]
    return Target(Amounts.of([part.answers for part in parts]), rows, decisions, notes)


def _read_column(cells: Cells, task: Task | None) -> Target:
    table, name = cells.table, cells.name
    where = f"The target column {quoted(name)} of {table.name}"
    values = _amounts(cells) if _holds_amounts(cells, task) else cells.labels()
    rows = np.flatnonzero(~values.is_empty)
    if not rows.size:
        raise GlassnetError(f"{where} is empty. Name the column that holds the answers.")
    if len(rows) < FEWEST:
        raise GlassnetError(
            f"{table.name} has too few rows: {len(rows)} with a value for {quoted(name)}."
            f" Learning and then testing takes at least {FEWEST}."
        )
    if isinstance(values, Labels):
        _check_classes(values, len(rows), where)
        answers = Targets(values.codes, _class_names(cells, values), name)
        classes = f"{counted(len(values.names), 'class')} ({listed(values.names, 6)})"
        detail = "; ".join([f"classification: {classes}", *respellings(values)])
    else:
        answers = Targets(values.values, name=name, notation=values.notation)
        low, high = np.nanmin(values.values), np.nanmax(values.values)
        if low == high:
            raise GlassnetError(f"{where} is {low:g} in every row, so there is nothing to learn.")
        detail = f"regression: {describe_range(values, rows)}{conversions(cells, values)}"
    notes = _left_out(cells, values) + answers.notes_on_rare_classes(rows)
    return Target(answers, rows, {cells.position: Decision(name, "target", detail)}, notes)


def read_known_target(
    table: Table, positions: Sequence[int], decoder: ClassDecoder | NumberDecoder | NumbersDecoder
) -> tuple[Array, Array, list[str]]:
    """For scoring a model: the rows that have every answer, their targets, and notes."""
    wanted = [part.name for part in decoder.quantities] or ["one class"]
    if len(positions) != len(wanted):
        raise GlassnetError(f"The model predicts {listed(wanted)}. Name a column for each.")
    columns = [Cells(table, position) for position in positions]
    if sorted(cells.name for cells in columns) == sorted(wanted):
        columns.sort(key=lambda cells: wanted.index(cells.name))
    if isinstance(decoder, ClassDecoder):
        labels, is_new = columns[0].labels_among(decoder.names)
        if is_new.any():
            raise GlassnetError(
                f"{columns[0].describe(int(is_new.argmax()))} is not one of the model's classes:"
                f" {listed(decoder.names)}."
            )
        targets = labels.positions_in(decoder.names)
        values: Sequence[Values] = [Labels(targets, ())]
    else:
        values = amounts = [*map(_amounts, columns, decoder.quantities)]
        targets = decoder.encode(np.column_stack([each.values for each in amounts]))
    rows = np.flatnonzero(~np.any([each.is_empty for each in values], axis=0))
    if not rows.size:
        names = listed([quoted(cells.name) for cells in columns])
        raise GlassnetError(f"The column {names} is empty, so there is nothing to score against.")
    return (
        rows,
        targets[rows],
        [note for notes in map(_left_out, columns, values) for note in notes],
    )


def _holds_amounts(cells: Cells, task: Task | None) -> bool:
    if task is not None:
        return task == "regression"
    numbers = cells.quantities()
    if numbers is None or numbers.is_empty.all():
        return False
    values = numbers.values[~numbers.is_empty]
    is_named = _CLASS_WORDS.intersection(words_of(cells.name)[-1:])
    if looks_like_classes(values, bool(is_named)):  # so are 0, 1, 2 and 3+
        return bool(len(cells.strays)) and not cells.strays_recur
    is_bare = not numbers.notation.unit and numbers.kind == "number"
    if is_bare and (_may_be_codes(values) or _may_be_versions(cells, values)):
        raise GlassnetError(
            f"The target column {quoted(cells.name)} of {cells.table.name} has numbers from"
            f" {values.min():.15g} to {values.max():.15g}, which could be codes or amounts. Say"
            " which, with ",
            Option("task", "classification"),
            " or ",
            Option("task", "regression"),
            ".",
        )
    return True


def _may_be_codes(values: Array) -> bool:
    """Such as 101 to 120, or 4011, 4225 and so on: long, few, and each used about as often."""
    distinct, counts = np.unique(values, return_counts=True)
    is_even = counts.min() >= max(3, counts.max() / 5) and len(distinct) <= _MOST_MIXED_CLASSES
    are_alike = distinct[0] >= 100 and len(f"{distinct[0]:.0f}") == len(f"{distinct[-1]:.0f}")
    return bool(is_even and are_alike and (distinct % 1 == 0).all() and (distinct % 5).any())


def _may_be_versions(cells: Cells, values: Array) -> bool:
    """Among few values, 3.1 and 3.10 may be two things. 3.5 and 3.50 are one price."""
    if len(np.unique(values)) > _MOST_MIXED_CLASSES:
        return False
    texts = {text.strip() for text in cells.distinct.texts}
    return any(text.endswith((".1", ".2")) and text + "0" in texts for text in texts)


def _amounts(cells: Cells, learned: NumberDecoder | None = None) -> Numbers:
    """A few cells of words, such as "Call the seller", count as empty."""
    # Imported models, and those of format 1, have neither limits nor a notation.
    limits = learned and learned.limits
    numbers = cells.numbers(learned, limits) if limits else cells.numbers()
    values, strays = numbers.values[~numbers.is_empty], len(cells.strays)
    is_slip = strays and not learned and looks_like_classes(values)
    if is_slip or strays > len(values) / 4 or numbers.kind == "date":
        problem = cells.describe_strays("number") if strays else f"{cells.describe(0)} is a date"
        raise GlassnetError(
            f"{problem}. The target must be numbers throughout, or classes: correct the cell, or"
            " use ",
            Option("task", "classification"),
            ".",
        )
    if start := learned.day_start if learned else _day_start(numbers):
        hours = numbers.values + 24 * (numbers.values < start)  # or 23:50 and 0:10 average to noon
        return Numbers(hours, notation=numbers.notation.model_copy(update={"day_start": start}))
    return _without_code(cells, numbers)


def _day_start(times: Numbers) -> int:
    """The middle of the day's long pause, if the times run on through midnight as bedtimes do."""
    hours = np.sort(times.values[~times.is_empty])
    is_clock = times.notation.unit in (SHORT_CLOCK, LONG_CLOCK) and hours.size
    if not (is_clock and hours[0] >= 0 and hours[0] + 22 <= hours[-1] < 24):
        return 0
    at = int(np.diff(hours).argmax())
    is_night = hours[at + 1] - hours[at] > 8 and at < 0.8 * len(hours)
    return round(hours[at : at + 2].mean()) if is_night else 0


def _without_code(cells: Cells, amounts: Numbers) -> Numbers:
    """-200 could be a true loss, so it takes another column with the same code to settle that."""
    if (code := missing_code(amounts)) is None:
        return amounts
    others = (Cells(cells.table, i) for i in range(len(cells.table.names)) if i != cells.position)
    codes = (missing_code(Numbers(other.plain)) for other in others if other.plain is not None)
    return without(amounts, code) if is_plainly_a_code(code) or code in codes else amounts


def _check_classes(labels: Labels, rows: int, where: str) -> None:
    count = len(labels.names)
    if count == 1:
        raise GlassnetError(
            f"{where} has only one class, {quoted(labels.names[0])}. Learning needs rows of"
            " at least two."
        )
    if count > min(MAX_CLASSES, rows / 2):
        raise GlassnetError(
            f"{where} has {count:,} different values in {rows:,} rows, too many for classes."
            " Choose another column, or use ",
            Option("task", "regression"),
            " if these are amounts.",
        )


def _class_names(cells: Cells, labels: Labels) -> tuple[ClassName, ...]:
    """Classes that are written as plain numbers are numbers in the model's answers."""
    if cells.kind == "b":
        return (False, True)
    if not all(_PLAIN_NUMBER.fullmatch(name) for name in labels.names):
        return labels.names
    values = [float(name) for name in labels.names]
    if len(set(values)) < len(values):
        return labels.names
    return tuple(map(int, values)) if all(map(float.is_integer, values)) else tuple(values)


def _left_out(cells: Cells, values: Values) -> list[str]:
    table = cells.table
    lines, name = table.lines[values.is_empty], quoted(cells.name)
    if isinstance(values, Numbers) and values.missing is not None:
        name += f", where {values.missing:g} is taken for a missing value"
    if isinstance(values, Numbers) and len(cells.strays):
        name += f" that is a number, such as with {quoted(cells.series[cells.strays[0]])}"
    where = f"{table.line_word} {listed(lines.tolist(), 5)}"
    return [f"Left out {counted(len(lines), 'row')} with no {name}: {where}."] * bool(len(lines))
