"""The recipe for pictures."""

import math
from dataclasses import replace

import numpy as np

from glassnet.data.augmentation import Augmentation
from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.kinds.pictures import presets
from glassnet.kinds.pictures.presets import dense_recipe
from glassnet.model.recipe import Recipe
from glassnet.nn import AnyLayer, Conv, Dense, Dropout, MaxPool
from glassnet.nn.arrays import as_floats
from glassnet.notes import Option
from glassnet.tasks.recipes.choices import Choices

_LIGHT = 0.7
_FEW_DRAWINGS = 200


def picture_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    is_like_mnist = dataset.defaults == "mnist"
    if choices.preset is None:
        return dense_recipe(choices.layers_over(dense_recipe())) if is_like_mnist else _own(dataset)
    if not is_like_mnist:
        data = dataset.source or dataset.name
        raise GlassnetError(
            Option("preset"), f" is for mnist and other IDX pictures, not for {data}."
        )
    recipe: Recipe = getattr(presets, choices.preset.upper())
    if recipe.augmentation and not dataset.built_in:  # the made-up handwriting is of digits
        plain = recipe.augmentation.model_copy(update={"world_styles": 0.0, "non_digits": 0.0})
        return replace(recipe, augmentation=plain)
    return recipe


def _own(dataset: Dataset) -> Recipe:
    """Convolution and pooling, as many times as it takes to bring the picture down to 8 a side."""
    pictures, side = len(dataset.train), min(dataset.encoder.shape[:2])
    layers: list[AnyLayer] = []
    filters, left = 16, side
    # On white paper, the first steps push ReLUs below zero for every picture, and there they stay.
    is_light = as_floats(np.asarray(dataset.train.inputs[:: pictures // 200 + 1])).mean() > _LIGHT
    activation = "leaky-relu" if is_light else "relu"
    while left > 8 or (left >= 4 and len(layers) < 4):
        layers += [Conv(filters, 3, activation, padding="same"), MaxPool()]
        filters, left = min(2 * filters, 64), left // 2
    layers += [Dropout(0.25), Dense(64, activation)]
    if dataset.encoder.is_drawable and side == 28 and pictures <= _FEW_DRAWINGS:
        # From a few drawings this learns about as well, and it fits a micro:bit.
        layers = [Conv(8, 5), MaxPool(3), Conv(16, 3), MaxPool(), Dense(32, "relu")]
    return Recipe(
        layers=tuple(layers),
        learning_rate=0.005,
        batch_size=16 if pictures < 2_000 else 32,
        epochs=min(60, max(10, math.ceil(20_000 / pictures))),
        schedule="one-cycle",
        weight_decay=0.05,
        label_smoothing=0.05,
        augmentation=Augmentation(shift=side / 16, rotation=6, scale=0.08, edges="repeat"),
    )
