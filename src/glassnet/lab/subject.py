"""What a page trains on, and the settings that its user may change."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Annotated

from pydantic import Field

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.lab.wire import Json, Message
from glassnet.model import Model
from glassnet.nn import AnyLayer, Array, Conv, Dense, Examples, MaxPool
from glassnet.recipe import Recipe
from glassnet.recipes.choices import Choices
from glassnet.records import Evaluation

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
    # A fair score where there is no test set. Its second argument raises to stop it.
    held_out: Callable[[Recipe, Callable[[float], None]], Evaluation] | None = None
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
        front, back = _split(base.layers)
        if settings.sizes != _sizes(back):
            back = tuple(Dense(size) for size in settings.sizes)
        choices = Choices(
            activation=settings.activation,
            learning_rate=settings.learning_rate,
            epochs=settings.epochs,
            seed=base.seed,
        )
        return choices.apply(replace(base, layers=front + back), None if front else self.for_layers)


def settings_of(recipe: Recipe) -> Json:
    _, back = _split(recipe.layers)
    hidden = [layer for layer in recipe.layers if isinstance(layer, Dense | Conv)]
    return {
        "sizes": _sizes(back),
        "activation": hidden[0].activation if hidden else "tanh",
        "learning_rate": recipe.learning_rate,
        "epochs": recipe.epochs,
    }


def filters_of(recipe: Recipe) -> list[int]:
    return [layer.filters for layer in recipe.layers if isinstance(layer, Conv)]


def _split(layers: tuple[AnyLayer, ...]) -> tuple[tuple[AnyLayer, ...], tuple[AnyLayer, ...]]:
    """The layers that work on pictures, and those after them."""
    ends = [i + 1 for i, layer in enumerate(layers) if isinstance(layer, Conv | MaxPool)]
    end = max(ends, default=0)
    return layers[:end], layers[end:]


def _sizes(layers: tuple[AnyLayer, ...]) -> tuple[int, ...]:
    return tuple(layer.neurons for layer in layers if isinstance(layer, Dense))
