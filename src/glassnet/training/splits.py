"""Which examples are learned from, and which give a model an honest score."""

import heapq
from dataclasses import dataclass, replace

import numpy as np

from glassnet.data.dataset import Builder, Dataset, Folds, Split
from glassnet.errors import GlassnetError
from glassnet.nn import Array

FOLDS = 5
SMALL = 5_000  # up to this many examples, none can be spared for testing alone
_MOST_HELD_OUT = 20_000
_MOST_LEARNED_TWICE = 200_000
_STRETCHES = 100  # of a series, among which early stopping takes its rows


@dataclass(frozen=True, eq=False)
class Plan:
    """Each array has an entry for each row in use."""

    split: Split
    groups: Array | None = None  # rows with the same number stay together
    moments: Array | None = None  # if the latest rows are to be the test
    is_series: bool = False  # whether the groups are stretches of a series, one for each fold
    clock: tuple[str, ...] = ()  # the columns that tell when each row of a series was recorded


def hold_out(
    build: Builder,
    rows: Array,
    answers: Array,
    seed: int,
    plan: Plan | None = None,
    learns_all: bool = False,
    keeps_folds: bool = True,
) -> Dataset:
    """A dataset with test rows or, if none can be spared or it `learns_all`, with folds."""
    answers = answers[rows] if answers.ndim == 1 else answers[rows].sum(axis=1)
    split, groups, moments = (plan.split, plan.groups, plan.moments) if plan else (None,) * 3
    is_series = moments is not None or (plan is not None and plan.is_series)
    together = groups
    if is_series:
        order = np.argsort(rows if moments is None else moments, kind="stable")
        together = np.argsort(order).astype(np.int64) * _STRETCHES // len(rows)

    def part(is_test: Array) -> Dataset:
        dataset = build(rows[~is_test], rows[is_test] if is_test.any() else None)
        kept = None if together is None else together[~is_test]
        return replace(dataset, split=split, groups=kept)

    count = max(FOLDS, len(rows) // _MOST_HELD_OUT)
    if moments is not None:
        tests = [latest_rows(moments, FOLDS)]
        # The latest rows are the ones that a model for the future can least do without.
        if len(rows) > _MOST_LEARNED_TWICE and not learns_all:
            return part(tests[0])
    else:
        hands = groups if is_series and groups is not None else _deal(answers, count, seed, groups)
        tested = np.unique(hands) if len(rows) <= SMALL else [hands.max() if is_series else 0]
        tests = [hands == hand for hand in tested]
        if len(rows) > SMALL and not learns_all:
            return part(tests[0])
    folds = tuple(map(part, tests)) if keeps_folds else Folds(part, tests)
    return replace(part(np.zeros(len(rows), bool)), folds=folds)


def inner_folds(dataset: Dataset) -> list[Dataset]:
    """Of the training examples. A series' folds are spread all through it."""
    examples, groups = dataset.train, dataset.groups
    groups = groups if groups is not None and np.ptp(groups) else None
    hands = _deal(np.reshape(examples.targets, (len(examples), -1))[:, 0], FOLDS, 0, groups)

    def fold(train: Array, test: Array) -> Dataset:
        if dataset.refit:
            parted = dataset.refit(train, test)
        else:
            parted = replace(dataset, train=examples.take(train), test=examples.take(test))
        return replace(parted, groups=None if groups is None else groups[train], folds=())

    return [fold(np.flatnonzero(hands != i), np.flatnonzero(hands == i)) for i in np.unique(hands)]


def latest_rows(moments: Array, parts: int) -> Array:
    """Whether each row is in the last of so many parts. Rows of one moment stay together."""
    cut = np.sort(moments)[len(moments) - len(moments) // parts]
    is_late: Array = moments >= cut if cut > moments.min() else moments > cut
    return is_late


def _deal(answers: Array, hands: int, seed: int, groups: Array | None) -> Array:
    """Deal the rows out like cards, in order of their answers, to give each hand a fair mix."""
    if groups is None:
        groups = np.arange(len(answers))
    _, firsts, members, sizes = np.unique(groups, True, True, True)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    order = shuffled[np.argsort(answers[firsts][shuffled], kind="stable")]
    dealt = np.empty(len(sizes), np.int64)
    if sizes.max() == 1:
        dealt[order] = np.arange(len(sizes)) % hands
    else:  # each group goes to the hand that has least
        held = [(0, hand) for hand in range(hands)]
        for group, size in zip(order.tolist(), sizes[order].tolist(), strict=True):
            total, dealt[group] = held[0]
            heapq.heapreplace(held, (total + size, held[0][1]))
        if answers.dtype.kind != "f":  # a class that is all in one hand could not be learned for it
            for own in np.split(order, np.flatnonzero(np.diff(answers[firsts][order])) + 1):
                if len(own) > 1 and not np.ptp(dealt[own]):
                    dealt[own[-1]] = (dealt[own[-1]] + 1) % hands
    return dealt[members]


def split_rows(
    count: int, fraction: float, rng: np.random.Generator, groups: Array | None = None
) -> tuple[Array, Array]:
    """The rows to learn from, and the rows to validate on."""
    held_out = max(1, round(count * fraction)) if fraction else 0
    if count - held_out < 1:
        raise GlassnetError(f"Of the {count:,} examples, none is left to learn from.")
    if not held_out:
        return np.arange(count), np.arange(0)
    rows = rng.permutation(count)
    if groups is not None and len(groups) == count and np.ptp(groups):
        places = rng.permutation(int(groups.max()) + 1)[groups]
        rows = np.argsort(places, kind="stable")
        ends = np.flatnonzero(np.diff(places[rows])) + 1
        held_out = int(ends[np.abs(ends - held_out).argmin()])
    return np.sort(rows[held_out:]), np.sort(rows[:held_out])
