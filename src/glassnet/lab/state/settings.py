"""What the training control changes of a recipe."""

from dataclasses import replace
from typing import Annotated

from pydantic import BaseModel, Field

from glassnet.data.dataset import Dataset
from glassnet.errors import GlassnetError
from glassnet.model.recipe import Recipe
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.defaults import recipe_for

MAX_LAYERS = 6
MAX_NEURONS = 256
MAX_EPOCHS = 5_000
_TUNED = ("learning_rate", "epochs")


class Settings(BaseModel):
    sizes: tuple[int, ...]  # of the dense layers, after any convolutions
    activation: str
    learning_rate: Annotated[float, Field(gt=0, le=1000)]
    epochs: int

    @classmethod
    def of(cls, recipe: Recipe) -> "Settings":
        return cls.model_construct(
            sizes=recipe.sizes,
            activation=recipe.activation or "tanh",
            learning_rate=recipe.learning_rate,
            epochs=recipe.epochs,
        )

    def recipe(self, dataset: Dataset, base: Recipe) -> Recipe:
        if len(self.sizes) > MAX_LAYERS:
            raise GlassnetError(f"The lab trains up to {MAX_LAYERS} hidden layers.")
        if not all(1 <= size <= MAX_NEURONS for size in self.sizes):
            raise GlassnetError(f"In the lab, a layer has 1 to {MAX_NEURONS} neurons.")
        if not 1 <= self.epochs <= MAX_EPOCHS:
            raise GlassnetError(f"In the lab, a run has 1 to {MAX_EPOCHS:,} epochs.")
        choices = Choices(layers=self.sizes, seed=base.seed, **self.model_dump(exclude={"sizes"}))
        if base.linear_start:  # tuning chose its rate and epochs, for just those layers
            same = [name for name in _TUNED if getattr(self, name) == getattr(base, name)]
            return recipe_for(dataset, replace(choices, **dict.fromkeys(same)))
        if base.strokes:
            return recipe_for(dataset, choices, base)
        if self.sizes != base.sizes:
            if not base.filters:  # the other defaults may depend on the layers
                return recipe_for(dataset, choices)
            base = base.with_sizes(self.sizes)
        return recipe_for(dataset, replace(choices, layers=None), base)
