"""The network that reads pictures, and how it is trained."""

import math

from glassnet.nn import Conv
from glassnet.recipe import Recipe

_BATCH_SIZE = 4
_UPDATES = 1_500  # a small set gets more epochs, to reach this many
_LEAST_EPOCHS = 3


def reading_recipe(
    pictures: int,
    epochs: int | None = None,
    seed: int = 0,
    depth: int = 2,
    learning_rate: float = 0.01,
) -> Recipe:
    """No pooling: every column keeps its place. Each layer's gaps are twice the last one's.

    Two layers see 13 columns, three 29 and four 61. The least that tells the commands apart is
    the surest to learn, since a wide view tempts a network to lean on a command's neighbours.
    """
    enough = max(_LEAST_EPOCHS, math.ceil(_UPDATES / math.ceil(pictures / _BATCH_SIZE)))
    return Recipe(
        layers=tuple(Conv(32, (1, 5), padding="same", dilation=(1, 2**n)) for n in range(depth)),
        learning_rate=learning_rate,
        batch_size=_BATCH_SIZE,
        epochs=epochs or enough,
        seed=seed,
    )
