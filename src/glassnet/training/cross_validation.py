"""Scoring a recipe on held-out folds, which can also choose how long and strongly to train."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.engine import predict
from glassnet.model.history import Evaluation
from glassnet.model.recipe import Recipe
from glassnet.nn import Array, Network
from glassnet.nn.examples import wanted_outputs
from glassnet.training.evaluation import evaluate_outputs

# Multiples of a recipe's L1, weight decay and epochs: from data with no noise to data with no clue.
_TRIALS = (
    (0.1, 0.1, 1),
    (2, 0.4, 1),
    (1.5, 0.8, 0.35),
    (8, 1, 0.25),  # a few inputs matter
    (0, 4, 0.25),  # many matter a little
    (2, 4, 0.25),
    (20, 4, 0.15),
)

Fit = Callable[[Dataset, Recipe], Generator[float, None, Network]]  # yields the fraction done


def trials_of(recipe: Recipe) -> list[Recipe]:
    return [
        replace(
            recipe,
            l1=recipe.l1 * l1,
            weight_decay=recipe.weight_decay * decay,
            epochs=max(round(recipe.epochs * length), 1),
            tune=False,
        )
        for l1, decay, length in _TRIALS
    ]


def cross_validate(
    dataset: Dataset, folds: Sequence[Dataset], recipes: Sequence[Recipe], fit: Fit
) -> Generator[float, None, tuple[Recipe, Evaluation]]:
    """The best recipe, and the score of choosing so. Yields the fraction done."""
    outputs: list[list[Array]] = [[] for _ in folds]
    targets, errors = [], np.zeros((len(folds), len(recipes)))
    for i, fold in enumerate(folds):
        assert fold.test is not None
        targets.append(_rescaled(fold.test.targets, fold, dataset, fold.decoder.decode_targets))
        for j, recipe in enumerate(recipes):
            run = fit(replace(fold, test=None), recipe)
            try:
                while True:
                    yield (i * len(recipes) + j + next(run)) / errors.size
            except StopIteration as end:
                found = predict(end.value, fold.test.inputs)
            outputs[i].append(_rescaled(found, fold, dataset, fold.decoder.decode))
            if len(recipes) > 1:
                wanted = wanted_outputs(targets[i], found.shape[1])
                errors[i, j] = np.square(outputs[i][j] - wanted).sum()
    # The best of several tries is too good to be true, so each fold gets the other folds' choice.
    choices = (errors.sum(axis=0) - errors).argmin(axis=1)
    chosen = np.concatenate([each[j] for each, j in zip(outputs, choices, strict=True)])
    result = evaluate_outputs(dataset.decoder, chosen, np.concatenate(targets))
    return recipes[errors.sum(axis=0).argmin()], result


def _rescaled(values: Any, fold: Dataset, whole: Dataset, decode: Callable[[Any], Any]) -> Any:
    """Each fold scales amounts in its own way."""
    return whole.decoder.encode(decode(values)) if fold.decoder.quantities else values
