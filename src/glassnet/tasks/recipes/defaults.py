"""The recipe that suits a dataset. Python, the command line and the lab all ask here."""

from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError, check_choice
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import AnyLayer
from glassnet.notes import Option, warn
from glassnet.tasks.recipes import digits, logic, pictures, piet, tables
from glassnet.tasks.recipes.choices import Choices
from glassnet.training.trainer import Trainer

_RECIPES: dict[str, Callable[[Dataset], Recipe]] = {
    "mnist": lambda dataset: digits.dense_recipe(),
    "xor": lambda dataset: logic.xor_recipe(),
    "counter": lambda dataset: logic.counter_recipe(dataset.encoder.shape[0]),
    "register": lambda dataset: logic.register_recipe(),
    "points": lambda dataset: logic.points_recipe(dataset.name),
    "numbers": tables.table_recipe,
    "table": tables.table_recipe,
    "pixels": pictures.picture_recipe,
    "piet": piet.reading_recipe,
}
# Where the other defaults depend on the chosen layers.
_FOR_LAYERS: dict[str, Callable[[tuple[AnyLayer, ...]], Recipe]] = {
    "mnist": digits.dense_recipe,
    "xor": logic.xor_recipe,
}
_NO_CHOICES = Choices()


def train(data: Dataset, recipe: Recipe | None = None, **options: Any) -> Model:
    """Train and score a model. Without a recipe, it is the one that `glassnet train` gives.

    The `options` are that command's, such as epochs=3 or preset="cnn".
    """
    for name in options:
        check_choice("option", name, [field.name for field in fields(Choices)])
    if isinstance(data, Dataset) and (recipe is None or options):
        recipe = recipe_for(data, Choices(**options), recipe)
    model = Trainer(data, recipe).finish()
    warn((*data.notes, *model.notes))
    return model


def recipe_for(
    dataset: Dataset, choices: Choices = _NO_CHOICES, base: Recipe | None = None
) -> Recipe:
    """The user's choices, laid over `base`, or a preset, or the defaults."""
    kind = dataset.defaults or dataset.built_in or dataset.encoder.kind
    if choices.preset is not None:
        if kind != "mnist":
            data = dataset.source or dataset.name
            raise GlassnetError(
                Option("preset"), f" is for mnist and other IDX pictures, not for {data}."
            )
        check_choice("preset", choices.preset, digits.PRESETS)
        base = digits.PRESETS[choices.preset]()
        if base.augmentation and not dataset.built_in:  # the made-up handwriting is of digits
            plain = base.augmentation.model_copy(update={"world_styles": 0.0, "non_digits": 0.0})
            base = replace(base, augmentation=plain)
    if base is not None:
        return choices.apply(base)
    return choices.apply(_RECIPES[kind](dataset), _FOR_LAYERS.get(kind))
