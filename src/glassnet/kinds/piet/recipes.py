"""The recipe for reading Piet pictures."""

import math

from glassnet.data.dataset import Dataset
from glassnet.model.recipe import Recipe
from glassnet.nn import Conv
from glassnet.tasks.recipes.choices import Choices

_BATCH_SIZE = 4
_UPDATES = 1_500  # a small set gets more epochs, to reach this many
_LEAST_EPOCHS = 3


def reading_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    epochs = max(_LEAST_EPOCHS, math.ceil(_UPDATES / math.ceil(len(dataset.train) / _BATCH_SIZE)))
    return Recipe(
        layers=reading_layers(2), learning_rate=0.01, batch_size=_BATCH_SIZE, epochs=epochs
    )


def reading_layers(depth: int) -> tuple[Conv, ...]:
    """No pooling: every column keeps its place. Each layer's gaps are twice the last one's."""
    return tuple(Conv(32, (1, 5), padding="same", dilation=(1, 2**n)) for n in range(depth))
