"""The recipe for going on from a trained model."""

import math
from dataclasses import replace

from glassnet.data.augmentation import Augmentation
from glassnet.data.dataset import Dataset
from glassnet.data.recoding import answers_alike
from glassnet.model import Model
from glassnet.model.recipe import Recipe

_FEW_PICTURES = 5_000


def continuing_recipe(model: Model, dataset: Dataset, usual: Recipe) -> Recipe:
    """`usual` is the recipe that this data would get if it were learned from nothing."""
    is_same_task = answers_alike(dataset.decoder, model.decoder)
    if is_same_task and model.history and dataset.built_in and dataset.built_in == model.built_in:
        usual = model.recipe
    elif dataset.encoder.takes_pixels and len(dataset.train) <= _FEW_PICTURES:
        usual = _few_pictures(dataset, usual)
    # The model has come a long way, and steps of the full size would undo that.
    rate = usual.learning_rate / (1 if usual.tolerance else 3)
    kept = replace(usual, layers=model.recipe.layers, weight_bits=model.recipe.weight_bits)
    return replace(kept, loss=kept_loss(model, dataset), learning_rate=rate, restarts=0)


def kept_loss(model: Model, dataset: Dataset) -> str | None:
    """The loss decides the last layer's activation, so it stays for as long as that layer does."""
    return model.recipe.loss if answers_alike(dataset.decoder, model.decoder) else None


def _few_pictures(dataset: Dataset, usual: Recipe) -> Recipe:
    handwriting = Augmentation(shift=1.5, rotation=15, scale=0.15, shear=0.2, elastic=2, stroke=0.5)
    return Recipe(
        learning_rate=0.006,
        schedule="one-cycle",
        batch_size=16,
        epochs=min(30, max(5, math.ceil(2_500 / len(dataset.train)))),
        label_smoothing=0.05,
        augmentation=handwriting if dataset.encoder.is_drawable else usual.augmentation,
    )
