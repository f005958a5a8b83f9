"""Noticing columns that tell the target by themselves, as one filled in afterwards would."""

from collections.abc import Mapping

import numpy as np

from glassnet.data.splitting.autocorrelation import neighbours
from glassnet.data.tables.values import Labels, Numbers, Values
from glassnet.data.targets.answers import Targets
from glassnet.nn import Array

_SAMPLE = 5_000
_FEW_VALUES = 100
_FEWEST_PAIRS = 8
_MOST_COLUMNS = 200
_MOST_TERMS = 6
_EXACT = 1e-4  # of the target's variance, which rounding may leave
_UNEXPLAINED = 0.02  # under this share of the target's variation, too good to be true


def gives_away(column: Values, answers: Targets, rows: Array) -> bool:
    """Sorted by such a column, neighbouring rows nearly always have the same answer."""
    rows = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLE), replace=False)
    cells = column.codes[rows] if isinstance(column, Labels) else column.values[rows]
    cells = np.nan_to_num(cells, nan=np.inf)  # being empty can tell too
    order = np.argsort(cells, kind="stable")
    cells = cells[order]
    differences, by_chance = neighbours(answers.values[rows][order], bool(answers.classes))
    is_tied = cells[1:] == cells[:-1]
    if np.count_nonzero(~is_tied) < min(_FEW_VALUES, len(rows) / 3):
        differences, unavoidable = differences[is_tied], 0  # the order of groups means nothing
    else:
        unavoidable = max(len(answers.classes) - 1, 0)
    expected = by_chance * len(differences)
    is_telling = (expected if answers.classes else len(differences)) >= _FEWEST_PAIRS
    return bool(is_telling and differences.sum() - unavoidable < _UNEXPLAINED * expected)


def give_away_together(columns: Mapping[str, Values], answers: Targets, rows: Array) -> list[str]:
    """A few number columns whose weighted sum, or product, is the target itself."""
    numbers = {name: c.values for name, c in columns.items() if isinstance(c, Numbers)}
    if answers.classes or answers.values.ndim > 1 or not 2 <= len(numbers) <= _MOST_COLUMNS:
        return []
    rows = np.random.default_rng(0).choice(rows, min(len(rows), _SAMPLE // 5), replace=False)
    names = [name for name, values in numbers.items() if np.isnan(values[rows]).mean() < 0.2]
    grid = np.column_stack([answers.values[rows], *(numbers[name][rows] for name in names)])
    grid = grid[~np.isnan(grid).any(axis=1)]
    positive = grid[grid[:, 0] > 0]
    logarithms = np.log(positive, out=np.zeros_like(positive), where=positive > 0)
    for cells in (grid, logarithms):
        if len(cells) >= max(20, 2 * len(names)) and (terms := _exact_terms(cells)):
            return [names[term] for term in terms]
    return []


def _exact_terms(grid: Array) -> list[int]:
    """Which of the other columns give the first exactly, if only a few are needed."""
    spread = grid.std(axis=0)
    grid = (grid - grid.mean(axis=0)) / np.where(spread, spread, 1)
    y, x = grid[:, 0], grid[:, 1:]
    weights = np.linalg.lstsq(x, y, rcond=1e-9)[0]
    terms = np.flatnonzero(np.abs(weights) > 0.01)
    is_exact = np.mean(np.square(y - x @ weights)) < _EXACT
    return terms.tolist() if is_exact and 2 <= len(terms) <= _MOST_TERMS else []
