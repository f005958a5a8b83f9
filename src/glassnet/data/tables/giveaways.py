"""Noticing a column that tells the target by itself, as one filled in afterwards would."""

import numpy as np

from glassnet.data.tables.values import Labels, Values
from glassnet.data.targets import Targets
from glassnet.nn import Array

_SAMPLE = 5_000
_FEW_VALUES = 100
_FEWEST_PAIRS = 8
_UNEXPLAINED = 0.02  # under this share of the target's variation, too good to be true


def gives_away(column: Values, answers: Targets, rows: Array) -> bool:
    """Sorted by such a column, neighbouring rows nearly always have the same answer."""
    rows = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLE), replace=False)
    cells = column.codes[rows] if isinstance(column, Labels) else column.values[rows]
    cells = np.nan_to_num(cells, nan=np.inf)  # being empty can tell too
    order = np.argsort(cells, kind="stable")
    cells, sorted_answers = cells[order], answers.values[rows][order]

    if answers.classes:
        differences = sorted_answers[1:] != sorted_answers[:-1]
        by_chance = 1 - np.square(np.bincount(sorted_answers) / len(rows)).sum()
    else:
        differences = np.square(np.diff(sorted_answers))
        by_chance = 2 * sorted_answers.var()
    is_tied = cells[1:] == cells[:-1]
    if np.count_nonzero(~is_tied) < min(_FEW_VALUES, len(rows) / 3):
        differences, unavoidable = differences[is_tied], 0  # the order of groups means nothing
    else:
        unavoidable = max(len(answers.classes) - 1, 0)
    expected = by_chance * len(differences)
    is_telling = (expected if answers.classes else len(differences)) >= _FEWEST_PAIRS
    return bool(is_telling and differences.sum() - unavoidable < _UNEXPLAINED * expected)
