"""Finding a column that says whose each row is, such as a patient's number."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from glassnet.data.splitting.autocorrelation import agreement
from glassnet.data.tables.cells.parsing import Cells
from glassnet.data.tables.cells.spelling import words_of
from glassnet.data.tables.roles.inference import Reading, used_columns
from glassnet.data.tables.roles.private import names_a_person
from glassnet.data.tables.table import Table
from glassnet.data.tables.values import Labels, Numbers
from glassnet.data.targets.answers import Targets
from glassnet.nn import Array

_FEWEST_GROUPS = 5
_MANY_GROUPS = 10
_MOST_RESPELLED = 50_000
_SAMPLE = 20_000
_ONE_ANSWER = 0.9


class Identifier(NamedTuple):
    name: str
    groups: Array
    agreement: float  # of the answers within a group, from 0 to 1


def groups_in(cells: Cells, rows: Array) -> Array:
    """Rows with the same cell share a group. One with an empty cell has a group of its own."""
    is_few = len(cells.distinct.texts) <= _MOST_RESPELLED
    codes = (cells.labels().codes if is_few else cells.distinct.codes)[rows]
    return np.where(codes < 0, codes.max() + 1 + np.arange(len(rows)), codes)


def find_identifier(
    table: Table, readings: Mapping[int, Reading], answers: Targets, rows: Array
) -> Identifier | None:
    """Of those that recur, the one that tells most about the answer."""
    found, inputs = [], used_columns(readings.values())
    numbers = [each.values for each in inputs.values() if isinstance(each, Numbers)]
    for position, reading in readings.items():
        name, labels = table.names[position], reading.values or reading.unused
        is_amount = isinstance(reading.values, Numbers)  # as under "child", for how many
        is_named = words_of(name)[-1:] == ["id"] or (names_a_person(name) and not is_amount)
        is_named = is_named or (isinstance(labels, Numbers) and _numbers_blocks(labels.values))
        if not (reading.identifies or is_named or isinstance(labels, Labels)):
            continue
        if isinstance(labels, Labels) and len(labels.names) < _FEWEST_GROUPS:
            continue
        if [*inputs] == [name]:  # a new one could not be answered at all
            continue
        groups = groups_in(Cells(table, position), rows)
        sizes = np.bincount(groups)
        shared, count = sizes[sizes > 1].sum() / len(rows), np.count_nonzero(sizes)
        if count < _FEWEST_GROUPS or sizes.max() > len(rows) / 2 or shared < 0.05:
            continue
        told = agreement(groups, answers.first[rows], bool(answers.classes))
        if reading.identifies or not isinstance(labels, Labels):
            is_identifier = is_named or shared > 0.5
        else:
            # A category is taken for one only if it has a single answer, and its cells are codes
            # or its rows are alike in other ways too.
            is_identifier = (told >= _ONE_ANSWER and count > 2 * len(answers.classes)) and (
                is_named
                or (count >= _MANY_GROUPS and _are_codes(labels))
                or (count >= _MANY_GROUPS and _are_alike(groups, numbers, rows))
            )
            is_identifier |= count >= _MANY_GROUPS and names_a_person(name)
        if is_identifier:
            found.append(Identifier(name, groups, told))
    return max(found, key=lambda identifier: identifier.agreement, default=None)


def _numbers_blocks(values: Array) -> bool:
    """Whether it goes 1, 1, 1, 2, 2, 2 and so on, far higher than a sorted rating would."""
    if not (values[0] in (0, 1) and 3 * _MANY_GROUPS / 2 <= values[-1] <= len(values) / 3):
        return False
    return bool(np.isin(np.diff(values), (0, 1)).all())


def _are_codes(labels: Labels) -> bool:
    """Such as P1, P2 and P3, but not amounts such as 18/20 or 10-19."""
    form, *others = {re.sub(r"\d+", "0", name) for name in labels.names}
    return not others and (form == "0" or not form.startswith("0"))


def _are_alike(groups: Array, numbers: list[Array], rows: Array) -> bool:
    figures = [agreement(groups[:_SAMPLE], column[rows[:_SAMPLE]]) for column in numbers[:50]]
    return bool(figures) and bool(np.median(figures) > 0.5)
