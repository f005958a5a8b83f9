"""Training the reader of pictures again, until it fits them."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from glassnet.data.dataset import Dataset
from glassnet.kinds.piet.recipes import reading_layers
from glassnet.model.recipe import Recipe
from glassnet.training.evaluation import evaluate
from glassnet.training.trainer import Trainer

# Two layers see 13 columns, three 29 and four 61. The narrowest view that tells the commands
# apart is the surest, since a wide one tempts the network to lean on a command's neighbours.
_DEPTHS = (2, 2, 2, 3, 3, 4, 4)
_GOOD_FIT = 0.99  # accepted from the second attempt on, as a few sources may be wrong
_FIT_SAMPLE = 300


def train_until_it_fits(
    dataset: Dataset, recipe: Recipe, run: Callable[[Trainer], bool], say: Callable[[str], None]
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
            say(f"Stuck. Starting again, with {depth} layers.")
        seed = recipe.seed + attempt
        trainer = Trainer(dataset, replace(recipe, layers=reading_layers(depth), seed=seed))
        interrupted = run(trainer)
        fits[trainer] = evaluate(trainer.model(), sample).score
        if interrupted or max(fits.values()) >= (_GOOD_FIT if attempt else 1):
            break
    else:
        say(
            f"Keeping the best attempt, which reads only {max(fits.values()):.0%} of its training"
            " pictures. Check that each .bf is its picture's source, and that the code runs from"
            " left to right."
        )
    return max(fits, key=fits.__getitem__), interrupted
