"""A user's examples, arranged so that a model of them gets an honest score."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.nn import Array

FOLDS = 5
FEWEST = 10
SMALL = 5_000  # up to this many examples, none can be spared for testing alone
_MOST_HELD_OUT = 20_000

# Makes a dataset from the rows to learn from and the rows to test on, if any.
Builder = Callable[[Array, Array | None], Dataset]


class Decision(NamedTuple):
    """What became of one column of a table."""

    name: str
    role: str  # "target", "number", "date", "category", "pixels" or "set aside"
    detail: str


@dataclass(frozen=True, eq=False)
class Study:
    """If there are `folds` to cross-validate on, `dataset` learns from every example."""

    dataset: Dataset
    folds: tuple[Dataset, ...] = ()
    notes: tuple[str, ...] = ()  # what the user should hear of
    columns: tuple[Decision, ...] = ()


def hold_out(
    build: Builder, rows: Array, answers: Array, seed: int
) -> tuple[Dataset, tuple[Dataset, ...]]:
    """The dataset for the final model, and the folds that score it if it has no test rows."""
    answers = answers[rows] if answers.ndim == 1 else answers[rows].sum(axis=1)
    if len(rows) > SMALL:
        is_test = _deal(answers, max(FOLDS, len(rows) // _MOST_HELD_OUT), seed) == 0
        return build(rows[~is_test], rows[is_test]), ()
    hands = _deal(answers, FOLDS, seed)
    folds = tuple(build(rows[hands != hand], rows[hands == hand]) for hand in np.unique(hands))
    return build(rows, None), folds


def _deal(answers: Array, hands: int, seed: int) -> Array:
    """Deal the rows out like cards, in order of their answers, to give each hand a fair mix."""
    shuffled = np.random.default_rng(seed).permutation(len(answers))
    order = shuffled[np.argsort(answers[shuffled], kind="stable")]
    dealt = np.empty(len(answers), np.int64)
    dealt[order] = np.arange(len(answers)) % hands
    return dealt
