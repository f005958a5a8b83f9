"""The network that reads pictures, and how it is trained."""

import math

from glassnet.nn import Conv
from glassnet.recipe import Recipe

# No pooling: every column keeps its place. The gaps let a column see 14 others to each side.
LAYERS = tuple(Conv(32, (1, 5), padding="same", dilation=(1, gap)) for gap in (1, 2, 4))

_BATCH_SIZE = 8
_UPDATES = 1_500  # a small set gets more epochs, to reach this many
_LEAST_EPOCHS = 3


def reading_recipe(pictures: int, epochs: int | None = None, seed: int = 0) -> Recipe:
    enough = max(_LEAST_EPOCHS, math.ceil(_UPDATES / math.ceil(pictures / _BATCH_SIZE)))
    return Recipe(
        layers=LAYERS,
        learning_rate=0.01,
        batch_size=_BATCH_SIZE,
        epochs=epochs or enough,
        seed=seed,
    )
