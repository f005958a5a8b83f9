"""What a page trains on, and the settings that its user may change."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.lab.wire import Json, Message
from glassnet.model import Model
from glassnet.model.recipe import Recipe
from glassnet.nn import AnyLayer, Array, Examples
from glassnet.tasks.recipes.choices import Choices

MAX_LAYERS = 6
MAX_NEURONS = 256
MAX_EPOCHS = 5_000


class Settings(Message):
    """What the training control changes. `sizes` are the dense layers, after any convolutions."""

    sizes: tuple[int, ...]
    activation: str
    learning_rate: Annotated[float, Field(gt=0, le=1000)]
    epochs: int

    def check(self) -> None:
        if len(self.sizes) > MAX_LAYERS:
            raise GlassnetError(f"The lab trains up to {MAX_LAYERS} hidden layers.")
        if not all(1 <= size <= MAX_NEURONS for size in self.sizes):
            raise GlassnetError(f"In the lab, a layer has 1 to {MAX_NEURONS} neurons.")
        if not 1 <= self.epochs <= MAX_EPOCHS:
            raise GlassnetError(f"In the lab, a run has 1 to {MAX_EPOCHS:,} epochs.")


@dataclass(frozen=True, eq=False, kw_only=True)
class Subject:
    name: str
    noun: str  # what its examples are called, such as "digits"
    dataset: Dataset | None  # None for a saved model whose examples the lab does not have
    # The defaults afresh, where they depend on the layers.
    for_layers: Callable[[tuple[AnyLayer, ...]], Recipe] | None = None
    is_own: bool = False  # whether this is the user's data, so that its models are saved
    plane: Array | None = None  # for two inputs, a grid of them to draw maps over
    words: dict[str, str] = field(default_factory=dict)  # for answers that are mere bits
    details: Callable[[Model], Json] | None = None  # what only this page shows of a model

    @property
    def examples(self) -> Examples | None:
        """The ones that a model is scored and inspected on."""
        return (self.dataset.test or self.dataset.train or None) if self.dataset else None

    def recipe_for(self, settings: Settings, base: Recipe) -> Recipe:
        settings.check()
        base = base if settings.sizes == base.sizes else base.with_sizes(settings.sizes)
        choices = Choices(
            activation=settings.activation,
            learning_rate=settings.learning_rate,
            epochs=settings.epochs,
            seed=base.seed,
        )
        return choices.apply(base, None if base.filters else self.for_layers)


def settings_of(recipe: Recipe) -> Json:
    return {
        "sizes": recipe.sizes,
        "activation": recipe.activation or "tanh",
        "learning_rate": recipe.learning_rate,
        "epochs": recipe.epochs,
    }
