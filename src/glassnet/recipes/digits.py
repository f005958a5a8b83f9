"""Recipes for MNIST, and for other pictures like it."""

from dataclasses import replace

from glassnet.nn import AnyLayer, Dense
from glassnet.recipe import Recipe
from glassnet.recipes.convolutional import best_recipe, cnn_recipe

TEXTBOOK_LAYERS = (Dense(16, "sigmoid"), Dense(16, "sigmoid"))
_NARROW = 32  # up to this width, a first layer gains from L1
_WIDE_RECIPE = Recipe(
    learning_rate=0.005, batch_size=128, epochs=15, weight_decay=0.05, label_smoothing=0.05
)


def dense_recipe(layers: tuple[AnyLayer, ...] = TEXTBOOK_LAYERS) -> Recipe:
    """The defaults for these hidden layers, chosen on a validation split."""
    first = next((layer for layer in layers if isinstance(layer, Dense)), None)
    if first is None or first.neurons > _NARROW:
        return replace(_WIDE_RECIPE, layers=layers)
    is_gentle = first.activation == "sigmoid" and len(layers) <= 2  # so it can take larger steps
    rate = 0.02 if is_gentle else 0.01
    return Recipe(layers=layers, learning_rate=rate, batch_size=100, epochs=40, l1=1.5e-4)


def strokes_recipe() -> Recipe:
    """The textbook network, with enough L1 that each first-layer neuron watches one stroke."""
    return replace(dense_recipe(), learning_rate=0.01, epochs=30, l1=4e-4)


PRESETS = {"strokes": strokes_recipe, "cnn": cnn_recipe, "best": best_recipe}
