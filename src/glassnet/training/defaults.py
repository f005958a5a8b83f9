"""The recipe for a user's own data, which follows from its kind and its size."""

import math

from glassnet.data.augmentation import Augmentation
from glassnet.data.dataset import Dataset
from glassnet.nn import AnyLayer, Conv, Dense, Dropout, MaxPool
from glassnet.recipe import Recipe


def default_recipe(dataset: Dataset) -> Recipe:
    if dataset.encoder.kind == "pixels":
        return picture_recipe(len(dataset.train), min(dataset.encoder.shape[:2]))
    return table_recipe(
        len(dataset.train), dataset.encoder.shape[0], dataset.decoder.kind == "number"
    )


def table_recipe(rows: int, inputs: int, is_regression: bool) -> Recipe:
    """The fewer the rows, the more the penalties keep the network from learning them by heart."""
    batch_size = max(4, min(rows // 12, 32)) if rows < 10_000 else 128 if rows < 100_000 else 256
    # A curve through one or two inputs needs room to bend, and time to.
    caution = min(inputs / 4, 1) ** 2 / (rows + 100)
    fewest_updates = 700 if inputs > 2 else 2_000
    fewest_epochs = max(5, math.ceil(fewest_updates / math.ceil(rows / batch_size)))
    return Recipe(
        layers=(Dense(128, "relu"), Dense(64, "relu")),
        learning_rate=0.007,
        batch_size=batch_size,
        epochs=max(fewest_epochs, min(30, 1_000_000 // rows)),
        l1=(0.7 if is_regression else 0.25) * caution,
        weight_decay=300 * caution * max(batch_size / 32, 1),
    )


def picture_recipe(pictures: int, side: int) -> Recipe:
    """Convolution and pooling, as many times as it takes to bring the picture down to 8 a side."""
    layers: list[AnyLayer] = []
    filters, left = 16, side
    while left > 8 or (left >= 4 and len(layers) < 4):
        layers += [Conv(filters, 3, padding="same"), MaxPool()]
        filters, left = min(2 * filters, 64), left // 2
    return Recipe(
        layers=(*layers, Dropout(0.25), Dense(64, "relu")),
        learning_rate=0.005,
        batch_size=16 if pictures < 2_000 else 32,
        epochs=min(60, max(10, math.ceil(20_000 / pictures))),
        schedule="one-cycle",
        weight_decay=0.05,
        label_smoothing=0.05,
        augmentation=Augmentation(shift=side / 16, rotation=6, scale=0.08, edges="repeat"),
    )
