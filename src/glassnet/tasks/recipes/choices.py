"""A user's choices, laid over a recipe's defaults. The command line and the lab share this."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import Literal

from glassnet.engine import Engine
from glassnet.errors import check_choice
from glassnet.kinds import Kind
from glassnet.model.recipe import Recipe, Schedule
from glassnet.model.splicing import spliced
from glassnet.nn import AnyLayer, Conv, Dense, Dropout
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from glassnet.nn.optimizers import Optimizer
from glassnet.nn.own import Activation
from glassnet.tasks.recipes.layers import read_layers

_SGD_RATES: dict[str, float] = {"sigmoid": 0.5, "tanh": 0.1}
_SGD_RATE = 0.05  # for unbounded activations, which blow up sooner
_ADAM_RATE = 0.05  # only XOR has a recipe that does not use Adam already
_EARLY_STOPPING_FRACTION = 0.1
# To choose one of these is to take over from tuning.
_TUNED = ("epochs", "learning_rate", "l1", "weight_decay", "validation", "class_weights")


@dataclass(frozen=True, kw_only=True)
class Choices:
    """None leaves a setting as the recipe has it."""

    preset: str | None = None
    layers: str | Sequence[int | str] | None = None  # the hidden ones, as `read_layers` takes them
    activation: str | None = None
    dropout: float | None = None
    optimizer: Optimizer | None = None
    learning_rate: float | None = None
    schedule: Schedule | None = None
    momentum: float | None = None
    loss: str | None = None
    l1: float | None = None
    weight_decay: float | None = None
    weight_bits: int | None = None
    class_weights: Literal["balanced"] | tuple[float, ...] | None = None
    batch_size: int | None = None
    epochs: int | None = None
    validation: float | None = None
    patience: int | None = None
    seed: int | None = None
    engine: Engine | None = None

    def apply(self, recipe: Recipe, kind: Kind | None = None) -> Recipe:
        layers_over = (kind and kind.part("layers")) or Choices.layers_over
        layers = layers_over(self, recipe)
        frozen = self._frozen(recipe, layers_over(replace(self, dropout=None), recipe), layers)
        sizes = [layer.neurons for layer in layers if isinstance(layer, Dense)]
        parts = recipe.parts[: sizes[1]] if len(sizes) > 1 else recipe.parts  # as many as fit
        recipe = replace(recipe, layers=layers, parts=parts, frozen=frozen)
        if optimizer := self.optimizer or ("sgd" if self.momentum else None):
            recipe = self._plain(recipe, optimizer)
        if self.patience is not None and not recipe.validation:
            recipe = replace(recipe, validation=_EARLY_STOPPING_FRACTION, tune=False)
        settings = {field.name for field in fields(Recipe)} - {"layers"}
        chosen = {k: v for k, v in vars(self).items() if k in settings and v is not None}
        if self.validation == 0 and self.patience is None:
            chosen["patience"] = None
        if any(chosen.get(name, vars(recipe)[name]) != vars(recipe)[name] for name in _TUNED):
            chosen["tune"] = False
        return replace(recipe, **chosen)

    def layers_over(self, recipe: Recipe) -> tuple[AnyLayer, ...]:
        layers = recipe.layers
        if self.layers is not None:
            layers = read_layers(self.layers, recipe.activation or "relu")
        if self.activation is not None:
            if not isinstance(self.activation, Activation):
                check_choice("activation", self.activation, HIDDEN_ACTIVATIONS)
            layers = tuple(
                replace(layer, activation=self.activation)
                if isinstance(layer, Dense | Conv)
                else layer
                for layer in layers
            )
        dense = [layer for layer in layers if isinstance(layer, Dense)]
        if recipe.parts and len(dense) > 1:  # a part is there or not, which a sigmoid can say
            layers = tuple(
                Dense(dense[1].neurons, "sigmoid") if x is dense[1] else x for x in layers
            )
        if self.dropout is None:
            return layers
        dropout = [Dropout(self.dropout)] if self.dropout else []
        groups: list[list[AnyLayer]] = [
            [] if isinstance(layer, Dropout) else [layer] for layer in layers
        ]
        kept = [group for group in groups if group]
        for group in kept:
            group += dropout if isinstance(group[0], Dense) or group is kept[-1] else []
        return spliced(groups)

    def _frozen(
        self, recipe: Recipe, before: Sequence[AnyLayer], layers: Sequence[AnyLayer]
    ) -> int:
        """The same layers stay frozen when dropout is put in between them, or taken out."""
        if self.dropout is None or recipe.frozen > len(before):  # the trainer refuses too many
            return recipe.frozen
        count = sum(not isinstance(layer, Dropout) for layer in before[: recipe.frozen])
        ends = [i + 1 for i, layer in enumerate(layers) if not isinstance(layer, Dropout)]
        return max(ends[:count], default=0)

    def _plain(self, recipe: Recipe, optimizer: Optimizer) -> Recipe:
        """That optimizer with no penalties, and at a rate that suits it."""
        rate = recipe.learning_rate
        if (optimizer == "sgd") != (recipe.optimizer == "sgd"):  # Adam and Muon share a rate
            sgd_rate = _SGD_RATES.get(recipe.activation or "", _SGD_RATE)
            rate = sgd_rate if optimizer == "sgd" else _ADAM_RATE
        if optimizer == "sgd":
            rate *= min(max(1 - (self.momentum or 0), 0.01) * 2, 1)
        return replace(
            recipe,
            optimizer=optimizer,
            learning_rate=rate,
            momentum=0.0,
            l1=0.0,
            weight_decay=0.0,
            label_smoothing=0.0,
            skip_within=0.0,
            tune=False,
        )
