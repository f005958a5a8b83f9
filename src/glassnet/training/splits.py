"""Which examples are learned from, and which give a model an honest score."""

from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Builder, Dataset
from glassnet.errors import GlassnetError
from glassnet.nn import Array

FOLDS = 5
SMALL = 5_000  # up to this many examples, none can be spared for testing alone
_MOST_HELD_OUT = 20_000


def hold_out(build: Builder, rows: Array, answers: Array, seed: int) -> Dataset:
    """A dataset with test rows or, if none can be spared, with folds."""
    answers = answers[rows] if answers.ndim == 1 else answers[rows].sum(axis=1)
    if len(rows) > SMALL:
        is_test = _deal(answers, max(FOLDS, len(rows) // _MOST_HELD_OUT), seed) == 0
        return build(rows[~is_test], rows[is_test])
    hands = _deal(answers, FOLDS, seed)
    folds = tuple(build(rows[hands != hand], rows[hands == hand]) for hand in np.unique(hands))
    return replace(build(rows, None), folds=folds)


def _deal(answers: Array, hands: int, seed: int) -> Array:
    """Deal the rows out like cards, in order of their answers, to give each hand a fair mix."""
    shuffled = np.random.default_rng(seed).permutation(len(answers))
    order = shuffled[np.argsort(answers[shuffled], kind="stable")]
    dealt = np.empty(len(answers), np.int64)
    dealt[order] = np.arange(len(answers)) % hands
    return dealt


def split_rows(count: int, fraction: float, rng: np.random.Generator) -> tuple[Array, Array]:
    """The rows to learn from, and the rows to validate on."""
    held_out = max(1, round(count * fraction)) if fraction else 0
    if count - held_out < 1:
        raise GlassnetError(f"Of the {count:,} examples, none is left to learn from.")
    rows = rng.permutation(count) if held_out else np.arange(count)
    return np.sort(rows[held_out:]), np.sort(rows[:held_out])
