"""What to tell the user of a run that did not go well."""

from glassnet.data.dataset import Dataset
from glassnet.model.history import Evaluation
from glassnet.model.recipe import Recipe
from glassnet.nn import Network
from glassnet.notes import Note, Option

_EPOCHS, _LAYERS = Option("epochs"), Option("layers")
_ONLY_VALIDATION = "It learned all that it was shown. The wrong patterns were kept for validation."
_LINEAR = "With no hidden layer, or only linear ones, each output can draw just one straight line."
_STILL_WRONG = Note(
    "Some patterns are still wrong. Try more ", _EPOCHS, " or larger ", _LAYERS, "."
)
_LOWER_RATE = Note("Try a lower ", Option("learning_rate"), " or more ", _EPOCHS, ".")


def advice(
    dataset: Dataset, recipe: Recipe, network: Network, result: Evaluation | None, solved: bool
) -> tuple[str, ...]:
    if result is None or result.score == 1 or result.counted:
        return ()
    if solved:
        return (_ONLY_VALIDATION,)
    if recipe.tolerance is not None:
        return (_LINEAR, _STILL_WRONG) if network.is_linear else (_STILL_WRONG,)
    if result.score <= result.baseline + 0.01 * (1 - result.baseline) < 1:
        doubt = " Or the data may hold no clue to the answer." if dataset.source else ""
        return (Note("That is no better than guessing. ", _LOWER_RATE, doubt),)
    return ()
