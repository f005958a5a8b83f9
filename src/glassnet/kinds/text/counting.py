"""Guessing the next letter with no network, by counting what followed the same letters before.

This is interpolated Kneser-Ney smoothing. Each count gives up a little, and what is given up is
shared out as a context that is one letter shorter suggests. A shorter run is counted once for each
different letter that it has followed, however often that was.
"""

import math
from typing import NamedTuple

import numpy as np

from glassnet.nn import Array

LONGEST_RUN = 6  # five letters, and the one that follows
DISCOUNT = 0.85


class _Table(NamedTuple):
    """Runs of one length, sorted, so that those with the same context lie together."""

    runs: Array  # each is one number, whose digits are its letters
    totals: Array  # totals[i] sums the counts of runs[:i]


class Counting:
    """Letters are numbers below `letters`. In a list, the letter `end` closes each item."""

    def __init__(
        self, text: Array, letters: int, end: int | None = None, longest: int = LONGEST_RUN
    ) -> None:
        self.letters, self.end = letters, end
        self.base = letters + 1  # the last digit stands for "before the start"
        self.longest = min(longest, int(62 / math.log2(self.base)))
        runs = self._runs(text)
        if end is None:
            runs = runs[self.longest - 1 :]  # a prompt seldom starts where the text did
        self.tables: list[_Table] = []
        for length in range(self.longest, 0, -1):
            table = _counted(runs)
            self.tables.insert(0, table)
            runs = table.runs % self.base ** (length - 1)

    def loss(self, text: Array) -> float:
        """In nats for each letter."""
        # Each different run is looked up once, and in order, which is far quicker.
        table = _counted(self._runs(text))
        surprise = -np.log(self._probabilities(table.runs))
        return float(np.average(surprise, weights=np.diff(table.totals)))

    def next_letter(self, context: Array) -> Array:
        """The probability of each letter, after these."""
        run = self._runs(np.array([*context[-self.longest :], 0], np.int64))[-1]
        return self._probabilities(run + np.arange(self.letters, dtype=np.int64))

    def _runs(self, text: Array) -> Array:
        """The run that ends at each letter. It does not reach back into an earlier item."""
        before = np.concatenate([np.full(self.longest - 1, self.letters, np.int32), text])
        runs = np.zeros(len(text), np.int64)
        for first in range(self.longest):
            runs *= self.base
            runs += before[first : first + len(text)]
            if self.end is not None and first < self.longest - 1:
                runs[before[first : first + len(text)] == self.end] = self.base ** (first + 1) - 1
        return runs

    def _probabilities(self, runs: Array) -> Array:
        """Of each run's last letter, after the others."""
        probabilities = np.full(len(runs), 1 / self.letters)
        for length, table in enumerate(self.tables, 1):
            run = runs % self.base**length
            context = run - run % self.base
            first, last = np.searchsorted(table.runs, [context, context + self.base])
            at, past = np.searchsorted(table.runs, [run, run + 1])
            total = table.totals[last] - table.totals[first]
            kept = np.maximum(table.totals[past] - table.totals[at] - DISCOUNT, 0)
            shared = DISCOUNT * (last - first) * probabilities
            np.divide(kept + shared, total, out=probabilities, where=total > 0)
        return probabilities


def _counted(runs: Array) -> _Table:
    """Sorts `runs` in place, since a copy would double the memory that a long text takes."""
    runs.sort()
    is_first = np.ones(len(runs) + 1, bool)
    np.not_equal(runs[1:], runs[:-1], out=is_first[1:-1])
    starts = np.flatnonzero(is_first)
    return _Table(runs[starts[:-1]], starts)
