"""A user's examples before they are split for scoring, and the splits that all kinds share."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glassnet.data.dataset import Builder, Dataset, Split, SplitKind
from glassnet.data.splitting.duplicates import count_repeats
from glassnet.data.targets.answers import Targets
from glassnet.nn import Array
from glassnet.tasks.options import DataOptions
from glassnet.training.splits import FOLDS, Plan, hold_out
from glassnet.wording import counted

GIVEN = Split("given", "Scored on the test examples that came with the data.")
AS_ASKED = Plan(Split("random", "Split at random, as you asked."))
_FEW_COPIES = 0.05


class Unsplit(NamedTuple):
    build: Builder
    answers: Targets
    plan: Callable[[SplitKind | None], Plan]  # given the user's choice, if any
    notes: tuple[str, ...] = ()

    def whole(self) -> Dataset:
        return replace(self.build(np.arange(len(self.answers.values)), None), notes=self.notes)

    def held_out(self, options: DataOptions, learns_all: bool = False) -> Dataset:
        """With a test set, or with folds."""
        values, plan = self.answers.values, self.plan(options.split)
        dataset = hold_out(
            self.build, np.arange(len(values)), values, options.seed, plan, learns_all
        )
        return replace(dataset, notes=self.notes)


def around_copies(copies: Array, noun: str) -> Plan:
    repeats = count_repeats(copies)
    if not repeats or len(copies) - repeats < FOLDS:
        return Plan(
            Split("random", f"Split at random: nothing shows that {noun}s belong together.")
        )
    repeating = f"{counted(repeats, noun)} repeat{'s' * (repeats == 1)} an earlier one"
    if repeats <= _FEW_COPIES * len(copies):
        return Plan(Split("random", f"Split at random, with copies together: {repeating}."), copies)
    return Plan(Split("group", f"Split with copies kept together, because {repeating}."), copies)
