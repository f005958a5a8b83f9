"""Scoring a recipe on held-out folds, which can also choose how long and strongly to train."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.model.history import Evaluation
from glassnet.model.recipe import Recipe
from glassnet.nn import Array
from glassnet.nn.examples import wanted_outputs
from glassnet.training.evaluation import evaluate_outputs

_HOPELESS, _ENOUGH_TO_JUDGE = 1.3, 40  # times the best recipe's error, and held-out examples

# Learns a fold by a recipe, yields the fraction done, and gives the outputs for that fold's test.
Fit = Callable[[Recipe], Generator[float, None, Array]]


def trials_of(recipe: Recipe, has_line: bool) -> list[Recipe]:
    """From one for data with no noise to one for data with little clue."""

    def times(
        l1: float, decay: float, length: float, rate: float = 1, line: bool = False
    ) -> Recipe:
        return replace(
            recipe,
            l1=recipe.l1 * l1,
            weight_decay=recipe.weight_decay * decay,
            epochs=max(round(recipe.epochs * length), 1),
            learning_rate=recipe.learning_rate * rate,
            linear_start=line and has_line,
            tune=False,
        )

    usual = [times(0.1, 0.1, 1, line=True), times(1, 1, 1), times(1, 0.5, 0.35, line=True)]
    if has_line:
        return [*usual, times(0, 0, 0.1, rate=0.02, line=True)]  # which barely leaves it
    return [*usual, times(8, 1, 0.25), times(0, 4, 0.25)]  # a few inputs matter, or many a little


def cross_validate(
    dataset: Dataset,
    folds: Sequence[Dataset],
    recipes: Sequence[Recipe],
    fit_for: Callable[[Dataset], Fit],
) -> Generator[float, None, tuple[Recipe, Evaluation]]:
    """The best recipe, and the score of choosing so. Yields the fraction done."""
    outputs: dict[tuple[int, int], Array] = {}
    targets, errors = [], np.zeros((len(folds), len(recipes)))
    in_the_race = np.ones(len(recipes), bool)
    for i, fold in enumerate(folds):
        assert fold.test is not None
        targets.append(_rescaled(fold.test.targets, fold, dataset, fold.decoder.decode_targets))
        fit = fit_for(fold)
        for j in np.flatnonzero(in_the_race).tolist():
            run = fit(recipes[j])
            try:
                while True:
                    yield (i * len(recipes) + j + next(run)) / errors.size
            except StopIteration as end:
                found = end.value
            yield (i * len(recipes) + j + 1) / errors.size
            outputs[i, j] = _rescaled(found, fold, dataset, fold.decoder.decode)
            if len(recipes) > 1:
                wanted = wanted_outputs(targets[i], found.shape[1])
                errors[i, j] = np.square(outputs[i, j] - wanted).sum()
        # To drop hopeless recipes saves time, but would flatter the dataset's own score.
        if folds is not dataset.folds and sum(map(len, targets)) >= _ENOUGH_TO_JUDGE:
            totals = errors.sum(axis=0)
            in_the_race &= totals <= _HOPELESS * totals[in_the_race].min()
    totals = np.where(in_the_race, errors.sum(axis=0), np.inf)
    # The best of several tries is too good to be true, so each fold gets the other folds' choice.
    chosen = np.concatenate([outputs[i, int(j)] for i, j in enumerate((totals - errors).argmin(1))])
    result = evaluate_outputs(dataset.decoder, chosen, np.concatenate(targets))
    return recipes[int(totals.argmin())], result


def _rescaled(values: Any, fold: Dataset, whole: Dataset, decode: Callable[[Any], Any]) -> Any:
    """Each fold scales amounts in its own way."""
    return whole.decoder.encode(decode(values)) if fold.decoder.quantities else values
