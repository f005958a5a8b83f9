"""The recipe for a user's own data, which follows from its kind and its size."""

import math

from glassnet.data.augmentation import Augmentation
from glassnet.data.dataset import Dataset
from glassnet.nn import Conv, Dense, Dropout, MaxPool
from glassnet.recipe import Recipe


def default_recipe(dataset: Dataset) -> Recipe:
    if dataset.encoder.kind == "pixels":
        return picture_recipe(len(dataset.train), min(dataset.encoder.shape[:2]))
    return table_recipe(len(dataset.train))


def table_recipe(rows: int) -> Recipe:
    return Recipe(
        layers=(Dense(128, "relu"), Dense(64, "relu")),
        batch_size=32 if rows < 20_000 else 256,
        epochs=min(100, max(5, math.ceil(300_000 / rows))),
        weight_decay=0.1,
    )


def picture_recipe(pictures: int, side: int) -> Recipe:
    return Recipe(
        layers=(
            Conv(16, 3, padding="same"),
            MaxPool(),
            Conv(32, 3),
            MaxPool(),
            Dropout(0.25),
            Dense(64, "relu"),
        ),
        epochs=min(60, max(5, math.ceil(30_000 / pictures))),
        schedule="one-cycle",
        augmentation=Augmentation(shift=2, rotation=8, scale=0.1, edges="repeat"),
    )
