"""The convolutional recipes for MNIST."""

from dataclasses import replace

from glassnet.data.augmentation import Augmentation
from glassnet.data.dataset import Dataset
from glassnet.nn import Conv, Dense, Dropout, MaxPool
from glassnet.recipe import Recipe


def cnn_recipe() -> Recipe:
    """A small network that learns in half a minute."""
    return Recipe(
        layers=(Conv(16, 5), MaxPool(), Conv(32, 3), MaxPool(), Dense(128, "relu")),
        learning_rate=0.006,
        schedule="one-cycle",
        batch_size=64,
        epochs=6,
        weight_decay=0.05,
        augmentation=Augmentation(shift=1.5, rotation=12, scale=0.12, elastic=1.5, stroke=0.5),
    )


def best_recipe() -> Recipe:
    """The shipped model. In half precision it fits in a megabyte."""
    return Recipe(
        layers=(
            Conv(32, 3),
            Conv(32, 3),
            MaxPool(),
            Conv(64, 3),
            Conv(96, 3),
            MaxPool(),
            Conv(192, 3),
            Dense(256, "relu"),
            Dropout(0.3),
        ),
        learning_rate=0.002,
        schedule="one-cycle",
        batch_size=128,
        epochs=45,
        weight_decay=0.1,
        augmentation=Augmentation(
            shift=3.2,
            rotation=18,
            scale=0.17,
            stretch=0.25,
            shear=0.25,
            elastic=2.5,
            stroke=0.8,
            world_styles=0.2,
            non_digits=0.05,
        ),
    )


def suited_to(dataset: Dataset, recipe: Recipe) -> Recipe:
    """Without the made-up handwriting, unless the pictures are MNIST's digits."""
    if dataset.built_in == "mnist" or recipe.augmentation is None:
        return recipe
    plain = recipe.augmentation.model_copy(update={"world_styles": 0.0, "non_digits": 0.0})
    return replace(recipe, augmentation=plain)
