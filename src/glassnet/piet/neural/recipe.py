"""The network that reads pictures, and how it is trained."""

import logging
import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.nn import Conv
from glassnet.recipe import Recipe
from glassnet.training.evaluation import evaluate
from glassnet.training.trainer import Trainer

# Two layers see 13 columns, three 29 and four 61. The narrowest view that tells the commands
# apart is the surest, since a wide one tempts the network to lean on a command's neighbours.
_DEPTHS = (2, 2, 2, 3, 3, 4, 4)
_GOOD_FIT = 0.99  # accepted from the second attempt on, as a few sources may be wrong
_FIT_SAMPLE = 300

_BATCH_SIZE = 4
_UPDATES = 1_500  # a small set gets more epochs, to reach this many
_LEAST_EPOCHS = 3

_log = logging.getLogger(__name__)


def reading_recipe(
    pictures: int, epochs: int | None = None, seed: int = 0, learning_rate: float = 0.01
) -> Recipe:
    enough = max(_LEAST_EPOCHS, math.ceil(_UPDATES / math.ceil(pictures / _BATCH_SIZE)))
    return Recipe(
        layers=_layers(_DEPTHS[0]),
        learning_rate=learning_rate,
        batch_size=_BATCH_SIZE,
        epochs=epochs or enough,
        seed=seed,
    )


def train_until_it_fits(
    dataset: Dataset, recipe: Recipe, run: Callable[[Trainer], bool]
) -> tuple[Trainer, bool]:
    """The best of a few attempts. `run` carries one out, and says if it was interrupted.

    CTC can settle on announcing a command at a place that two commands share, and never leave it.
    So a network that misreads its own training pictures starts again: from other weights, and
    then with more layers. The test pictures have no say in this.
    """
    count = len(dataset.train)
    sample = dataset.train.take(np.random.default_rng(0).permutation(count)[:_FIT_SAMPLE])
    fits: dict[Trainer, float] = {}
    for attempt, depth in enumerate(_DEPTHS):
        if fits:
            _log.info("Stuck. Starting again, with %s layers.", depth)
        seed = recipe.seed + attempt
        trainer = Trainer(dataset, replace(recipe, layers=_layers(depth), seed=seed))
        interrupted = run(trainer)
        fits[trainer] = evaluate(trainer.model(), sample).score
        if interrupted or max(fits.values()) >= (_GOOD_FIT if attempt else 1):
            break
    else:
        _log.info(
            "Keeping the best attempt, which reads only %.0f%% of its training pictures. Check "
            "that each .bf is its picture's source, and that the code runs from left to right.",
            100 * max(fits.values()),
        )
    return max(fits, key=fits.__getitem__), interrupted


def _layers(depth: int) -> tuple[Conv, ...]:
    """No pooling: every column keeps its place. Each layer's gaps are twice the last one's."""
    return tuple(Conv(32, (1, 5), padding="same", dilation=(1, 2**n)) for n in range(depth))
