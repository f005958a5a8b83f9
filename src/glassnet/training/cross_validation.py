"""Scoring a recipe on few examples: each fold is tested by a model that learned from the others."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.data.decoders import NumberDecoder
from glassnet.recipe import Recipe
from glassnet.records import Evaluation
from glassnet.training.evaluation import evaluate_outputs
from glassnet.training.trainer import Trainer


def cross_validate(
    folds: Sequence[Dataset], recipe: Recipe, on_progress: Callable[[float], None] | None = None
) -> Evaluation:
    """One score for the test examples of all folds. `on_progress` gets the fraction done."""
    outputs, targets = [], []
    for number, fold in enumerate(folds):
        assert fold.test is not None
        trainer = Trainer(replace(fold, test=None), recipe)
        for progress in trainer.run():
            if on_progress:
                on_progress((number + progress.epochs_done / recipe.epochs) / len(folds))
        outputs.append(_unscaled(fold, trainer.model().outputs(fold.test.inputs)))
        targets.append(_unscaled(fold, fold.test.targets))
    return evaluate_outputs(folds[0].decoder, np.concatenate(outputs), np.concatenate(targets))


def _unscaled(fold: Dataset, values: Any) -> Any:
    """Each fold scales amounts in its own way, so they are pooled in the user's units."""
    return fold.decoder.decode(values) if isinstance(fold.decoder, NumberDecoder) else values
