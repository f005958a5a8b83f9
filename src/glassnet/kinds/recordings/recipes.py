"""The recipe for recordings. Their features do most of the work, so the network is small."""

import math

from glassnet.data.dataset import Dataset
from glassnet.data.signals.scaling import copies_of_each
from glassnet.model.recipe import Recipe
from glassnet.nn import Dense
from glassnet.tasks.recipes.choices import Choices

_BATCH_SIZE, _FEWEST_UPDATES = 64, 400
_MANY = 1_000  # recordings


def recording_recipe(dataset: Dataset, choices: Choices) -> Recipe:
    recordings = len(dataset.train)
    examples = recordings * (1 + copies_of_each(recordings))
    return Recipe(
        layers=(Dense(16 if recordings < _MANY else 64, "relu"),),
        learning_rate=0.01,
        batch_size=_BATCH_SIZE,
        epochs=max(math.ceil(_FEWEST_UPDATES * _BATCH_SIZE / examples), min(recordings // 25, 20)),
        weight_decay=2 * min(1, 100 / recordings),
    )
