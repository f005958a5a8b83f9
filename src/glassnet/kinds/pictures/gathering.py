"""Pictures in classes, from a folder, a zip or a drawing pad, and how they are scored."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glassnet.data.dataset import Builder, Dataset, Split
from glassnet.data.pictures.folders import PictureFolder
from glassnet.data.tables.cells import spelling
from glassnet.data.targets.answers import Targets
from glassnet.errors import GlassnetError
from glassnet.nn import Array
from glassnet.tasks.splitting import GIVEN
from glassnet.training.splits import Plan, hold_out
from glassnet.wording import counted, listed


class Pictures(NamedTuple):
    values: Sequence[Array] | Array  # of each: its pixels, or what a base sees in it
    answers: Targets
    is_test: Array
    bursts: Sequence[str] = ()  # the name of each one's burst, if it has one

    def split(
        self, build: Builder, groups: Array, plan: Callable[[Array], Plan | Split], seed: int
    ) -> Dataset:
        """Scored on the test pictures that share no group with training, or else by the `plan`.

        That is given the rows to learn. If it answers with a bare `Split`, there is no score.
        """
        train = np.flatnonzero(~self.is_test)
        test = np.flatnonzero(self.is_test & ~np.isin(groups, groups[train]))
        notes = self.answers.notes_on_rare_classes(train)
        if copies := int(self.is_test.sum()) - len(test):
            notes.append(f"Left out {counted(copies, 'test picture')} that training has a copy of.")
        if isinstance(how := GIVEN if test.size else plan(train), Plan):
            dataset = hold_out(build, train, self.answers.values, seed, how, keeps_folds=False)
        else:
            dataset = build(train, test if test.size else None)
            dataset = replace(dataset, split=how, groups=groups[train])
        return replace(dataset, notes=(*notes,))


def gather(found: PictureFolder, prepare: Callable[[Array], Array]) -> Pictures:
    """Open every picture, and keep only what `prepare` makes of it."""
    opened = [*found.opened(prepare)]
    entries = [entry for entry, _ in opened]
    # test/Cat is train/cat, but folders such as a and A, side by side, are two classes.
    key = spelling.key_among({entry.label for entry in entries if not entry.is_test})
    names = {key(entry.label): entry.label for entry in reversed(entries)}
    if len(names) < 2:
        has = f"only one class, {listed(list(names.values()))}" if names else "no pictures"
        problem = f"{found.name} has {has}. Learning needs pictures of at least two classes."
        raise GlassnetError(" ".join([problem, *found.notes]))
    codes = {label: code for code, label in enumerate(sorted(names, key=spelling.natural_order))}
    labels = np.array([codes[key(entry.label)] for entry in entries])
    answers = Targets(labels, tuple(names[label] for label in codes), "class")
    is_test, bursts = np.array([e.is_test for e in entries]), [e.burst for e in entries]
    return Pictures([value for _, value in opened], answers, is_test, bursts)
