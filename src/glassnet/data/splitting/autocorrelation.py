"""How alike the rows of a table are: neighbours in a run of readings, or those of one group."""

import numpy as np

from glassnet.data.targets.answers import Targets
from glassnet.nn import Array

_SAMPLE = 5_000
_MOST_COLUMNS = 100
_FEWEST_ROWS = 30
_TREND, _ARC = 0.02, 0.5  # of the answer's variance
_FAR = 25  # rows, by when a run has moved on
_ALIKE = 0.35  # neighbours differ by under this share of what rows further apart do


def ranks(values: Array) -> Array:
    """From 0 to 1, so that neither units nor outliers count. An empty cell ranks last."""
    _, kinds, counts = np.unique(values, return_inverse=True, return_counts=True)
    shares: Array = ((np.cumsum(counts) - counts / 2) / len(values))[kinds]
    return shares


def neighbours(values: Array, are_classes: bool) -> tuple[Array, float]:
    """How far each value is from the one before, and how far any two are on average."""
    if are_classes:
        return np.diff(values) != 0, 1 - float(np.square(np.bincount(values) / len(values)).sum())
    return np.square(np.diff(values)), 2 * float(values.var())


def persistence(answers: Targets, rows: Array) -> float:
    """In this order, 1 if each row has the answer of the one before, and 0 if it tells nothing."""
    return _correlation(answers.first[rows], bool(answers.classes), np.ones(len(rows) - 1, bool))


def _correlation(values: Array, are_classes: bool, is_pair: Array) -> float:
    steps, by_chance = neighbours(values if are_classes else ranks(values), are_classes)
    return float(1 - steps[is_pair].mean() / by_chance) if by_chance and is_pair.any() else 0.0


def has_trend(moments: Array, answers: Targets, rows: Array) -> bool:
    """Whether the answer, or how common some class is, rises or falls with time, or arcs."""
    values = answers.values[rows].reshape(len(rows), -1)
    wanted = values == np.arange(min(len(answers.classes), 20)) if answers.classes else values
    when, wanted = ranks(moments) - 0.5, wanted - wanted.mean(axis=0)
    straight, arched = (
        np.square(x @ wanted).sum() / (x @ x or 1) for x in (when, when**2 - 1 / 12)
    )
    return bool(max(straight / _TREND, arched / _ARC) > np.square(wanted).sum())


def agreement(groups: Array, values: Array, are_classes: bool = False) -> float:
    """1 if the rows of each group have one value, and 0 if they are no more alike than any."""
    shuffled = np.random.default_rng(0).permutation(len(groups))
    order = shuffled[np.argsort(groups[shuffled], kind="stable")]
    return _correlation(values[order], are_classes, np.diff(groups[order]) == 0)


def are_runs(numbers: list[Array], answers: Targets, rows: Array) -> bool:
    """Whether each row is nearly the one before it, as a sensor's readings are.

    Sorting by class, or by any column, makes neighbours alike too, but no more so than rows a
    little further apart.
    """
    rows = rows[:_SAMPLE]
    if len(rows) < _FEWEST_ROWS or persistence(answers, rows) < 0.3:
        return False
    if answers.classes:
        rows = rows[np.argsort(answers.values[rows], kind="stable")]
    kinds = answers.values[rows] if answers.classes else np.zeros(len(rows))
    far = int(np.clip(len(rows) // (4 * max(len(answers.classes), 1)), 3, _FAR))
    ratios = []
    for column in numbers[:_MOST_COLUMNS]:
        values = column[rows]
        if len(np.unique(values)) >= 10 and not _is_laid_out(values):
            shares = ranks(values)
            near, further = (
                np.square(shares[gap:] - shares[:-gap])
                @ (is_pair := kinds[gap:] == kinds[:-gap])
                / max(is_pair.sum(), 1)
                for gap in (1, far)
            )
            ratios.append(near / further if further else 1.0)
    # A few drifting columns among noisy ones are enough to tell a run by.
    return bool(ratios) and bool(np.quantile(ratios, 0.34, method="higher") < _ALIKE)


def cut_runs(numbers: list[Array], answers: Targets, rows: Array, count: int) -> Array:
    """Cut each class's rows into `count` stretches, where the readings jump most."""
    stretches = np.zeros(len(rows), np.int64)
    kinds = answers.values[rows] if answers.classes else stretches.copy()
    for kind in np.unique(kinds):
        places = np.flatnonzero(kinds == kind)
        slack = min(len(places) // (4 * count), _SAMPLE)
        for ideal in (part * len(places) // count for part in range(1, count)):
            start = max(ideal - slack - 1, 0)
            nearby = rows[places[start : ideal + slack + 1]]
            jumps = np.diff(nearby) > 1  # another class came between
            for column in numbers[:_MOST_COLUMNS]:
                cells = np.nan_to_num(column[nearby])
                jumps = jumps + np.square(np.diff(cells) / (np.ptp(cells) or 1))
            stretches[places[start + 1 + (jumps.argmax() if jumps.size else 0) :]] += 1
    return stretches


def _is_laid_out(values: Array) -> bool:
    """Whether the column was sorted, or counts in even steps as in a grid of settings."""
    steps = np.diff(values)
    moves = steps[np.abs(steps) > 0]
    return not moves.size or not 0.12 <= np.mean(moves > 0) <= 0.88
