"""How large a transformer a text gets, for how long, and how it is kept from overfitting."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from glassnet.errors import GlassnetError, check_choice
from glassnet.kinds.text.corpus import Corpus
from glassnet.model.recipe import Recipe
from glassnet.nn import AnyLayer, Attention, Conv, Dropout, Embedding
from glassnet.nn.activations import HIDDEN_ACTIVATIONS
from glassnet.nn.layers.transformer import transformer
from glassnet.notes import Option
from glassnet.tasks.recipes.choices import Choices
from glassnet.tasks.recipes.layers import read_layers


class _Preset(NamedTuple):
    blocks: int
    width: int
    rate: float
    batch: int  # this and the next three are in letters
    least: int  # that a whole run reads, however short the text is
    usual: int
    most: int  # for a long text, of which counting makes more too


_PRESETS = {
    "quick": _Preset(2, 64, 0.014, 768, 280_000, 280_000, 280_000),
    None: _Preset(2, 64, 0.01, 1024, 1_800_000, 1_800_000, 8_000_000),
    "best": _Preset(3, 96, 0.006, 2048, 2_000_000, 3_600_000, 12_000_000),
}
_EPOCHS, _MOST_PASSES = 10, 8
_SMALL_IS_FULL = 5_000_000  # letters, after which the small network learns little more


def text_recipe(dataset: Corpus, choices: Choices) -> Recipe:
    preset, context = _PRESETS[choices.preset], dataset.encoder.shape[1]
    length = len(dataset.train) * context
    letters = min(max(_MOST_PASSES * length, preset.least), preset.usual)
    letters = min(max(letters, 3 * length - 1_200_000), preset.most)
    if letters > _SMALL_IS_FULL:
        preset = _PRESETS["best"]
    batch = max(preset.batch // context, 1)
    epoch_size = batch * max(round(letters / (context * batch * _EPOCHS)), 1)
    epochs = choices.epochs or _EPOCHS
    passes = min(letters / length, _MOST_PASSES)
    made_up = max(1 - _MOST_PASSES * length / letters, 0)
    risk = max(passes - 1, 0) / (_MOST_PASSES - 1)  # of learning by heart
    # As many letters of a new text will be new as there are letters that this one has only once.
    novelty = np.mean(np.bincount(tokens := dataset.train.targets.ravel())[tokens] == 1)
    is_longer, is_list = epochs > _EPOCHS, dataset.encoder.is_list
    return Recipe(
        layers=transformer(Embedding(dataset.decoder.size, preset.width, 3), preset.blocks),
        optimizer="muon",
        learning_rate=preset.rate,
        schedule="trapezoid",
        batch_size=batch,
        epochs=_EPOCHS,
        epoch_size=epoch_size,
        weight_decay=round(0.05 + risk * (0.35 - 0.25 * made_up), 3),
        label_smoothing=round(float(novelty) / 3, 3),
        typos=round(risk * min(0.2, (5 if is_list else 20) / length**0.5), 3),
        made_up=round(made_up, 3),
        validation=0.05 * is_longer,
        patience=epochs // 3 if is_longer else None,
    )


def chosen_layers(choices: Choices, recipe: Recipe) -> tuple[AnyLayer, ...]:
    """Here each of the user's sizes is the width of a block."""
    layers, chosen = recipe.layers, (choices.layers, choices.activation, choices.dropout)
    if chosen == (None,) * 3 or not layers or not isinstance(first := layers[0], Embedding):
        return layers
    widths = [first.width] * sum(isinstance(layer, Attention) for layer in layers)
    if choices.layers is not None:
        widths = [getattr(x, "neurons", 0) for x in read_layers(choices.layers, "relu")]
    if len({*widths}) > 1 or any(not width or width % 8 for width in widths):
        said = " takes one width for each block, as in 64,64. They are equal multiples of 8."
        raise GlassnetError("For a text, ", Option("layers"), said)
    check_choice("activation", choices.activation or "relu", HIDDEN_ACTIVATIONS)
    used = (x.activation for x in layers if isinstance(x, Conv) and x.activation != "linear")
    activation = next(used, "relu")
    rate = next((x.rate for x in layers if isinstance(x, Dropout)), 0)
    if choices.layers is None and layers != transformer(first, len(widths), activation, rate):
        raise GlassnetError(
            "This recipe has layers of your own for a text. Put any dropout or activation"
            " among those layers, and not in an option."
        )
    return transformer(
        replace(first, width=widths[0] if widths else first.width),
        len(widths),
        choices.activation or activation,
        rate if choices.dropout is None else choices.dropout,
    )
