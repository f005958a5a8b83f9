"""The recipe that suits a dataset. Python, the command line and the lab all ask here."""

from dataclasses import fields
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError, check_choice
from glassnet.explain.gradients import doubts_about
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.notebook.progress import finish_in_view
from glassnet.notes import Option, warn
from glassnet.tasks.recipes.choices import Choices
from glassnet.training.trainer import Trainer

_NO_CHOICES = Choices()


def train(
    data: Dataset,
    recipe: Recipe | None = None,
    *,
    start: Model | None = None,
    progress: bool | None = None,
    **options: Any,
) -> Model:
    """Train and score a model. Without a recipe, it is the one that `glassnet train` gives.

    With `start`, it goes on from that model's weights, and keeps its layers and its encoder.
    It shows `progress` in a notebook and on a terminal, unless that is False.
    The `options` are that command's, such as epochs=3 or preset="cnn".
    """
    for name in options:
        check_choice("option", name, [field.name for field in fields(Choices)])
    trainer = trainer_for(data, Choices(**options), recipe, start)
    warn((*trainer.dataset.notes, *doubts_about(trainer.recipe, trainer.network())))
    model = finish_in_view(trainer, progress)
    warn(model.notes)
    return model


def trainer_for(
    dataset: Dataset, choices: Choices, base: Recipe | None = None, start: Model | None = None
) -> Trainer:
    """A run with the user's choices, from nothing or from a trained model."""
    if not isinstance(dataset, Dataset) or not isinstance(base, Recipe | None):
        return Trainer(dataset, base)  # which says what it takes
    if start is None:
        if choices.layers is not None or (base and base.layers):
            dataset = dataset.without_base()
        is_given = base is not None and choices == _NO_CHOICES
        recipe = base if base and is_given else recipe_for(dataset, choices, base)
        by_sizes = choices.layers is not None or bool(choices.preset)
        return Trainer(suited_to(recipe, dataset, by_sizes), recipe)
    from glassnet.tasks.continuing import continuing_trainer

    return continuing_trainer(start, dataset, choices, base)


def recipe_for(
    dataset: Dataset, choices: Choices = _NO_CHOICES, base: Recipe | None = None
) -> Recipe:
    """The user's choices, laid over `base`, or a preset, or the defaults."""
    kind = dataset.encoder.entry
    if choices.preset is not None:
        if not kind.presets:
            raise GlassnetError(Option("preset"), f" is not for {kind.noun}. Leave it out.")
        check_choice("preset", choices.preset, kind.presets)
    base = base if base and not choices.preset else kind.part("recipe")(dataset, choices)
    return choices.apply(base, kind)


def suited_to(recipe: Recipe, dataset: Dataset, by_sizes: bool = True) -> Dataset:
    """`by_sizes` is whether the user named the layers' sizes, and not a whole recipe."""
    adapt = dataset.encoder.entry.part("adapt")
    return adapt(dataset, recipe, by_sizes) if adapt else dataset
