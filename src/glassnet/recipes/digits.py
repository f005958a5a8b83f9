"""Recipes for MNIST, and for other pictures like it."""

from dataclasses import replace

from glassnet.nn import AnyLayer, Dense
from glassnet.recipe import Recipe
from glassnet.recipes.convolutional import best_recipe, cnn_recipe

TEXTBOOK_LAYERS = (Dense(16, "sigmoid"), Dense(16, "sigmoid"))
_NARROW = 32  # up to this width, a first layer gains from L1


def dense_recipe(layers: tuple[AnyLayer, ...] = TEXTBOOK_LAYERS) -> Recipe:
    """The defaults for these hidden layers, chosen on a validation split."""
    first = next((layer for layer in layers if isinstance(layer, Dense)), None)
    if first is not None and first.neurons <= _NARROW:
        return Recipe(layers=layers, learning_rate=0.01, batch_size=100, epochs=30, l1=1e-4)
    return Recipe(layers=layers, learning_rate=0.005, batch_size=128, epochs=15, weight_decay=0.05)


def strokes_recipe() -> Recipe:
    """The textbook network, with enough L1 that each first-layer neuron watches one stroke."""
    return replace(dense_recipe(), l1=4e-4)


PRESETS = {"strokes": strokes_recipe, "cnn": cnn_recipe, "best": best_recipe}
